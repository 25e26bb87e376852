// A box of a user's rows, in the form that a search can divide.
//
// Its first sides are the model's inputs. A category's side holds the fitted labels within it, and
// an angle that the encoding only reduces lies within the encoding's own period. If any input may
// be missing, there is a second side for each input, which holds 0 for a value and 1 for a gap.
#pragma once

#include <optional>
#include <vector>

#include "analysis/enclosures/affine_form.h"
#include "model/model.h"

namespace uat {

// The user's box, checked, with each angle cut to at most one period.
Sides CheckedSides(const Model& model, const Box& box);

// The boxes that together stand for that one. There are several if an angle wraps around.
std::vector<Sides> EncodedBoxes(const Model& model, const Sides& sides);

class EncodedBox {
 public:
  // Both must outlast this.
  EncodedBox(const Model& model, const Sides& box);

  // A side that holds several labels, or both a value and a gap, with a place to cut it.
  struct Choice {
    int64_t side;
    double cut;
  };
  std::optional<Choice> OpenChoice() const;

  bool IsCategory(int64_t input) const { return Kind(input).kind == InputEncoding::kCategory; }
  bool HasValues(int64_t input) const { return Gaps(input).low == 0; }
  bool HasGaps(int64_t input) const { return Gaps(input).high == 1; }

  // The row of the user's box, `sides`, that a point of this one stands for.
  std::vector<double> Row(std::vector<double> point, const Sides& sides) const;

  // The features after this scaling.
  std::vector<AffineForm> Features(const Scaling& scaling) const;
  // Their slopes along an input where it has a value, or along its logarithm if they take that.
  std::vector<AffineForm> Tangents(const Scaling& scaling, int64_t input) const;

 private:
  const InputEncoding& Kind(int64_t input) const;
  Interval Gaps(int64_t input) const;
  Interval CodeRange(int64_t input, int64_t feature) const;
  AffineForm Wave(int64_t input, int64_t feature) const;
  AffineForm Feature(const Scaling::Column& column, int64_t input, int64_t feature) const;

  const Encoding* encoding_;
  int64_t inputs_;
  const Sides& box_;
};

}  // namespace uat
