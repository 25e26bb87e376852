// Least squares with limits on the signs of the coefficients.
//
// This is the active set method of Lawson and Hanson (1974). One function at a time joins the fit,
// the one that lowers the residual most, and any whose coefficient would cross 0 leaves it. The
// triangular factor is updated by reflections and rotations, so a nearly dependent basis keeps the
// digits that normal equations would lose. It works on one vector at a time, and so takes about ten
// times as long as a free solve.
#pragma once

#include <span>

#include "base/matrix.h"
#include "network/signs.h"

namespace uat {

// As LeastSquares (kernels/lapack.h), for one target, with a sign for each function. It ends when
// no function would remove more than `cutoff` times the target.
void SignedLeastSquares(Matrix<double> basis, std::span<double> target, std::span<const Sign> signs,
                        double cutoff);

}  // namespace uat
