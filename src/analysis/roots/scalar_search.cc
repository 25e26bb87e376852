#include "analysis/roots/scalar_search.h"

#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

namespace uat {
namespace {

// The most Newton steps without a bracket. A start that needs more is better served by the scan.
constexpr int kMostUnbracketedSteps = 16;

// The search beside a gap in the domain may find another gap, and so on. It stops at this depth.
constexpr int kMostNestedGaps = 4;

// Halving stops at this share of a short step, as doubles around zero would go on for 1,000 more.
constexpr double kFinestShare = 0x1p-64;

// A Newton step under this many short steps that does not halve the residual has met noise.
constexpr double kShortStepsInNoise = 4096;

struct ScalarPoint {
  double x;
  double residual;  // NaN where the model has no value
  double slope;

  bool has_value() const { return !std::isnan(residual); }
  double NewtonStep() const { return -residual / slope; }
  bool FallsTowards(const ScalarPoint& other) const { return NewtonStep() * (other.x - x) > 0; }
};

bool ChangesSign(const ScalarPoint& left, const ScalarPoint& right) {
  return (left.residual < 0 && right.residual >= 0) || (left.residual >= 0 && right.residual < 0);
}

class ScalarSearch {
 public:
  ScalarSearch(Equations& equations, Iterate& room)
      : equations_(equations), unknown_(equations.unknown(0)), room_(room) {}

  void Run() {
    const ScalarPoint start = At(unknown_.start());
    FollowTangents(start);
    equations_.Settle();
    Scan(start);
    equations_.Settle();
  }

 private:
  bool solved() const { return equations_.solved(); }

  ScalarPoint At(double x) {
    room_.x[0] = x;
    equations_.Evaluate(room_);
    constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();
    return {x, room_.has_value ? equations_.Residual(room_, 0) : kNoValue, room_.slopes[0]};
  }

  // Nothing if the two are as close as they can be.
  std::optional<ScalarPoint> Halfway(const ScalarPoint& left, const ScalarPoint& right) {
    const double x = unknown_.Between(left.x, right.x, 0.5);
    const double finest = kFinestShare * unknown_.ShortStep(x) * unknown_.Rate(x);
    if (x == left.x || x == right.x || std::abs(right.x - left.x) < finest) return std::nullopt;
    return At(x);
  }

  void FollowTangents(ScalarPoint point) {
    for (int step = 0; step < kMostUnbracketedSteps && !solved(); ++step) {
      if (!std::isfinite(point.NewtonStep())) return;
      const double x = unknown_.Moved(point.x, point.NewtonStep());
      if (x == point.x) return;
      const ScalarPoint next = At(x);
      if (ChangesSign(point, next)) return Narrow(point, next, 0);
      if (!(std::abs(next.residual) < std::abs(point.residual))) return;
      point = next;
    }
  }

  // Closes in on a change of sign.
  void Narrow(ScalarPoint best, ScalarPoint other, int gaps) {
    double last_step = std::numeric_limits<double>::infinity();
    double longest_step = last_step;  // half of the one before the last, which assures progress
    bool tested_noise = false;
    while (!solved()) {
      if (std::abs(other.residual) < std::abs(best.residual)) std::swap(best, other);
      const double step = best.NewtonStep();
      const double x = std::abs(step) < longest_step ? unknown_.Moved(best.x, step) : best.x;
      const bool inside = std::min(best.x, other.x) < x && x < std::max(best.x, other.x);
      const std::optional<ScalarPoint> next = inside ? At(x) : Halfway(best, other);
      if (!next) return equations_.SettleAtJump(best.x, other.x);
      if (!next->has_value()) {
        ApproachEdge(best, *next, gaps + 1);
        return ApproachEdge(other, *next, gaps + 1);
      }
      const bool stalled = std::abs(next->residual) > std::abs(best.residual) / 2 &&
                           std::abs(step) < kShortStepsInNoise * unknown_.ShortStep(best.x);
      if (stalled && !std::exchange(tested_noise, true)) equations_.Settle();
      longest_step = last_step / 2;
      last_step = inside ? std::abs(step) : std::abs(other.x - best.x) / unknown_.Rate(best.x) / 2;
      (ChangesSign(best, *next) ? other : best) = *next;
    }
  }

  // Moves from a point with a value towards one without, and looks for a root on the way.
  void ApproachEdge(ScalarPoint inside, ScalarPoint outside, int gaps) {
    while (!solved() && gaps <= kMostNestedGaps) {
      const std::optional<ScalarPoint> middle = Halfway(inside, outside);
      if (!middle) return;
      if (ChangesSign(inside, *middle)) Narrow(inside, *middle, gaps);
      (middle->has_value() ? inside : outside) = *middle;
    }
  }

  // Moves to the bottom of a dip in the residual's size, which may hold two roots.
  void DescendDip(ScalarPoint left, ScalarPoint right) {
    while (!solved()) {
      const std::optional<ScalarPoint> middle = Halfway(left, right);
      if (!middle) return;
      if (!middle->has_value() || ChangesSign(left, *middle)) {
        SearchCell(left, *middle);
        return SearchCell(right, *middle);
      }
      (middle->FallsTowards(right) ? left : right) = *middle;
    }
  }

  void SearchCell(const ScalarPoint& near, const ScalarPoint& far) {
    if (ChangesSign(near, far)) {
      Narrow(near, far, 0);
    } else if (near.has_value() != far.has_value()) {
      ApproachEdge(near.has_value() ? near : far, near.has_value() ? far : near, 0);
    } else if (near.FallsTowards(far) && far.FallsTowards(near)) {
      DescendDip(near, far);
    }
  }

  void Scan(const ScalarPoint& start) {
    std::array<ScalarPoint, 2> fronts = {start, start};
    for (int stop = 1; stop <= Unknown::kStops && !solved(); ++stop) {
      for (int side = 0; side < 2 && !solved(); ++side) {
        const double x = unknown_.Stop(stop, side == 0 ? 1 : -1);
        if (x == fronts[side].x) continue;
        const ScalarPoint next = At(x);
        SearchCell(std::exchange(fronts[side], next), next);
      }
    }
  }

  Equations& equations_;
  const Unknown& unknown_;
  Iterate& room_;
};

}  // namespace

void SearchOneUnknown(Equations& equations, Iterate& room) { ScalarSearch(equations, room).Run(); }

}  // namespace uat
