#include "approximate/logarithms/polynomial_fit.h"

#include "base/vectors.h"
#include "kernels/lapack.h"

namespace uat {
namespace {

// The solve leaves out only what is lost in rounding.
constexpr double kPolynomialCutoff = 1e-13;

}  // namespace

std::vector<Monomial> ListMonomials(int64_t inputs, int64_t most_degree, int64_t most) {
  if (1 + inputs > most) return {};
  std::vector<Monomial> all(1);
  std::vector<Monomial> highest = all;
  for (int64_t degree = 1; degree <= most_degree; ++degree) {
    std::vector<Monomial> next;
    for (const Monomial& lower : highest) {
      for (int64_t input = lower.empty() ? 0 : lower.back(); input < inputs; ++input) {
        next.emplace_back(lower).push_back(input);
      }
      if (std::ssize(all) + std::ssize(next) <= most) continue;
      if (std::ssize(all) + inputs > most) return all;
      for (int64_t input = 0; input < inputs; ++input) all.emplace_back(degree, input);
      return all;
    }
    Append(all, next);
    highest = std::move(next);
  }
  return all;
}

std::vector<double> FitPolynomial(std::span<const Monomial> monomials, Matrix<const double> points,
                                  std::span<const double> targets,
                                  std::span<const double> factors) {
  const int64_t terms = std::ssize(monomials);
  Arena<double> arena(Arena<double>::SizeOf(2 * terms + 1, points.rows));
  const Matrix<double> basis = arena.Take(terms, points.rows);
  const Matrix<double> weighted = arena.Take(terms, points.rows);
  const Matrix<double> solution = arena.Take(1, points.rows);
  for (int64_t point = 0; point < points.rows; ++point) {
    for (int64_t term = 0; term < terms; ++term) {
      double product = 1;
      for (const int64_t input : monomials[term]) product *= points[point][input];
      basis[term][point] = product;
      weighted[term][point] = factors[point] * product;
    }
    solution[0][point] = factors[point] * targets[point];
  }
  LeastSquares(weighted, solution, kPolynomialCutoff);
  std::vector<double> values(points.rows);
  AddRows(basis, solution[0], values);
  return values;
}

}  // namespace uat
