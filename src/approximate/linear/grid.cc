#include "approximate/linear/grid.h"

#include <algorithm>
#include <numbers>
#include <set>

#include "approximate/check/check.h"
#include "approximate/linear/linear_solve.h"

namespace uat {
namespace {

// The grid reaches past the interval, so that its ends are fitted as well as its middle.
constexpr double kReach = 1.2;
constexpr int64_t kFirstUnits = 6;
// Chebyshev points are sparsest in the middle, which needs about two for each unit. Under a tight
// max_evaluations the grid makes do with the second figure.
constexpr double kSamplesForUnit = 6;
constexpr double kLeastSamplesForUnit = 1.3;

// Units of slope λ/spacing leave a ripple of about exp(-π²/λ). The largest λ that hides it under
// the goal gives the fewest units and the smallest weights. Short waves amplify the ripple, so a
// smaller one is tried too (fast_sine).
constexpr double kRippleOverGoal = 1e-3;
constexpr double kRippleOverGoalForWaves = 1e-7;
constexpr double kLeastSharpness = 0.25;  // whose ripple is below rounding
constexpr double kMostSharpness = 0.9;
constexpr double kLeastCutoff = 2e-16;

// A smooth function gains at least kSmoothGain from each step of the even grid, once it is
// resolved. One that does not may have a local feature. Judging that with fewer units takes waves
// for local features (fast_sine), and judging later wastes units (kink, boundary_layer).
constexpr double kSmoothGain = 3;
constexpr int64_t kUnitsToJudge = 24;
// Each finer grid has a third of the spacing, and kHalo units to each side of a large error, which
// is about the reach of one coarser unit. The deepest level is near rounding.
constexpr double kRefinement = 3;
constexpr int64_t kHalo = 5;
constexpr int kDeepestLevel = 24;

// The search has stalled after this many steps that did not lower its least ratio by kLeastGain. At
// a kink each finer grid gains a factor of 3, and at a jump nothing.
constexpr double kLeastGain = 1.4;
constexpr int kMostStepsWithoutGain = 6;
// A function with a shape has no waves to resolve, so there even the first grids gain this much,
// unless the function contradicts the shape.
constexpr double kLeastGainWithShape = 1.1;

// For one entry of a solve's matrix, in multiply-adds.
constexpr double kWorkOfTanh = 400;

// The poles of softplus are twice as far from the real line as those of tanh, so it leaves the same
// ripple at twice the slope. This far from its bend it is a straight line, to the last place.
constexpr double kSoftplusOverTanh = 2;
constexpr double kStraightSoftplus = 38;
constexpr int64_t kStraightUnits = 2;

// Positive weights on these give any convex function that keeps the rule. They all bend one way, so
// two straight units supply the slope at the other end.
std::vector<Unit> AsConvexUnits(std::vector<Unit> units, const ShapeRule& rule) {
  for (Unit& unit : units)
    unit.slope *= rule.decreasing.empty() ? kSoftplusOverTanh : -kSoftplusOverTanh;
  units.push_back({-kStraightSoftplus, 1});
  units.push_back({kStraightSoftplus, -1});
  return units;
}

// A place on the grid of some level, in steps of its spacing.
using Place = std::pair<int, int64_t>;

class Grid {
 public:
  Grid(Search& search, double share) : search_(search), budget_(BudgetOfSolves(search, share)) {}

  Resumable<StopReason> Run() {
    while (true) {
      search_.monitor.Check();
      co_await search_.Fill(static_cast<int64_t>(kSamplesForUnit * static_cast<double>(count_)));
      if (!ShrinkToBudget()) co_return Limit(count_ + 1);
      if (budget_.left() < SolvingWork()) co_return StopReason::kEffortSpent;
      const Misfit misfit = BestSolve();
      if (misfit.worst_ratio <= kAim) {
        const std::optional<StopReason> reason = co_await TryToFinish(search_);
        if (reason) co_return *reason;
        continue;
      }
      const double gain = std::exchange(last_ratio_, misfit.worst_ratio) / misfit.worst_ratio;
      if (HasStalled(misfit.worst_ratio)) co_return StopReason::kStalled;

      const std::vector<double> places = LargeErrors(misfit);
      if (fine_.empty() && !HasLocalFeature(count_, UnitsNear(places), gain)) {
        count_ = static_cast<int64_t>(std::ceil(kGrowthOfSolves * static_cast<double>(count_)));
        continue;
      }
      const std::optional<StopReason> reason = co_await Refine(places);
      if (reason) co_return *reason;
    }
  }

