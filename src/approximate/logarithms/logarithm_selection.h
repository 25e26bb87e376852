// Decides which logarithms to take, by stepwise selection from none of them and from all.
#pragma once

#include <cstdint>
#include <vector>

#include "base/function_ref.h"

namespace uat {

// Whether each candidate is taken.
using Flags = std::vector<bool>;
// The logarithms of some fits' errors, when the flagged candidates are taken.
using ErrorsWithFlags = FunctionRef<std::vector<double>(const Flags&)>;

// The flags that lower the mean of the errors the most, less a price for each, or no flags if that
// gains little. If `none_may_lose`, no candidate is taken that clearly raises one of the errors.
Flags SelectLogarithms(int64_t candidates, ErrorsWithFlags errors, bool none_may_lose);

}  // namespace uat
