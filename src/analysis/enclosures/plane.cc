#include "analysis/enclosures/plane.h"

#include "base/vectors.h"

namespace uat {
namespace {

// What a few operations on each of a plane's terms, and their sum, may be off by.
double RoundingOf(const Plane& plane) {
  const double sizes = std::abs(plane.middle) + SumOfSizes(plane.rises);
  return kRounding * static_cast<double>(plane.rises.size() + 4) * sizes + kUnderflow;
}

}  // namespace

double Plane::Top() const {
  const double top = middle + SumOfSizes(rises) + RoundingOf(*this);
  return std::isfinite(top) ? top : kUnbounded;
}

std::vector<double> Plane::TopCorner() const {
  std::vector<double> corner;
  for (const double rise : rises) corner.push_back(rise > 0 ? 1 : -1);
  return corner;
}

Plane Plane::Negative() const {
  Plane negative{-middle, rises, rounding};
  Multiply(negative.rises, -1);
  return negative;
}

double MoveToSatisfy(const Plane& objective, const Plane& constraint, std::span<double> point) {
  // The sides along which the constraint can still rise, each with its price in the objective.
  std::vector<std::pair<double, size_t>> moves;
  for (size_t side = 0; side < point.size(); ++side) {
    const double rise = constraint.rises[side];
    if (rise * point[side] < std::abs(rise)) {
      moves.emplace_back(std::abs(objective.rises[side] / rise), side);
    }
  }
  std::ranges::sort(moves);

  double shortfall = -(constraint.middle + Dot(constraint.rises, point));
  double multiplier = 0;
  for (const auto& [price, side] : moves) {
    if (!(shortfall > 0)) break;
    const double rise = constraint.rises[side];
    const double room = std::abs(rise) - rise * point[side];
    point[side] = std::clamp(point[side] + shortfall / rise, -1.0, 1.0);
    shortfall -= room;
    multiplier = price;
  }
  return multiplier;
}

// objective + multiplier·constraint is such a plane for any multiplier that is not negative, so
// rounding in the choice of it does no harm.
Plane Constrained(const Plane& objective, const Plane& constraint) {
  std::vector<double> point = objective.TopCorner();
  const double multiplier = MoveToSatisfy(objective, constraint, point);
  if (multiplier == 0) return objective;
  const double allowance = RoundingOf(objective) + multiplier * RoundingOf(constraint);
  const Plane sum{objective.middle + multiplier * constraint.middle + allowance,
                  Moved(objective.rises, multiplier, constraint.rises),
                  objective.rounding + multiplier * constraint.rounding + allowance};
  return sum.Top() < objective.Top() ? sum : objective;
}

}  // namespace uat
