#include "fit/support/support_shapes.h"

#include <algorithm>
#include <limits>

#include "kernels/lapack.h"

namespace uat {
namespace {

// A component is thin if its variance is at most this share of what independent inputs would give.
constexpr double kThinVarianceShare = 0.25;

// The space between two levels is a hole in the data if it is this many times the spaces beside it,
// in both the values and their logarithms. Tables often double their step, and seldom do more.
constexpr double kHoleToStepRatio = 4.01;

// Where a box lies along a coordinate at which all its points have gaps. It is beyond the span, so
// that only a row with a gap there is near.
constexpr double kPlaceOfGap = -2;

// A side along which no point is known is left with lower > upper.
Box BoundsOfPoints(const SupportPoints& points, int64_t coordinates) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Box box{std::vector(coordinates, kInfinity), std::vector(coordinates, -kInfinity)};
  for (const float* point : points) Enclose(point, box);
  return box;
}

double SquaredDistanceToBounds(const float* point, const Box& box) {
  double sum = 0;
  for (size_t index = 0; index < box.lower.size(); ++index) {
    if (std::isnan(point[index]) || box.lower[index] > box.upper[index]) continue;
    const double nearest = std::clamp<double>(point[index], box.lower[index], box.upper[index]);
    sum += (nearest - point[index]) * (nearest - point[index]);
  }
  return sum;
}

struct CoverCell {
  SupportPoints points;
  Box box;
  int64_t axis = 0;      // the best to cut
  double looseness = 0;  // the mean squared distance of the points from the middle

  CoverCell(SupportPoints own, int64_t coordinates)
      : points(std::move(own)), box(BoundsOfPoints(points, coordinates)) {
    std::vector<double> sums(coordinates);
    for (const float* point : points) {
      for (int64_t index = 0; index < coordinates; ++index) {
        const double offset = point[index] - Middle(index);
        if (!std::isnan(offset)) sums[index] += offset * offset;
      }
    }
    axis = std::ranges::max_element(sums) - sums.begin();
    for (const double sum : sums) looseness += sum / static_cast<double>(points.size());
  }

  double Middle(int64_t index) const { return (box.lower[index] + box.upper[index]) / 2; }
};

// A point with a gap along the cut joins the half that it would widen less.
std::pair<SupportPoints, SupportPoints> HalvesOf(const CoverCell& cell, int64_t coordinates) {
  SupportPoints below;
  SupportPoints above;
  SupportPoints unknown;
  for (const float* point : cell.points) {
    const float value = point[cell.axis];
    (std::isnan(value) ? unknown : value < cell.Middle(cell.axis) ? below : above).push_back(point);
  }
  if (unknown.empty()) return {std::move(below), std::move(above)};
  const Box low = BoundsOfPoints(below, coordinates);
  const Box high = BoundsOfPoints(above, coordinates);
  for (const float* point : unknown) {
    const bool lower = SquaredDistanceToBounds(point, low) <= SquaredDistanceToBounds(point, high);
    (lower ? below : above).push_back(point);
  }
  return {std::move(below), std::move(above)};
}

// The sums of products of the first coordinates' deviations from their means.
std::vector<double> ScatterOfPoints(const SupportPoints& points, int64_t size) {
  std::vector<double> means(size);
  for (const float* point : points) {
    for (int64_t index = 0; index < size; ++index) means[index] += point[index];
  }
  for (double& mean : means) mean /= static_cast<double>(points.size());
  std::vector<double> centred;
  for (const float* point : points) {
    for (int64_t index = 0; index < size; ++index) centred.push_back(point[index] - means[index]);
  }
  std::vector<double> scatter(size * size);
  const Matrix matrix(scatter.data(), size, size);
  Syrk(Matrix(centred.data(), std::ssize(points), size), matrix, false);
  for (int64_t row = 0; row < size; ++row) {
    for (int64_t column = 0; column < row; ++column) matrix[row][column] = matrix[column][row];
  }
  return scatter;
}

// Whether the space after a level is in step with those beside it.
bool IsRegularStep(const std::vector<double>& levels, size_t level) {
  const auto step = [&](size_t first) { return levels[first + 1] - levels[first]; };
  const auto is_like = [&](size_t other) { return step(level) <= kHoleToStepRatio * step(other); };
  return levels.size() == 2 || (level > 0 && is_like(level - 1)) ||
         (level + 2 < levels.size() && is_like(level + 1));
}

}  // namespace

