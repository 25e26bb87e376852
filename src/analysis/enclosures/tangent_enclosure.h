// Affine forms for a network's outputs over one box, and for their slopes along one input.
//
// Each unit's value and slope go forward through the layers as planes with errors (see
// affine_form.h). Those errors only ever add up, which is needlessly loose for a result. So a last
// pass goes back, and weighs each unit's own error by how much the result depends on it. That gives
// the error of affine arithmetic with a symbol for every unit, at the cost of one for every input.
//
// That is exact for one kink in the box, but not where kinks of different layers cross, however
// small the box. So if there are only a few, each choice of their sides is bounded alone.
#pragma once

#include <vector>

#include "analysis/enclosures/affine_form.h"
#include "analysis/enclosures/enclosure.h"
#include "analysis/enclosures/layer_forms.h"
#include "network/network.h"

namespace uat {

class TangentEnclosure {
 public:
  // About how many multiply-adds' time the constructor takes, and so does Follow; and each result.
  static double PassWork(const Architecture& architecture, int64_t inputs);
  static double ResultWork(const Architecture& architecture);

  // One form for each input of the first layer. The network must outlast this.
  TangentEnclosure(const Network& network, std::vector<AffineForm> features);

  // Takes the features' slopes along the input that is wanted.
  void Follow(std::vector<AffineForm> tangents);

  // The value and the slope of a unit of the last layer, after Follow. They also hold what the
  // kernels compute, in any order of summation.
  AffineForm Value(int64_t output) const;
  AffineForm Slope(int64_t output);
  // Each end is infinite, or exactly 0 if no path through the network has a slope of that sign.
  Interval SlopeSigns(int64_t output) const;

  // How many times a slope has gone through the layers.
  int64_t passes() const { return passes_; }

 private:
  using Unit = LayerForms::Unit;

  // A layer's forms before and after its activation.
  struct Stage {
    LayerForms sums;
    LayerForms outputs;
  };

  // The activation over one unit's range: the tilt of its value's band, and its slope as a form.
  struct Bend {
    double value_tilt;
    Band slope;
    double slope_middle;
    double slope_radius;
  };

  // A unit of relu or leaky_relu that may be on either side of its kink.
  struct Kink {
    int64_t layer;
    int64_t unit;
  };

  bool overflows() const { return !(total_size_ < kLargestSum); }
  LayerForms Counted(LayerForms forms);
  void PassSlopes();
  Interval RangeOverSides(int64_t output);
  LayerForms Activated(int64_t layer, const LayerForms& sums);
  LayerForms Chained(int64_t layer, const LayerForms& sums);
  void Blame(const LayerForms& sums, int64_t unit, double looseness, std::span<double> blame) const;
  void ShareOutRest(std::vector<double>& blame) const;
  AffineForm Result(int64_t output, bool of_slope) const;

  const Packed<double>& packed_;
  int64_t inputs_;
  double depth_share_ = 0;  // what rounding may do to one path through all the layers
  // Of all units' values, and of those and their slopes.
  double size_of_values_ = 0;
  double total_size_ = 1;
  std::vector<AffineForm> features_;
  std::vector<AffineForm> tangents_;
  std::vector<Stage> values_;
  std::vector<Stage> slopes_;
  std::vector<std::vector<Bend>> bends_;
  std::vector<Kink> kinks_;
  int64_t passes_ = 0;
};

}  // namespace uat
