#include "approximate/borders/thresholds.h"

#include <algorithm>
#include <set>

namespace uat {
namespace {

// The brackets on a plane must span this much of the cell, in its unit coordinates, since any
// smooth border is flat where it turns.
constexpr double kLeastSpread = 0.02;

// The most brackets that cross `input` at nearly the same place, by their middles.
std::vector<Point> LargestCluster(const Space& space, std::span<const Bracket> brackets,
                                  int64_t input, double accuracy) {
  std::set<Point> distinct;
  for (const Bracket& bracket : brackets) {
    if (bracket.first[input] != bracket.second[input]) distinct.insert(bracket.Middle());
  }
  std::vector<Point> middles(distinct.begin(), distinct.end());
  std::ranges::stable_sort(middles, {}, [&](const Point& middle) { return middle[input]; });
  std::span<const Point> largest;
  for (size_t first = 0, end = 0; first < middles.size(); ++first) {
    const double place = middles[first][input];
    const double reach = place + accuracy * space.SideAt(input, place);
    while (end < middles.size() && middles[end][input] <= reach) ++end;
    if (end - first > largest.size()) largest = std::span(middles).subspan(first, end - first);
  }
  return {largest.begin(), largest.end()};
}

bool SpansPlane(const Space& cell, std::vector<Point> cluster) {
  if (cell.dimensions() == 1) return !cluster.empty();
  if (std::ssize(cluster) <= cell.dimensions()) return false;
  for (Point& point : cluster) point = cell.ToUnit(point);
  const Box extent = BoundingBox(cluster);
  int64_t spread = 0;
  for (int64_t axis = 0; axis < cell.dimensions(); ++axis) {
    spread += extent.upper[axis] - extent.lower[axis] > kLeastSpread ? 1 : 0;
  }
  return spread + 1 >= cell.dimensions();
}

}  // namespace

std::optional<Line> LineAcrossThreshold(const Space& space, const Space& cell,
                                        std::span<const Bracket> brackets, double accuracy,
                                        double margin) {
  std::optional<Line> line;
  size_t most = 0;
  for (const int64_t input : space.free()) {
    const std::vector<Point> cluster = LargestCluster(space, brackets, input, accuracy);
    if (cluster.size() <= most || !SpansPlane(cell, cluster)) continue;
    const Point& middle = cluster[cluster.size() / 2];
    const double place = middle[input];
    const double side = space.SideAt(input, place);
    if (place - margin * side < cell.box().lower[input] ||
        place + margin * side > cell.box().upper[input]) {
      continue;
    }
    std::vector<double> places = {place - accuracy * side, place + accuracy * side};
    // Halving never arrives at zero, or at the normal numbers beside it.
    constexpr double kTiny = std::numeric_limits<double>::min();
    if (places[0] < -kTiny && places[1] > kTiny) {
      places.insert(places.begin() + 1, {-kTiny, 0, kTiny});
    }
    most = cluster.size();
    line.emplace();
    for (const double value : places) line->emplace_back(middle)[input] = value;
  }
  return line;
}

CutChoice CutThrough(const Bracket& bracket) {
  const int64_t input =
      std::ranges::mismatch(bracket.first, bracket.second).in1 - bracket.first.begin();
  return {input, std::max(bracket.first[input], bracket.second[input])};
}

}  // namespace uat