 private:
  double Spacing(int level) const {
    return 2 * kReach / static_cast<double>(count_ - 1) / std::pow(kRefinement, level);
  }
  // Finer grids are off the even one by an irrational part, so that no sample lands on a round
  // number, where a pole is likely to be.
  double Position(int level, double steps) const {
    return (steps + std::numbers::egamma) * Spacing(level);
  }

  // Each fixed input with a slope needs a copy of every unit; see SolveLinear.
  int64_t Parameters(int64_t units) const {
    units = units * copies_ + straight_units_;
    return units * (search_.space.inputs() + 1) + (units + 1) * search_.samples.outputs();
  }
  bool Affordable(int64_t units) const {
    const int64_t equations = search_.DistinctSamples() * (search_.samples.has_jacobians() ? 2 : 1);
    return Parameters(units) <= search_.MaxParameters() &&
           kLeastSamplesForUnit * static_cast<double>(units + straight_units_ + 1) <=
               static_cast<double>(equations) &&
           (copies_ == 1 || units < search_.DistinctSamples());
  }
  StopReason Limit(int64_t units) const {
    return Parameters(units) > search_.MaxParameters() ? StopReason::kParameterLimit
                                                       : StopReason::kEvaluationLimit;
  }

  // False if the caps leave no even grid that is larger than the last one solved.
  bool ShrinkToBudget() {
    if (!fine_.empty() || Affordable(count_)) return true;
    while (count_ > solved_count_ && !Affordable(count_)) --count_;
    return count_ > std::max<int64_t>(solved_count_, 1);
  }

  // Until an even grid resolves the function, a step need not gain anything.
  bool HasStalled(double ratio) {
    const bool at_rounding = Resolution() * ratio < kRoundingOfSolves;
    const bool held_by_shape = !shape_.empty() && ratio * kLeastGainWithShape > least_ratio_;
    if (!fine_.empty() || at_rounding || held_by_shape) ++steps_without_gain_;
    if (ratio * kLeastGain < least_ratio_) steps_without_gain_ = 0;
    least_ratio_ = std::min(least_ratio_, ratio);
    return steps_without_gain_ >= kMostStepsWithoutGain;
  }

  // The tightest goal, beside the spread of its output.
  double Resolution() const { return search_.Resolution(search_.MakeCoordinates()); }

  double SolvingWork() const {
    const auto units = static_cast<double>(copies_ * (count_ + std::ssize(fine_)));
    const int64_t in_row = search_.samples.has_jacobians() ? 1 + copies_ : 1;
    const auto equations = static_cast<double>(search_.samples.size() * in_row);
    return equations * units * (kSolvingSlowness * units + kWorkOfTanh) + MeasuringWork(search_);
  }

  Misfit BestSolve() {
    Misfit misfit = Solve(kRippleOverGoal);
    if (misfit.worst_ratio <= kAim || !fine_.empty()) return misfit;
    Misfit other = Solve(kRippleOverGoalForWaves);
    return std::move(other.worst_ratio < misfit.worst_ratio ? other : misfit);
  }

  Misfit Solve(double ripple_over_goal) {
    double ripple = ripple_over_goal * Resolution();
    // The same ripple has a steeper slope on a finer grid.
    if (search_.slope_goal.any() && !fine_.empty()) {
      ripple *= Spacing(fine_.rbegin()->first) / Spacing(0);
    }
    const double sharpness = Sharpness(ripple);
    std::vector<Unit> units;
    for (int64_t index = 0; index < count_; ++index) {
      units.push_back({static_cast<double>(index) * Spacing(0) - kReach, sharpness / Spacing(0)});
    }
    for (const auto& [level, index] : fine_) {
      units.push_back({Position(level, static_cast<double>(index)), sharpness / Spacing(level)});
    }
    if (shape_.any_convex()) units = AsConvexUnits(std::move(units), shape_.rules().front());
    solved_count_ = count_;
    budget_.Spend(SolvingWork());
    search_.monitor.Advance(static_cast<double>(Parameters(std::ssize(units))) /
                            kSolvesForProgress / static_cast<double>(search_.MaxParameters()));
    return search_.Offer(SolveLinear(search_, units, std::max(ripple, kLeastCutoff)));
  }

