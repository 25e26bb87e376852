#include "approximate/diagnosis/singularity.h"

#include <algorithm>
#include <numbers>

#include "approximate/divided_differences.h"
#include "base/vectors.h"

namespace uat {
namespace {

// Twelve intervals, of which a fourth difference spans four.
constexpr int64_t kPointsInLevel = 13;
// In unit coordinates. The first interval holds a few gaps between samples. The zoom ends well
// above rounding, so that no point lands on a pole.
constexpr double kFirstHalfWidth = 0.1;
constexpr double kLeastHalfWidth = 1e-11;
// It also ends once the differences are negligible beside the goal, or near rounding.
constexpr double kNegligibleShareOfGoal = 1e-3;
constexpr double kDifferenceOfRounding = 1e-12;
// A steep function also turns the rounding of its input into noise, which a fourth difference
// multiplies by up to 16.
constexpr double kDifferenceOfInputRounding = 32;

// A difference depends by a factor of up to 4 on where the singularity lies between the points, so
// its order is measured over several levels. The orders are 4 for a smooth function, 1 for a kink
// and 0 for a jump, and the limits leave room for roots and powers.
constexpr int64_t kLevelsForOrder = 5;
constexpr double kLeastSmoothOrder = 1.7;
constexpr double kLeastKinkOrder = 0.27;
// Over those levels even a logarithmic pole's value moves by this part of its difference, and a
// jump's not at all.
constexpr double kLeastPoleMove = 0.1;
// At a pole on a face the largest value is the face's own, but those beside it grow by this factor.
constexpr double kLeastPoleGrowth = 2;

struct Segment {
  Point centre;  // in unit coordinates
  int64_t input;
  double lower;
  double upper;

  double At(int64_t index) const {
    return lower + (upper - lower) * static_cast<double>(index) / (kPointsInLevel - 1);
  }
  std::vector<Point> Points(const Space& space) const {
    std::vector<Point> points;
    Point unit = centre;
    for (int64_t index = 0; index < kPointsInLevel; ++index) {
      unit[input] = At(index);
      points.push_back(space.FromUnit(unit));
    }
    return points;
  }
};

// Its ends are off by irrational parts, so that no point lands on a round number.
Segment FirstSegment(const Point& centre, int64_t input) {
  return {centre, input, std::max(-1.0, centre[input] - kFirstHalfWidth * std::numbers::ln2),
          std::min(1.0, centre[input] + kFirstHalfWidth * std::numbers::egamma)};
}

// How far rounding can move a point of the segment, in unit coordinates.
double InputRounding(const Space& space, const Segment& segment) {
  const Point point = space.FromUnit(segment.centre);
  const int64_t input = space.free()[segment.input];
  const double slope = std::abs(space.scaling()[input].ScaledSlope(point[input]));
  return std::numeric_limits<double>::epsilon() * std::max(1.0, slope * std::abs(point[input]));
}

// Narrows the segment to its largest fourth difference. Nothing if a point has no sample.
std::optional<ZoomLevel> Narrow(const Search& search, int64_t output, Segment& segment) {
  std::vector<double> y;
  for (const Point& point : segment.Points(search.space)) {
    const int64_t sample = search.samples.Find(point);
    if (sample < 0) return std::nullopt;
    y.push_back(search.samples.y()[sample][output]);
  }
  std::vector<double> differences;
  for (const double* f = y.data(); f + 4 < y.data() + y.size(); ++f) {
    differences.push_back(std::abs(FourthDifference({f[0], f[1], f[2], f[3], f[4]})));
  }
  const int64_t first = std::ranges::max_element(differences) - differences.begin();
  std::tie(segment.lower, segment.upper) = std::pair(segment.At(first), segment.At(first + 4));
  const auto [least, size] =
      std::minmax({std::abs(y[first]), std::abs(y[first + 1]), std::abs(y[first + 2]),
                   std::abs(y[first + 3]), std::abs(y[first + 4])});
  const double slope = std::abs(y[first + 4] - y[first]) / (segment.upper - segment.lower);
  return ZoomLevel{differences[first], size, least,
                   kDifferenceOfRounding * size +
                       kDifferenceOfInputRounding * slope * InputRounding(search.space, segment)};
}

}  // namespace

Singularity Classify(std::span<const ZoomLevel> levels) {
  if (std::ssize(levels) <= kLevelsForOrder) return Singularity::kNone;
  const ZoomLevel& coarse = levels[levels.size() - 1 - kLevelsForOrder];
  const ZoomLevel& fine = levels.back();
  const double order =
      std::log(coarse.difference / fine.difference) / (kLevelsForOrder * std::log(kZoomFactor));
  if (order >= kLeastSmoothOrder) return Singularity::kNone;
  if (order >= kLeastKinkOrder) return Singularity::kKink;
  const bool moves = std::abs(fine.size - coarse.size) >
                     kLeastPoleMove * std::min(coarse.difference, fine.difference);
  const bool grows = fine.least > kLeastPoleGrowth * coarse.least;
  return moves || grows ? Singularity::kPole : Singularity::kJump;
}

Resumable<Singularity> FindSingularity(Search& search, int64_t sample, int64_t output) {
  const Point centre = search.space.ToUnit(search.samples.x().Row(sample));
  const double allowed = search.Allowed(sample, output);

  // The line runs along the input with the largest difference.
  std::vector<Point> points;
  for (int64_t input = 0; input < std::ssize(centre); ++input) {
    Append(points, FirstSegment(centre, input).Points(search.space));
  }
  co_await search.Evaluate(std::move(points), search.max_evaluations);
  std::vector<ZoomLevel> levels;
  Segment segment{};
  for (int64_t input = 0; input < std::ssize(centre); ++input) {
    Segment along = FirstSegment(centre, input);
    const std::optional<ZoomLevel> level = Narrow(search, output, along);
    if (!level || (!levels.empty() && level->difference <= levels[0].difference)) continue;
    levels.assign(1, *level);
    segment = std::move(along);
  }

  while (!levels.empty() && segment.upper - segment.lower > 2 * kLeastHalfWidth &&
         levels.back().difference > kNegligibleShareOfGoal * allowed) {
    points = segment.Points(search.space);
    co_await search.Evaluate(std::move(points), search.max_evaluations);
    const std::optional<ZoomLevel> level = Narrow(search, output, segment);
    if (!level) co_return Singularity::kNone;
    if (level->difference <= level->rounding) break;
    levels.push_back(*level);
  }
  co_return Classify(levels);
}

}  // namespace uat
