// The linear system of one Levenberg-Marquardt step, with the problem's limits on signs.
//
// Within those limits a step is the least point of a parabola on a box. The primal-dual active set
// method finds it (Hintermüller, Ito and Kunisch, 2002): hold some parameters at 0, solve for the
// others, hold those that cross 0, release those that pull away from it, and repeat. Each round
// costs a factorisation, but the held set of the last step is nearly right for the next. Merely
// clipping a free step is cheaper, and in a narrow valley leaves it no longer downhill.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "optimize/problem.h"

namespace uat {

class DampedSystem {
 public:
  // `matrix` is an upper triangle, which is read anew at each factorisation.
  DampedSystem(const Problem& problem, Matrix<const double> matrix, std::span<const double> start);

  // The step that minimises gradient·step + step·(matrix + diagonal)·step / 2, where the diagonal
  // is the penalty's curvature plus `damping`. There is none if that is not positive definite.
  // Where it fails to settle, the step may still cross a limit a little.
  std::optional<std::vector<double>> Step(std::span<const double> parameters,
                                          std::span<const double> gradient, const Penalty& penalty,
                                          double damping);

  // After Step: divides by the same matrix, among the parameters that are not held. The others get
  // 0.
  void Solve(std::span<double> vector) const;

  // How many parameters the data determine: γ = P - 2λ·tr((matrix + 2λ)⁻¹), over the P that are not
  // held. It uses up the factorisation.
  std::optional<double> DeterminedParameters(const Penalty& penalty);

 private:
  bool Factorize(const Penalty& penalty, double damping);
  Matrix<double> factor() const { return {room_.data, free_count(), free_count(), room_.stride}; }
  int64_t free_count() const { return std::ssize(free_); }
  double RowTimes(int64_t row, std::span<const double> vector) const;
  std::vector<double> StepWithHeld(std::span<const double> parameters,
                                   std::span<const double> gradient) const;
  bool UpdateHeld(std::span<const double> parameters, std::span<const double> gradient,
                  std::span<const double> step, bool releases);

  const Problem& problem_;
  Matrix<const double> matrix_;
  Arena<double> arena_;
  Matrix<double> room_;
  std::vector<bool> held_;
  // Of the last factorisation.
  std::vector<int64_t> free_;
  std::vector<double> diagonal_;
};

}  // namespace uat