  // In unit coordinates.
  std::vector<double> LargeErrors(const Misfit& misfit) const {
    std::vector<double> places;
    for (int64_t row = 0; row < search_.samples.size(); ++row) {
      if (misfit.ratios[row] < std::max(kAim, kLargeShareOfWorst * misfit.worst_ratio)) continue;
      places.push_back(search_.space.ToUnit(search_.samples.x().Row(row)).front());
    }
    return places;
  }

  int64_t UnitsNear(const std::vector<double>& places) const {
    std::set<int64_t> units;
    for (const double place : places) units.insert(std::llround(place / Spacing(0)));
    return std::ssize(units);
  }

  // Around each place, the units that complete the coarsest finer grid that has a gap there.
  std::set<Place> MissingUnits(const std::vector<double>& places) const {
    std::set<Place> missing;
    for (const double place : places) {
      for (int level = 1; level <= kDeepestLevel; ++level) {
        const int64_t nearest = std::llround(place / Spacing(level) - std::numbers::egamma);
        const auto has = [&](int64_t index) { return fine_.contains({level, index}); };
        if (has(nearest - kHalo / 2) && has(nearest) && has(nearest + kHalo / 2)) continue;
        for (int64_t index = nearest - kHalo; index <= nearest + kHalo; ++index) {
          if (!has(index)) missing.insert({level, index});
        }
        break;
      }
    }
    return missing;
  }

  // Four for each unit.
  std::vector<Point> SamplesAround(const std::set<Place>& units) const {
    std::vector<Point> points;
    for (const auto& [level, index] : units) {
      for (const double part : {-0.375, -0.125, 0.125, 0.375}) {
        const double unit = Position(level, static_cast<double>(index) + part);
        points.push_back(search_.space.FromUnit({&unit, 1}));
      }
    }
    return points;
  }

  // Adds finer units with their samples, or gives the reason why it cannot.
  Resumable<std::optional<StopReason>> Refine(const std::vector<double>& places) {
    std::set<Place> added = MissingUnits(places);
    if (added.empty()) co_return StopReason::kStalled;
    const int64_t units = count_ + std::ssize(fine_) + std::ssize(added);
    std::vector<Point> points = SamplesAround(added);
    if (Parameters(units) > search_.MaxParameters() || std::ssize(points) > search_.Spare() ||
        units >= search_.samples.size()) {
      co_return Limit(units);
    }
    fine_.merge(added);
    co_await search_.Evaluate(std::move(points));
    co_return std::nullopt;
  }

  Search& search_;
  WorkBudget budget_;
  int64_t copies_ = std::ssize(search_.NetworkInputs());
  Shape shape_ = search_.shape().OnInputs(search_.NetworkInputs());
  int64_t straight_units_ = shape_.any_convex() ? kStraightUnits : 0;
  int64_t count_ = kFirstUnits;  // on the even grid
  int64_t solved_count_ = 0;
  std::set<Place> fine_;
  double last_ratio_ = std::numeric_limits<double>::infinity();
  double least_ratio_ = std::numeric_limits<double>::infinity();
  int steps_without_gain_ = 0;
};

}  // namespace

bool GridSuitsShape(const Search& search) {
  const std::vector<int64_t> inputs = search.NetworkInputs();
  const Shape shape = search.shape().OnInputs(inputs);
  return shape.empty() ||
         (inputs.size() == 1 && (shape.rules().size() == 1 || !shape.any_convex()));
}

double Sharpness(double ripple) {
  return std::clamp(std::pow(std::numbers::pi, 2) / -std::log(ripple), kLeastSharpness,
                    kMostSharpness);
}

bool HasLocalFeature(int64_t units, int64_t bad_units, double gain) {
  return units >= kUnitsToJudge && gain < kSmoothGain &&
         static_cast<double>(bad_units) <= kLocalShareOfInterval * static_cast<double>(units);
}

Resumable<StopReason> RefineGrid(Search& search, double share) {
  Grid grid(search, share);
  const StopReason reason = co_await grid.Run();
  co_return reason;
}

}  // namespace uat
