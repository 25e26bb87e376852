// Bounds on a model's slopes in the user's units, over one box of one network or piece.
//
// The layers give affine forms for an output and its slope: by Taylor polynomials for a sum of
// sines, whose weights cancel, and else unit by unit. The chain rule through the scalings is then a
// product of forms.
#pragma once

#include <optional>
#include <vector>

#include "analysis/enclosures/encoded_box.h"
#include "analysis/enclosures/tangent_enclosure.h"
#include "analysis/enclosures/taylor_enclosure.h"
#include "analysis/extremes/bordered_box.h"
#include "analysis/extremes/model_part.h"

namespace uat {

// sign·(the slope of the part's output of this index, along one of the model's inputs).
struct SignedSlope {
  int64_t output;
  int64_t input;
  double sign;
};

class SlopeEnclosure {
 public:
  // About how many multiply-adds' time the constructor usually takes, what each new input adds to
  // Bound, and the rest of Bound.
  struct Costs {
    double enclose;
    double follow;
    double bound;

    double Total() const { return enclose + follow + bound; }
  };
  static Costs Work(const ModelPart& part, const LeafBox& leaf);

  // The last three are as for a BorderedBox, and the box is an EncodedBox's.
  SlopeEnclosure(const ModelPart& part, const LeafBox& leaf, Sides box,
                 std::span<const BorderSide> borders);
  SlopeEnclosure(const SlopeEnclosure&) = delete;
  SlopeEnclosure& operator=(const SlopeEnclosure&) = delete;
  ~SlopeEnclosure() = default;

  // Whether it is proved that no point passes the borders. There is then nothing to bound.
  bool empty() const { return box_.empty(); }

  // It is quickest to ask for all the slopes along one input in a row.
  BoxBound Bound(SignedSlope slope);

  // About how many multiply-adds' time the constructor and one Bound have taken.
  double work() const;

 private:
  const Network& network() const { return piece_ ? *piece_ : *part_.network; }
  AffineForm SumOfSines(int64_t output, std::optional<int64_t> input);
  AffineForm InUserUnits(int64_t output, int64_t input);
  AffineForm SlopeForm(int64_t output, int64_t input);
  AttainedValue Try(std::vector<double> point, SignedSlope slope) const;

  const ModelPart& part_;
  BorderedBox box_;
  EncodedBox encoded_;
  std::optional<Network> piece_;
  // One of these two, and the first one's box.
  std::optional<TaylorEnclosure> sines_;
  std::optional<TangentEnclosure> layers_;
  Sides scaled_;
  int64_t followed_ = -1;
  double work_ = 0;
};

}  // namespace uat
