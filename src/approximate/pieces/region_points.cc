#include "approximate/pieces/region_points.h"

#include <algorithm>
#include <numbers>

#include "base/vectors.h"

namespace uat {
namespace {

// A point is pulled toward the nearest of this many random anchors. One that is off the point's
// face counts as a whole side further away.
constexpr int kAnchorsTried = 12;
constexpr double kPenaltyForLeavingFace = 4;
constexpr double kRoundingOfFace = 1e-9;
// These find the border to a millionth of the way, which is as good as on it for a fit.
constexpr int kHalvings = 20;
// This share of the pulled points stay on the border.
constexpr double kShareOnBorder = 0.35;

// An anchor on the same face keeps a point there, and so finds the region's corners.
const Point& NearbyAnchor(const Point& unit, const std::vector<Point>& anchors, Random& random) {
  const Point* best = nullptr;
  double least = std::numeric_limits<double>::infinity();
  for (int attempt = 0; attempt < kAnchorsTried; ++attempt) {
    const Point& anchor = anchors[random.Below(std::ssize(anchors))];
    double distance = 0;
    for (size_t index = 0; index < unit.size(); ++index) {
      const double apart = std::abs(unit[index] - anchor[index]);
      const bool leaves_face = std::abs(unit[index]) == 1 && apart > kRoundingOfFace;
      distance += apart * apart + (leaves_face ? kPenaltyForLeavingFace : 0);
    }
    if (best == nullptr || distance < least) std::tie(least, best) = std::pair(distance, &anchor);
  }
  return *best;
}

}  // namespace

std::vector<Point> PointsInRegion(const Borders& borders, int32_t label, const Space& cell,
                                  const std::vector<Point>& units, std::vector<Point> anchors,
                                  Random& random, bool* moved) {
  const auto usable = [&](const Point& x) {
    return borders.LabelOf(x) == label && !borders.IsNear(x);
  };
  for (Point& anchor : anchors) anchor = cell.ToUnit(anchor);
  std::vector<Point> points;
  std::vector<const Point*> outside;
  for (const Point& unit : units) {
    Point x = cell.FromUnit(unit);
    if (usable(x)) {
      points.push_back(std::move(x));
      anchors.push_back(unit);
    } else {
      outside.push_back(&unit);
    }
  }
  if (moved != nullptr) *moved = !outside.empty();
  if (anchors.empty()) return points;

  for (const Point* unit : outside) {
    const Point& anchor = NearbyAnchor(*unit, anchors, random);
    const Point way = Moved(*unit, -1, anchor);
    const auto at = [&](double part) { return cell.FromUnit(Moved(anchor, part, way)); };
    double inside = 0;
    double step = 0.5;
    for (int halving = 0; halving < kHalvings; ++halving, step /= 2) {
      if (borders.LabelOf(at(inside + step)) == label) inside += step;
    }
    for (; inside > 0 && !usable(at(inside)); step *= 2) inside -= step;
    const double angle = std::min(1.0, random.Uniform() / (1 - kShareOnBorder));
    Point x = at(inside * std::sin(std::numbers::pi / 2 * angle));
    if (inside > 0 && usable(x)) points.push_back(std::move(x));
  }
  return points;
}

}  // namespace uat
