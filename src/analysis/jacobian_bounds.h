// Limits that a model's slopes provably keep over a box, in the user's units.
//
// Each slope's least and greatest value is closed in on by branch and bound, as an output's is, and
// all the searches of one network or of its pieces share a budget.
#pragma once

#include "analysis/bounds.h"

namespace uat {

// As uat_jacobian_bounds gives them: there is an entry for each output and input.
Bounds JacobianBounds(const Model& model, const Box& box, BoundsSettings settings);

}  // namespace uat
