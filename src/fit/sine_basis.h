// The hidden layer that pieces share: sine units whose frequencies are spread over a small ball.
//
// On [-1, 1]ᵈ, waves of low frequency span nearly the polynomials: as many units as there are
// monomials up to a total degree do about what those monomials would. So a piece converges
// geometrically with its degree, and its output weights are one linear solve. The ball's radius R
// is the trade-off. The waves' terms past degree n have the size 2(R/2)ⁿ⁺¹/(n + 1)!, which is a
// floor under the error, while a smaller R needs larger weights that cancel. So R is the largest
// that keeps that floor under the goal. This is Fourier extension (Boyd, 2002; Huybrechs, 2010),
// with scattered frequencies in place of a lattice, which would need many more.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/monomials.h"
#include "network/blend.h"
#include "network/packed.h"

namespace uat {

// The degrees that a piece may have, from the lowest up.
std::vector<int64_t> Degrees(int64_t dimensions);

class SineBasis {
 public:
  // The units read `inputs`, among `all_inputs`. `resolution` is the goal beside the function's
  // size.
  SineBasis(std::span<const int64_t> inputs, int64_t all_inputs, int64_t degree, double resolution);

  int64_t degree() const { return degree_; }
  int64_t inputs() const { return layer_->architecture.inputs(); }
  int64_t units() const { return layer_->architecture.outputs(); }
  const std::shared_ptr<const Stack>& layer() const { return layer_; }
  double Frequency(int64_t input, int64_t unit) const {
    return layer_->parameters[input * units() + unit];
  }
  // The factor that gives a unit's values a size of about 1. A fit penalises weights in that scale.
  double Gain(int64_t unit) const { return unit < dimensions_ ? 1 / slowest_ : 1; }
  double Phase(int64_t unit) const { return Frequency(inputs(), unit); }

  // The units' sines or cosines at points[all_inputs, count], into [units, count]. Both are padded.
  void Sines(Matrix<const double> points, Matrix<double> values) const {
    sines_.ForwardColumns(0, points, values);
  }
  void Cosines(Matrix<const double> points, Matrix<double> values) const {
    cosines_.ForwardColumns(0, points, values);
  }

 private:
  int64_t degree_;
  int64_t dimensions_;
  double slowest_;  // the frequency of the first units
  std::shared_ptr<const Stack> layer_;
  Packed<double> sines_;
  Packed<double> cosines_;
};

}  // namespace uat
