#include "approximate/space.h"

#include <algorithm>
#include <numbers>

namespace uat {
namespace {

// A design's coordinates are sin(angle) times this, so that about a tenth of them lie on a face.
constexpr double kOvershoot = 1.012;

// Points near the origin come in to this share of the box. Closer in, formulas such as (1 - cos
// x)/x² would lose their digits.
constexpr double kNearestToOrigin = 1e-3;
constexpr int64_t kMostNearOrigin = 64;

// In up to this many dimensions one coordinate of a probe stays inside, or the same corners would
// come up again and again.
constexpr int64_t kMostDimensionsWithFewCorners = 3;

Scaling UnitScaling(const Box& box, const Scaling& logarithms) {
  std::vector<Scaling::Column> columns = logarithms.columns();
  for (size_t input = 0; input < columns.size(); ++input) {
    const double lower = box.lower[input];
    const double upper = box.upper[input];
    if (!std::isfinite(2 * (upper - lower)) || lower > upper) {
      Fail(Fault::kInvalidArgument, "input ", input, " runs from ", lower, " to ", upper,
           "; each side of the box must be finite, with lower at most upper");
    }
    if (columns[input].logarithmic && lower <= 0) {
      Fail(Fault::kInvalidArgument, "input ", input, " starts at ", lower,
           "; a logarithmic input must be positive");
    }
    const double half_width = columns[input].Scaled(upper) / 2 - columns[input].Scaled(lower) / 2;
    columns[input].shift = columns[input].Scaled(lower) + half_width;
    if (std::isnormal(half_width)) columns[input].scale = half_width;
  }
  return Scaling(std::move(columns));
}

}  // namespace

Space::Space(Box box, const Scaling& logarithms)
    : box_(std::move(box)), scaling_(UnitScaling(box_, logarithms)) {
  for (int64_t input = 0; input < inputs(); ++input) {
    if (box_.lower[input] < box_.upper[input]) free_.push_back(input);
  }
}

Space Space::Part(Box box) const {
  std::vector<Scaling::Column> logarithms;
  for (const Scaling::Column& column : scaling_.columns()) {
    logarithms.push_back({.logarithmic = column.logarithmic});
  }
  Space part(std::move(box), Scaling(std::move(logarithms)));
  part.free_ = free_;
  return part;
}

Point Space::FromUnit(std::span<const double> unit) const {
  Point x = box_.lower;
  for (int64_t index = 0; index < dimensions(); ++index) {
    const int64_t input = free_[index];
    if (unit[index] <= -1) continue;
    x[input] = unit[index] >= 1
                   ? box_.upper[input]
                   : std::clamp(scaling_[input].Unscaled(unit[index]), x[input], box_.upper[input]);
  }
  return x;
}

Point Space::ToUnit(std::span<const double> x) const {
  Point unit;
  for (const int64_t input : free_) unit.push_back(scaling_[input].Scaled(x[input]));
  return unit;
}

std::vector<Point> Space::Design(int64_t count, Random& random) const {
  std::vector<Point> points(count, Point(dimensions()));
  for (int64_t index = 0; count > 0 && index < dimensions(); ++index) {
    const std::vector<double> parts = StratifiedShares(count, random);
    for (int64_t point = 0; point < count; ++point) {
      // On a line there is but one point on each face.
      points[point][index] =
          (dimensions() > 1 ? kOvershoot : 1) * std::sin(std::numbers::pi * (parts[point] - 0.5));
    }
  }
  for (Point& point : points) point = FromUnit(point);
  return points;
}

std::vector<Point> Space::Probes(int64_t count, Random& random) const {
  std::vector<Point> points;
  for (int64_t point = 0; point < count; ++point) {
    const double on_faces = point % 2 == 0 ? 0 : random.Uniform();
    const int64_t inside =
        dimensions() > kMostDimensionsWithFewCorners ? -1 : random.Below(dimensions());
    Point unit(dimensions());
    for (int64_t index = 0; index < dimensions(); ++index) {
      unit[index] = 2 * random.Uniform() - 1;
      if (random.Uniform() >= on_faces) continue;
      unit[index] = index == inside ? std::sin(std::numbers::pi / 2 * unit[index])
                                    : std::copysign(1, unit[index]);
    }
    points.push_back(FromUnit(unit));
  }
  return points;
}

std::vector<Point> Space::InnerPoints(int64_t count, Random& random) const {
  Point origin = box_.lower;
  for (const int64_t input : free_) origin[input] = 0;
  const int64_t near_origin =
      box_.Contains<double>(origin) ? std::min(count / 2, kMostNearOrigin) : 0;
  std::vector<Point> points;
  for (int64_t point = 0; point < count; ++point) {
    const bool at_origin = point < near_origin;
    Point unit = at_origin ? ToUnit(origin) : Point(dimensions());
    const double reach =
        at_origin ? std::pow(kNearestToOrigin, random.Uniform()) : random.Uniform();
    for (double& value : unit) value += reach * (2 * random.Uniform() - 1 - value);
    points.push_back(FromUnit(unit));
  }
  return points;
}

std::vector<Point> Space::Corners(int64_t most) const {
  std::vector<Point> points;
  if (std::exp2(static_cast<double>(dimensions())) > static_cast<double>(most)) return points;
  for (const Point& unit : UnitCorners(dimensions())) points.push_back(FromUnit(unit));
  return points;
}

std::vector<Point> UnitCorners(int64_t dimensions) {
  std::vector corners(size_t{1} << dimensions, Point(dimensions));
  for (size_t corner = 0; corner < corners.size(); ++corner) {
    for (int64_t index = 0; index < dimensions; ++index) {
      corners[corner][index] = (corner >> index & 1U) != 0 ? 1 : -1;
    }
  }
  return corners;
}

std::vector<double> StratifiedShares(int64_t count, Random& random) {
  const Permutation order(count, random);
  std::vector<double> shares(count);
  for (int64_t index = 0; index < count; ++index) {
    shares[index] =
        (static_cast<double>(order(index)) + random.Uniform()) / static_cast<double>(count);
  }
  return shares;
}

Box BoundingBox(const std::vector<Point>& points) {
  Box box{points.front(), points.front()};
  for (const Point& point : points) {
    for (size_t input = 0; input < point.size(); ++input) {
      box.lower[input] = std::min(box.lower[input], point[input]);
      box.upper[input] = std::max(box.upper[input], point[input]);
    }
  }
  return box;
}

}  // namespace uat
