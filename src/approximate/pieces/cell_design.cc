#include "approximate/pieces/cell_design.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>
#include <unordered_map>

#include "approximate/space.h"

namespace uat {
namespace {

// A coordinate is sin(angle) times this, held to [-1, 1]. That puts an eighth of a design's
// coordinates on a face, and a third of the probes'. With many inputs the largest errors are on
// the edges, so there a design has a quarter (any_black_scholes).
constexpr double kDesignOvershoot = 1.02;
constexpr double kDesignOvershootInManyInputs = 1.08;
constexpr int64_t kLeastManyInputs = 4;
constexpr double kProbeOvershoot = 1.15;
// A design has the corners only if they are at most this part of it.
constexpr int64_t kPointsForCorner = 4;

// A share of [0, 1] as a place in [-1, 1], crowded toward the ends. A line has only one point on
// each face, so it gets no overshoot.
double ChebyshevPlace(double share, double overshoot, int64_t dimensions) {
  const double place = std::sin(std::numbers::pi * (share - 0.5));
  return dimensions == 1 ? place : std::clamp(overshoot * place, -1.0, 1.0);
}

// The root of xᵈ⁺¹ = x + 1. The multiples of its inverse powers fill a cube evenly, as those of the
// golden ratio fill a line.
double GeneralizedGoldenRatio(int64_t dimensions) {
  constexpr int kStepsToConverge = 40;
  double root = 2;
  for (int step = 0; step < kStepsToConverge; ++step)
    root = std::pow(1 + root, 1 / (1.0 + dimensions));
  return root;
}
// In more inputs those powers are so close together that random points do better.
constexpr int64_t kMostDimensionsForSequence = 6;

// Bins that each hold about one of `count` points of a design.
class Bins {
 public:
  Bins(int64_t dimensions, int64_t count)
      : sides_(std::max(2.0, std::round(std::pow(count, 1 / static_cast<double>(dimensions))))) {}

  uint64_t operator()(const Point& point) const {
    uint64_t key = 0;
    for (const double value : point) {
      const double share = std::asin(std::clamp(value, -1.0, 1.0)) / std::numbers::pi + 0.5;
      key = Random::Mix(key) + static_cast<uint64_t>(std::min(share * sides_, sides_ - 1));
    }
    return key;
  }

 private:
  double sides_;
};

}  // namespace

std::vector<Point> ChebyshevDesign(int64_t dimensions, int64_t count, uint64_t seed) {
  std::vector<Point> points;
  if (kPointsForCorner * std::exp2(static_cast<double>(dimensions)) <= static_cast<double>(count)) {
    points = UnitCorners(dimensions);
  }
  Random random(seed);
  const double ratio = GeneralizedGoldenRatio(dimensions);
  const double overshoot =
      dimensions < kLeastManyInputs ? kDesignOvershoot : kDesignOvershootInManyInputs;
  Point shares(dimensions);
  for (double& share : shares) share = random.Uniform();
  while (std::ssize(points) < count) {
    Point& point = points.emplace_back();
    double step = 1;
    for (double& share : shares) {
      step /= ratio;
      share += dimensions <= kMostDimensionsForSequence ? step : random.Uniform();
      share -= std::floor(share);
      point.push_back(ChebyshevPlace(share, overshoot, dimensions));
    }
  }
  return points;
}

std::vector<Point> CellProbes(int64_t dimensions, int64_t count, Random& random) {
  std::vector points(count, Point(dimensions));
  for (Point& point : points) {
    for (double& value : point)
      value = ChebyshevPlace(random.Uniform(), kProbeOvershoot, dimensions);
  }
  return points;
}

std::vector<Point> CornerProbes(int64_t dimensions) {
  constexpr int64_t kMostDimensions = 3;
  // Wherever a kink crosses the edge, one of these sees most of the error's peak.
  constexpr std::array kPlacesOnEdge = {0.87, 0.75, 0.58};
  std::vector<Point> points;
  if (dimensions > kMostDimensions) return points;
  for (const Point& corner : UnitCorners(dimensions)) {
    for (int64_t index = 0; index < dimensions; ++index) {
      for (const double place : kPlacesOnEdge) points.emplace_back(corner)[index] *= place;
    }
  }
  return points;
}

std::vector<int64_t> UncoveredPoints(const std::vector<Point>& design,
                                     const std::vector<Point>& samples) {
  std::vector<int64_t> uncovered;
  if (design.empty()) return uncovered;
  const Bins bins(std::ssize(design.front()), std::ssize(design));
  std::unordered_map<uint64_t, int64_t> spare;
  for (const Point& sample : samples) ++spare[bins(sample)];
  for (int64_t index = 0; index < std::ssize(design); ++index) {
    const bool covered = --spare[bins(design[index])] >= 0;
    const bool corner =
        std::ranges::all_of(design[index], [](double value) { return std::abs(value) == 1; });
    if (!covered || corner) uncovered.push_back(index);
  }
  return uncovered;
}

// Every bin gives its first sample before any gives a second.
std::vector<int64_t> SpreadSubset(const std::vector<Point>& samples, int64_t count) {
  std::vector<int64_t> order(samples.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (std::ssize(samples) <= count) return order;
  const Bins bins(std::ssize(samples.front()), count / 2);
  std::unordered_map<uint64_t, int64_t> taken;
  std::vector<int64_t> turns(samples.size());
  for (const int64_t index : order) turns[index] = taken[bins(samples[index])]++;
  std::ranges::stable_sort(order, {}, [&](int64_t index) { return turns[index]; });
  order.resize(count);
  return order;
}

}  // namespace uat
