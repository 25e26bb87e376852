// Least squares on a basis of sines.
//
// The basis is nearly dependent, and more so on part of a cell. A small ridge penalty picks small
// weights among the many that fit, and costs the fit nothing that matters (Adcock and Huybrechs,
// 2019). It is solved by QR, since normal equations would lose half of the digits.
#pragma once

#include <vector>

#include "fit/sine_basis.h"
#include "kernels/lapack.h"

namespace uat {

// All in the cell's coordinates, with one row for each point.
struct FitPoints {
  int64_t inputs;
  int64_t outputs;
  std::vector<double> x{};
  std::vector<double> y{};
  std::vector<double> allowed{};    // the error that each of y may have
  std::vector<double> jacobians{};  // empty, or [outputs, inputs] in each row

  int64_t size() const { return std::ssize(x) / inputs; }
};

struct SineFit {
  std::vector<double> weights;  // [units + 1, outputs]; the last row is the bias
  std::vector<double> ratios;   // at each point, the largest error over what is allowed
  double worst_ratio = 0;
  int64_t worst_output = 0;
  double work = 0;  // multiply-adds
};

// Fits the points at `rows`, and measures the result on all of them. `resolution` is the basis's.
SineFit FitSines(const SineBasis& basis, const FitPoints& points, std::span<const int64_t> rows,
                 double resolution);

// The same for points that begin with a fixed design, which is factorised once for all cells. That
// makes a fit cost the square of the units and not their cube.
class DesignSolver {
 public:
  DesignSolver(const SineBasis& basis, const FitPoints& design, bool has_jacobians,
               double resolution);

  // False if the points need weights.
  bool Suits(const FitPoints& points) const;
  // The points after the design are measured only if the fit is within `aim` on it.
  SineFit Fit(const FitPoints& points, double aim) const;

 private:
  const SineBasis& basis_;
  int64_t size_;
  int64_t equations_;  // the values, and any slopes
  RidgeFactors factors_;
};

}  // namespace uat
