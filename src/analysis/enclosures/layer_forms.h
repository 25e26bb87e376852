// The affine forms (affine_form.h) of all the units of a layer, stored so that the next layer's
// sums are dot products.
#pragma once

#include <span>
#include <vector>

#include "analysis/enclosures/affine_form.h"
#include "kernels/simd.h"

namespace uat {

struct LayerForms {
  struct Unit {
    double error = 0;  // all of it
    double size = 0;   // of the plane and the error together
    double radius = 0;
    Interval range;
    // What this step added to the error, and the part of that which is not rounding.
    double own_error = 0;
    double looseness = 0;
    // For a slope: the sum of all paths' sizes, and whether any path may be positive or negative.
    double paths = 0;
    bool rises = false;
    bool falls = false;
  };

  // `inputs` is the number of the box's sides.
  LayerForms(int64_t width, int64_t inputs)
      : inputs(inputs), terms((inputs + 1) * width), units(width) {}
  explicit LayerForms(std::span<const AffineForm> forms);

  // Term 0 holds the middles, and term k + 1 the rises along input k.
  double& Term(int64_t term, int64_t unit) { return terms[term * units.size() + unit]; }
  double Term(int64_t term, int64_t unit) const { return terms[term * units.size() + unit]; }
  // The sum of the sizes of a unit's rises.
  double RisesOf(int64_t unit) const;

  // Narrows a unit's range to what its plane allows, and sets its size and its radius.
  void Finish(int64_t index);

  int64_t inputs;
  std::vector<double> terms;
  std::vector<Unit> units;
};

// The forms of a layer's weighted sums, given those of its inputs.
LayerForms Summed(const PackedLayer<double>& packed, const LayerForms& before, bool with_bias);

}  // namespace uat
