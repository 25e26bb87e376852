// The search for a root along one unknown.
//
// Newton's method runs from the start. Once two points have residuals of opposite signs, it is kept
// between them, and bisection takes over whenever it is slow (Press and others, Numerical Recipes,
// 9.4). That always ends at a root or at a jump. If it finds no root, the domain is scanned
// outwards from the start, ends included, and each cell is searched that has a change of sign, a
// dip in the residual or an edge of the points with values. Only roots that hide between two stops
// are missed. A target out of reach pays for the whole scan.
#pragma once

#include "analysis/roots/equations.h"

namespace uat {

// `room` is any iterate of one unknown.
void SearchOneUnknown(Equations& equations, Iterate& room);

}  // namespace uat
