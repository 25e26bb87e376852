#include "approximate/borders/border_probes.h"

#include <set>

#include "approximate/borders/near_border.h"
#include "approximate/pieces/cell_design.h"
#include "base/vectors.h"

namespace uat {
namespace {

// A border may cut off only a corner of its cell.
constexpr int64_t kSegmentsForPlace = 8;
// This share of the segments lie in a face, where a border ends.
constexpr double kShareInFace = 0.1;
// The crossing is found to this part of the distance. Each probe then moves away from it in steps
// that grow by this factor, until it is far enough.
constexpr double kDistanceOverResolution = 8;
constexpr double kStepOutward = 1.4;

// Adds a point on each side, if the segment between these unit coordinates crosses the border.
void ProbeAcross(const LocalNetwork& border, const Space& space, const Space& cell,
                 const Point& from, const Point& to, double distance, std::vector<Point>& probes) {
  const auto side = [&](std::span<const double> x) { return border.SumOfSines(x) < 0 ? 0 : 1; };
  const Point way = Moved(to, -1, from);
  const auto at = [&](double part) { return cell.FromUnit(Moved(from, part, way)); };
  const int first = side(at(0));
  if (side(at(1)) == first) return;
  double crossing = 0;
  double step = 0.5;
  for (; step > distance / kDistanceOverResolution; step /= 2) {
    if (side(at(crossing + step)) == first) crossing += step;
  }
  for (const double direction : {-step, step}) {
    for (double offset = 2 * direction; std::abs(crossing + offset - 0.5) <= 0.5;
         offset *= kStepOutward) {
      Point x = at(crossing + offset);
      if (ChangesWithin(side, space, x, distance)) continue;
      probes.push_back(std::move(x));
      break;
    }
  }
}

}  // namespace

std::vector<Point> BorderProbes(const LabelRule& rule, const Space& space, const Space& cell,
                                double distance, int64_t count, Random& random) {
  std::vector<Point> probes;
  std::set<const LocalNetwork*> done;
  for (const LabelRule::Node& node : rule.nodes) {
    if (!node.border || !done.insert(node.border.get()).second) continue;
    const int64_t wanted = std::ssize(probes) + 2 * count;
    for (int64_t tried = 0; tried < kSegmentsForPlace * count && std::ssize(probes) < wanted;
         ++tried) {
      std::vector<Point> ends = CellProbes(cell.dimensions(), 2, random);
      if (random.Uniform() < kShareInFace) {
        const int64_t axis = random.Below(cell.dimensions());
        ends[0][axis] = ends[1][axis] = ends[0][axis] < 0 ? -1 : 1;
      }
      ProbeAcross(*node.border, space, cell, ends[0], ends[1], distance, probes);
    }
  }
  return probes;
}

}  // namespace uat
