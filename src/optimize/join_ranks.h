// Giving every rank of a team what each of them holds.
#pragma once

#include <vector>

#include "optimize/team.h"

namespace uat {

// Replaces `values` by those of all ranks, one rank's after another. Each rank needs room for them
// all, so they are usually a sample.
void JoinRanks(std::vector<double>& values, const Team& team);

}  // namespace uat
