// Least-squares polynomials of a few dozen terms, as a cheap measure of how hard a function is.
#pragma once

#include <span>
#include <vector>

#include "base/matrix.h"

namespace uat {

// The inputs that a monomial multiplies, in rising order: {0, 0, 2} is x₀²·x₂.
using Monomial = std::vector<int64_t>;

// At most `most` monomials: all up to the highest degree that fits, and then the next pure powers
// if those fit too. Empty if not even an affine function does.
std::vector<Monomial> ListMonomials(int64_t inputs, int64_t most_degree, int64_t most);

// The values at `points` of the polynomial that minimises the sum of (factor·(value - target))².
// There must be at least as many points as monomials.
std::vector<double> FitPolynomial(std::span<const Monomial> monomials, Matrix<const double> points,
                                  std::span<const double> targets, std::span<const double> factors);

}  // namespace uat
