// The combinations of categories that a support holds rows to.
//
// A table of the combinations that were seen refuses a new row about as often as a fitted row was
// the only one with its combination (Good, 1953). So the table of all the categories together is
// kept only if that share is small. Otherwise tables of pairs are kept, while their shares allow.
#pragma once

#include <vector>

#include "fit/data.h"
#include "model/support.h"
#include "optimize/team.h"

namespace uat {

// `categories` are inputs of the encoding, and `rows` those of this rank that were fitted.
std::vector<LabelCombinations> SeenCombinations(const Encoding& encoding,
                                                const std::vector<int64_t>& categories,
                                                const Table& inputs,
                                                const std::vector<uint32_t>& rows,
                                                const Team& team);

}  // namespace uat
