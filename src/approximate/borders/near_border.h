// Whether a point is so near a border that the goal need not hold there.
#pragma once

#include <span>

#include "approximate/space.h"
#include "base/function_ref.h"
#include "model/model.h"

namespace uat {

// A model's borders are within this share of the border distance of the true ones. So if a point is
// within the remaining share of a model's border, it is within the border distance of a true one.
constexpr double kBorderErrorShare = 0.25;

using LabelFunction = FunctionRef<int32_t(std::span<const double>)>;

// Whether a step of this share of the box along some input, either way, changes the label. The step
// may leave the box, since a fitted border that hugs a face may lie just beyond it.
bool ChangesWithin(LabelFunction label_of, const Space& space, std::span<const double> x,
                   double share);

// Whether a step of that remaining share changes the label.
inline bool IsNearBorder(LabelFunction label_of, const Space& space, std::span<const double> x,
                         double border_distance) {
  return ChangesWithin(label_of, space, x, (1 - kBorderErrorShare) * border_distance);
}

// The same for a model's borders. The wrap of an angle is one too if the label changes across it.
bool IsNearBorder(const Model& model, const Space& space, std::span<const double> x,
                  double border_distance);

// The points of the box at the border distance from x along each input. If one of them has another
// true label than x, then x is near a true border, even if the model has none there, as in a cusp.
std::vector<Point> NeighboursOf(const Space& space, std::span<const double> x,
                                double border_distance);

// 0 for a model without pieces.
int32_t LabelAt(const Model& model, std::span<const double> x);

}  // namespace uat
