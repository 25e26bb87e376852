// Gaussian elimination with partial pivoting, for systems of a few unknowns. Unlike LAPACK, it is
// in the run-time library too.
#pragma once

#include <span>

namespace uat {

// Replaces `right` by the solution of matrix·solution = right, and spoils the matrix. Returns false
// if there is no finite one.
bool Eliminate(std::span<double> matrix, std::span<double> right);

}  // namespace uat
