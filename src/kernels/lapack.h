// Symmetric systems and least squares through BLAS and LAPACK, on the calling thread.
// A symmetric matrix is held in its upper triangle.
#pragma once

#include <span>
#include <vector>

#include "base/matrix.h"

namespace uat {

// gram = rowsᵀ·rows, or gram += rowsᵀ·rows.
void Syrk(Matrix<const double> rows, Matrix<double> gram, bool add);

// sum += rowsᵀ·factors.
void AddRows(Matrix<const double> rows, const double* factors, std::span<double> sum);

// Replaces a symmetric matrix by its Cholesky factor. False if it is not positive definite.
bool Factorize(Matrix<double> matrix);

// Replaces `vector` by matrix⁻¹·vector, given the factor.
void Solve(Matrix<const double> factor, std::span<double> vector);

// The trace of matrix⁻¹, given the factor, which it destroys.
double TraceOfInverse(Matrix<double> factor);

// Finds the least coefficients·basis nearest to each row of `targets`, by rank-revealing QR,
// treating as zero what is below `cutoff` times the largest singular value. Each row of `basis` is
// one function at all the points, and there are no more functions than points. The coefficients
// replace the start of each row of `targets`, and `basis` is destroyed.
void LeastSquares(Matrix<double> basis, Matrix<double> targets, double cutoff);

// The same with ridge² times the squared coefficients added, by plain QR, for any number of points.
// Returns the coefficients, [targets, functions], and destroys both matrices.
std::vector<double> RidgeLeastSquares(Matrix<double> basis, Matrix<double> targets, double ridge);

// For many solves with one basis: the coefficients are upper⁻¹·orthogonal·target, and the fitted
// values orthogonalᵀ·orthogonal·target.
struct RidgeFactors {
  std::vector<double> orthogonal;  // [functions, points]
  std::vector<double> upper;       // for SolveUpper
};
RidgeFactors FactorizeRidge(Matrix<double> basis, double ridge);
// Replaces each row of `vectors` by upper⁻¹ times it.
void SolveUpper(const std::vector<double>& upper, Matrix<double> vectors);

// Returns the singular values, from the largest down, or nothing if they did not converge. The
// right singular vector of each replaces one of the first rows of `matrix`.
std::vector<double> RightSingularVectors(Matrix<double> matrix);

}  // namespace uat
