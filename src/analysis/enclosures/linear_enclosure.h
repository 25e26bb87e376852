// Bounds on the layers over one box, by linear relaxation.
//
// Each unit is enclosed by two lines. A bound on any sum of units follows by putting those lines in
// the units' place, layer by layer, back to the inputs: CROWN (Zhang, Weng, Chen, Hsieh and Daniel,
// 2018). Its excess shrinks with the square of the box's size.
#pragma once

#include <array>
#include <vector>

#include "analysis/enclosures/enclosure.h"
#include "analysis/enclosures/relaxation.h"

namespace uat {

class LinearEnclosure final : public Enclosure {
 public:
  static EnclosureWork Work(const Architecture& architecture);

  explicit LinearEnclosure(const Network& network);

  void Enclose(const Sides& box) override;
  UpperBound Bound(SignedOutput output) override;
  double LastWork() const override;

 private:
  struct UnitBounds {
    Interval sum;     // the pre-activation
    double spread;    // its width by interval arithmetic alone
    double rounding;  // what the sum, or a substitution through it, may be off by
    // The distance between the lines has two parts: the activation's bend, and rounding.
    double looseness;
    double allowance;
    // Below and above the unit's value, against its sum without the bias, with all rounding.
    std::array<Line, 2> lines;
  };

  const Architecture& architecture() const { return network_.architecture(); }
  double RoundingShare(int64_t layer) const;
  bool SumIntervals(int64_t layer);
  void TightenSums(int64_t layer);
  void RelaxUnits(int64_t layer);
  Matrix<double> Coefficients(int64_t level, int64_t rows) const;
  void Substitute(int64_t layer, std::span<double> constants) const;
  double Top(std::span<const double> slopes, double constant) const;
  std::vector<double> BlameInputs(int64_t layer, std::span<const double> blame) const;

  const Network& network_;
  // Level 0 is the inputs, and level k + 1 the values of layer k.
  std::vector<Sides> levels_;
  std::vector<std::vector<UnitBounds>> units_;
  // For each layer, what a substitution through it may lose by flushing to zero.
  std::vector<double> underflow_;
  bool overflows_ = false;
  Arena<double> arena_;
  std::array<double*, 2> buffers_{};
};

}  // namespace uat
