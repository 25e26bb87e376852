// Solving rows on the calling thread. This and the files that it uses need nothing but a model's
// one-row calls: no BLAS and no threads.
#pragma once

#include "analysis/roots/equations.h"

namespace uat {

// For a model that fits the stack.
void JacobianOnStack(const Model& model, const double* x, double* y, double* jacobian);

// As uat_solve, for a system that has passed RequireSolvable. Its memory is on the stack, within
// the limits that uat.h states.
template <class T>
void SolveRows(const Model& model, const System& system, RowJacobian jacobian,
               Matrix<const T> target, Matrix<const T> start, Matrix<T> x,
               std::span<int32_t> solved);

}  // namespace uat