void Enclose(const float* point, Box& box) {
  for (size_t index = 0; index < box.lower.size(); ++index) {
    box.lower[index] = std::min<double>(box.lower[index], point[index]);  // these pass over NaN
    box.upper[index] = std::max<double>(box.upper[index], point[index]);
  }
}

std::vector<Box> CoveringBoxes(const SupportPoints& points, int64_t coordinates, int64_t count) {
  std::vector<CoverCell> cells = {{points, coordinates}};
  while (std::ssize(cells) < count) {
    CoverCell& loosest = *std::ranges::max_element(cells, {}, &CoverCell::looseness);
    if (loosest.looseness == 0) break;
    auto [below, above] = HalvesOf(loosest, coordinates);
    loosest = {std::move(below), coordinates};
    cells.emplace_back(std::move(above), coordinates);
  }
  std::vector<Box> boxes;
  for (CoverCell& cell : cells) {
    Box& box = boxes.emplace_back(std::move(cell.box));
    for (int64_t index = 0; index < coordinates; ++index) {
      if (box.lower[index] > box.upper[index]) box.lower[index] = box.upper[index] = kPlaceOfGap;
    }
  }
  return boxes;
}

std::vector<Slab> ThinSlabs(const SupportPoints& points, int64_t coordinates, int64_t numbers) {
  SupportPoints whole = points;
  std::erase_if(whole, [&](const float* point) { return !AllFinite(std::span(point, numbers)); });
  if (whole.empty()) return {};
  const std::vector<double> scatter = ScatterOfPoints(whole, numbers);
  std::vector<double> components = scatter;
  const Matrix directions(components.data(), numbers, numbers);
  const std::vector<double> variances = RightSingularVectors(directions);

  std::vector<Slab> slabs;
  for (int64_t row = std::ssize(variances) - 1; row >= 0 && slabs.size() < kMaxSlabs; --row) {
    Slab slab{std::vector<double>(coordinates), 0, 0};
    double if_independent = 0;
    for (int64_t index = 0; index < numbers; ++index) {
      const double entry = slab.direction[index] = directions[row][index];
      if_independent += entry * entry * scatter[index * numbers + index];
    }
    if (variances[row] >= kThinVarianceShare * if_independent) continue;
    slab.lower = slab.upper = slab.Along(whole.front());
    for (const float* point : whole) {
      const double along = slab.Along(point);
      slab.lower = std::min(slab.lower, along);
      slab.upper = std::max(slab.upper, along);
    }
    slabs.push_back(std::move(slab));
  }
  return slabs;
}

void WidenBetweenLevels(const SupportPoints& points, int64_t index,
                        const SupportCoordinate& coordinate, bool whole_circle,
                        std::vector<Box>& boxes) {
  std::vector<double> levels;
  for (const float* point : points) {
    if (!std::isnan(point[index])) levels.push_back(point[index]);
  }
  const size_t known = levels.size();
  std::ranges::sort(levels);
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  if (levels.empty() || 2 * levels.size() > known) return;

  std::vector<double> logarithms;  // NaN where there is none, which is like no other step
  for (const double level : levels) {
    const double value = level / coordinate.inverse_scale + coordinate.shift;
    const bool has_one = coordinate.kind == SupportCoordinate::kNumber && value > 0;
    logarithms.push_back(has_one ? std::log(value) : std::numeric_limits<double>::quiet_NaN());
  }
  const auto halfway_after = [&](size_t level, double otherwise) {
    const bool joined = IsRegularStep(levels, level) || IsRegularStep(logarithms, level);
    return joined ? (levels[level] + levels[level + 1]) / 2 : otherwise;
  };
  for (Box& box : boxes) {
    double& lower = box.lower[index];
    double& upper = box.upper[index];
    if (upper < levels.front()) continue;  // it holds only gaps
    const size_t first = std::ranges::lower_bound(levels, lower) - levels.begin();
    const size_t last = std::ranges::lower_bound(levels, upper) - levels.begin();
    if (first > 0) lower = halfway_after(first - 1, lower);
    if (last + 1 < levels.size()) upper = halfway_after(last, upper);
    if (whole_circle && first == 0) lower = 0;
    if (whole_circle && last + 1 == levels.size()) upper = 1;
  }
}

}  // namespace uat
