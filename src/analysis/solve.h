// The inputs that give a target, for any model and any number of rows.
#pragma once

#include "analysis/roots/equations.h"

namespace uat {

// The quickest way to one row's values and Jacobian. It allocates unless the model fits the stack.
RowJacobian RowJacobianFor(const Model& model);

// As uat_solve, for a system that has passed RequireSolvable. A row's result does not depend on the
// other rows, nor on the threads.
template <class T>
void Solve(const Model& model, const System& system, Matrix<const T> target, Matrix<const T> start,
           Matrix<T> x, std::span<int32_t> solved);

}  // namespace uat
