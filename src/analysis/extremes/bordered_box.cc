#include "analysis/extremes/bordered_box.h"

#include "analysis/enclosures/scaled_intervals.h"

namespace uat {
namespace {

// Measured times, in the multiply-adds of a large product.
constexpr double kWorkToPack = 100000;
constexpr double kWorkToPackParameter = 300;

std::vector<Layer> EndingIn(const PieceTree& tree, const PieceTree::Piece& piece, int64_t width) {
  std::vector<Layer> layers = tree.bases[piece.basis].architecture.layers();
  layers.push_back({layers.back().outputs, width, Activation{}, true});
  return layers;
}

}  // namespace

Plane OverBox(const UpperBound& bound, const Scaling& scaling, const Sides& box,
              const Sides& scaled) {
  Plane plane{bound.plane_top, {}, 0};
  double sizes = std::abs(bound.plane_top);
  double allowance = kUnderflow;
  for (int64_t input = 0; input < std::ssize(box); ++input) {
    const double rise = bound.slopes[input] * (scaled[input].Width() / 2);
    plane.rises.push_back(scaling[input].scale < 0 ? -rise : rise);
    plane.middle -= std::abs(rise);
    sizes += std::abs(rise);
    allowance +=
        std::abs(bound.slopes[input]) * ScalingSlack(scaling[input], box[input], scaled[input]);
  }
  allowance += kRounding * static_cast<double>(std::ssize(box) + kOtherOperations) * sizes;
  plane.middle += allowance;
  plane.rounding = bound.rounding + allowance;
  return std::isfinite(plane.middle) ? plane : Plane{kUnbounded, std::vector(box.size(), 0.0), 0};
}

double PackingWork(const Architecture& architecture) {
  return kWorkToPack + kWorkToPackParameter * static_cast<double>(architecture.parameter_count());
}

Architecture PieceArchitecture(const Pieces& pieces, int32_t piece) {
  const PieceTree& tree = pieces.tree();
  std::vector<Layer> layers = EndingIn(tree, tree.pieces[piece], PieceWidth(tree));
  if (!tree.mixing.empty()) layers.push_back({PieceWidth(tree), pieces.outputs(), {}, false});
  return Architecture(std::move(layers));
}

double BorderedBox::Work(const Pieces& pieces, const LeafBox& leaf) {
  double work = 0;
  for (const BorderSide& side : leaf.borders) {
    const Architecture border(EndingIn(pieces.tree(), pieces.tree().borders[side.border], 1));
    const auto [enclose, bound] = WorkToEnclose(border);
    work += PackingWork(border) + enclose + bound;
  }
  return work;
}

BorderedBox::BorderedBox(const Pieces* pieces, const std::vector<bool>& logarithmic,
                         const LeafBox& leaf, Sides box, std::span<const BorderSide> borders)
    : logarithmic_(logarithmic), leaf_(leaf), box_(std::move(box)), moves_border_(box_.size()) {
  empty_ =
      !std::ranges::all_of(borders, [&](BorderSide side) { return EncloseBorder(*pieces, side); });
}

// Keeps the border if it may cross the box. Returns false if no point is on the right side of it.
bool BorderedBox::EncloseBorder(const Pieces& pieces, BorderSide side) {
  const Network border = pieces.Border(side.border);
  const Scaling& scaling = border.input_scaling();
  const Sides scaled = ScaledSides(scaling, box_);
  const std::unique_ptr<Enclosure> enclosure = EnclosureOf(border);
  enclosure->Enclose(scaled);
  const UpperBound bound = enclosure->Bound({0, side.sign});
  work_ += PackingWork(border.architecture()) + enclosure->LastWork();
  if (bound.limit < 0) return false;
  const UpperBound opposite = enclosure->Bound({0, -side.sign});
  if (opposite.limit < 0) return true;

  borders_.push_back(side);
  planes_.push_back(
      {OverBox(opposite, scaling, box_, scaled).Negative(), OverBox(bound, scaling, box_, scaled)});
  for (size_t input = 0; input < box_.size(); ++input) {
    const bool matters =
        bound.slopes[input] != 0 || bound.blame[input] > 0 || opposite.blame[input] > 0;
    if (matters) moves_border_[input] = true;
  }
  return true;
}

// The input at a place from -1 to 1 along its side.
double BorderedBox::Coordinate(int64_t input, double place) const {
  const Interval side = box_[input];
  const double share = (place + 1) / 2;
  const double x = logarithmic_[input] && std::abs(place) < 1
                       ? std::exp(std::lerp(std::log(side.low), std::log(side.high), share))
                       : std::lerp(side.low, side.high, share);
  return std::clamp(x, side.low, side.high);
}

std::vector<double> BorderedBox::PointAt(std::vector<double> places) const {
  for (int64_t input = 0; input < std::ssize(places); ++input) {
    places[input] = std::min(Coordinate(input, places[input]), leaf_.last[input]);
  }
  return places;
}

double BorderedBox::ShareOfLeaf(int64_t input) const {
  const auto length = [&](Interval side) {
    return logarithmic_[input] ? std::log1p(side.Width() / side.low) : side.Width();
  };
  return length(box_[input]) / length(leaf_.sides[input]);
}

// The side most to blame for the plane's looseness. Across a border there is also that of the
// border, in other units, so the sides that bear on either take turns.
std::optional<int64_t> BorderedBox::InputToHalve(std::span<const double> blame) const {
  std::optional<int64_t> chosen;
  double highest = 0;
  for (int64_t input = 0; input < std::ssize(blame); ++input) {
    const double middle = Coordinate(input, 0);
    if (middle == box_[input].low || middle == box_[input].high) continue;
    double priority = blame[input];
    if (!borders_.empty()) priority = priority > 0 || moves_border_[input] ? ShareOfLeaf(input) : 0;
    if (priority > highest) {
      highest = priority;
      chosen = input;
    }
  }
  return chosen;
}

// Tries the middle, and the plane's highest point on the right side of the borders' lower planes.
BoxBound BorderedBox::Bound(const Plane& plane, double limit, std::span<const double> blame,
                            FunctionRef<AttainedValue(std::vector<double> point)> attain) const {
  Plane constrained = plane;
  std::vector<double> highest = plane.TopCorner();
  for (const BorderPlanes& border : planes_) {
    constrained = Constrained(constrained, border.upper);
    MoveToSatisfy(plane, border.lower, highest);
  }
  AttainedValue attained = attain(PointAt(std::vector(highest.size(), 0.0)));
  attained.KeepHigher(attain(PointAt(std::move(highest))));
  const std::optional<int64_t> split = InputToHalve(blame);
  return {.leaf = &leaf_,
          .box = box_,
          .borders = borders_,
          .limit = std::min(limit, constrained.Top()),
          .rounding = constrained.rounding,
          .split = split,
          .middle = split ? Coordinate(*split, 0) : 0,
          .attained = std::move(attained)};
}

}  // namespace uat
