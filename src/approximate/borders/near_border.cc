#include "approximate/borders/near_border.h"

#include <algorithm>
#include <array>

namespace uat {
namespace {

// What a model's pieces read at x.
std::array<double, kMaxPieceInputs> InputsOfPieces(const Model& model, std::span<const double> x) {
  std::array<double, kMaxPieceInputs> wrapped;
  model.encoding()->Encode(x.data(), wrapped.data());
  return wrapped;
}

int32_t LabelOfPieces(const Pieces& pieces, const double* x) {
  return std::max(-1, pieces.LabelAt(pieces.Leaf(x)));
}

}  // namespace

bool ChangesWithin(LabelFunction label_of, const Space& space, std::span<const double> x,
                   double share) {
  std::array<double, kMaxPieceInputs> storage;
  const std::span<double> moved = std::span(storage).first(x.size());
  std::ranges::copy(x, moved.begin());
  const int32_t own = label_of(x);
  for (const int64_t input : space.free()) {
    const double step = share * space.SideAt(input, x[input]);
    for (const double place : {x[input] - step, x[input] + step}) {
      moved[input] = place;
      if (label_of(moved) != own) return true;
    }
    moved[input] = x[input];
  }
  return false;
}

std::vector<Point> NeighboursOf(const Space& space, std::span<const double> x,
                                double border_distance) {
  std::vector<Point> points;
  for (const int64_t input : space.free()) {
    const double step = border_distance * space.SideAt(input, x[input]);
    for (const double place : {x[input] - step, x[input] + step}) {
      points.emplace_back(x.begin(), x.end())[input] =
          std::clamp(place, space.box().lower[input], space.box().upper[input]);
    }
  }
  return points;
}

int32_t LabelAt(const Model& model, std::span<const double> x) {
  if (model.pieces() == nullptr) return 0;
  if (model.encoding() == nullptr) return LabelOfPieces(*model.pieces(), x.data());
  return LabelOfPieces(*model.pieces(), InputsOfPieces(model, x).data());
}

bool IsNearBorder(const Model& model, const Space& space, std::span<const double> x,
                  double border_distance) {
  if (model.pieces() == nullptr) return false;
  const auto label_of = [&](std::span<const double> point) { return LabelAt(model, point); };
  if (IsNearBorder(label_of, space, x, border_distance)) return true;
  if (model.encoding() == nullptr) return false;
  // The wrap hides a border that lies just beyond a face.
  const auto unwrapped = [&](std::span<const double> point) {
    return LabelOfPieces(*model.pieces(), point.data());
  };
  const std::array wrapped = InputsOfPieces(model, x);
  return IsNearBorder(unwrapped, space, std::span(wrapped).first(x.size()), border_distance);
}

}  // namespace uat
