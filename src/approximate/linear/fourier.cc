#include "approximate/linear/fourier.h"

#include <algorithm>
#include <queue>

#include "approximate/check/check.h"
#include "approximate/linear/linear_solve.h"

namespace uat {
namespace {

constexpr int64_t kFirstHarmonics = 2;
// How many of the widest gap fit into the shortest wave. With the first figure the samples show the
// error between them too. Under a tight max_evaluations the series makes do with the second.
constexpr double kGapsInWave = 3;
constexpr double kLeastGapsInWave = 2.1;
// Harmonics are all but orthogonal on such samples, so the solve need leave nothing out.
constexpr double kSeriesCutoff = 1e-14;

// From this part of its greatest length on, a series is given up if its large errors cover little
// of the period, and at its present rate of convergence it would need more than that length.
// Judging sooner hands smooth peaks to the grid, which leaves a seam, and judging later wastes time
// at a kink.
constexpr int64_t kMostOverJudged = 6;

// A gap is split at a random share of its width, from the first figure up by at most the second. A
// regular grid could hide a harmonic.
constexpr double kLeastShareOfSplit = 0.45;
constexpr double kRangeOfSplit = 0.1;

// A value with its slope counts for this many equations, and not two, since both are at one point.
constexpr double kEquationsWithSlope = 1.5;

class FourierSeries {
 public:
  FourierSeries(Search& search, double share)
      : search_(search), budget_(BudgetOfSolves(search, share)) {}

  Resumable<StopReason> Run() {
    for (int64_t wanted = kFirstHarmonics;;) {
      search_.monitor.Check();
      wanted = std::min(wanted, MostForParameters());
      if (wanted <= solved_) co_return StopReason::kParameterLimit;
      std::vector<Point> points = PointsInWidestGaps(wanted);
      co_await search_.Evaluate(std::move(points));
      const int64_t harmonics = std::min(wanted, HarmonicsFor(Gaps().top().first));
      if (harmonics <= solved_) co_return StopReason::kEvaluationLimit;
      if (budget_.left() < SolvingWork(harmonics)) co_return StopReason::kEffortSpent;
      const Misfit misfit = Solve(harmonics);
      if (misfit.worst_ratio <= kAim) {
        const std::optional<StopReason> reason = co_await TryToFinish(search_);
        if (reason) co_return *reason;
        continue;
      }
      if (ShouldGiveUp(harmonics, misfit)) co_return StopReason::kStalled;
      solved_ = harmonics;
      last_ratio_ = misfit.worst_ratio;
      wanted = static_cast<int64_t>(std::ceil(kGrowthOfSolves * static_cast<double>(harmonics)));
    }
  }

 private:
  // In unit coordinates, where the period is 2.
  using Gap = std::pair<double, double>;  // its width, and its lower end

  double UnitOf(int64_t sample) const {
    return search_.space.ToUnit(search_.samples.x().Row(sample)).front();
  }

  std::priority_queue<Gap> Gaps() const {
    std::vector<double> places = {-1, 1};
    for (int64_t sample = 0; sample < search_.samples.size(); ++sample) {
      places.push_back(UnitOf(sample));
    }
    std::ranges::sort(places);
    std::priority_queue<Gap> gaps;
    for (size_t index = 1; index < places.size(); ++index) {
      gaps.emplace(places[index] - places[index - 1], places[index - 1]);
    }
    return gaps;
  }

  std::vector<Point> PointsInWidestGaps(int64_t harmonics) {
    const double widest = 2 * EquationsInRow() / (kGapsInWave * static_cast<double>(harmonics));
    std::vector<Point> points;
    for (auto gaps = Gaps(); gaps.top().first > widest && std::ssize(points) < search_.Spare();) {
      const auto [width, lower] = gaps.top();
      const double part = width * (kLeastShareOfSplit + kRangeOfSplit * search_.random.Uniform());
      const double unit = lower + part;
      points.push_back(search_.space.FromUnit({&unit, 1}));
      gaps.pop();
      gaps.emplace(part, lower);
      gaps.emplace(width - part, unit);
    }
    return points;
  }

  double EquationsInRow() const {
    return search_.samples.has_jacobians() ? kEquationsWithSlope : 1;
  }

  int64_t HarmonicsFor(double gap) const {
    const int64_t equations = search_.samples.size() * (search_.samples.has_jacobians() ? 2 : 1);
    return std::min((equations - 1) / 2,
                    static_cast<int64_t>(2 * EquationsInRow() / (kLeastGapsInWave * gap)));
  }

  int64_t MostForParameters() const {
    const int64_t for_output = search_.MaxParameters() / search_.samples.outputs();
    return std::min(kMaxHarmonics, (for_output - search_.space.inputs()) / 2);
  }

  double SolvingWork(int64_t harmonics) const {
    const auto terms = static_cast<double>(2 * harmonics + 1);
    const double equations = EquationsInRow() * static_cast<double>(search_.samples.size());
    return kSolvingSlowness * equations * terms * terms + MeasuringWork(search_);
  }

  Misfit Solve(int64_t harmonics) {
    budget_.Spend(SolvingWork(harmonics));
    search_.monitor.Advance(static_cast<double>(harmonics) / kSolvesForProgress / kMaxHarmonics);
    search_.features = search_.features.WithHarmonics(harmonics);
    return search_.Offer(SolveLinear(search_, {}, kSeriesCutoff));
  }

  // The samples crowd where a check has been, so this counts parts of the period and not samples.
  bool ErrorsAreLocal(int64_t harmonics, const Misfit& misfit) const {
    std::vector<bool> bad(2 * harmonics + 1);
    for (int64_t sample = 0; sample < search_.samples.size(); ++sample) {
      if (misfit.ratios[sample] < kLargeShareOfWorst * misfit.worst_ratio) continue;
      bad[std::llround((UnitOf(sample) + 1) * static_cast<double>(harmonics))] = true;
    }
    return static_cast<double>(std::ranges::count(bad, true)) <=
           kLocalShareOfInterval * static_cast<double>(bad.size());
  }

  bool ShouldGiveUp(int64_t harmonics, const Misfit& misfit) const {
    const double rate =
        std::log(last_ratio_ / misfit.worst_ratio) / static_cast<double>(harmonics - solved_);
    const double resolution = search_.Resolution(search_.MakeCoordinates());
    if (rate <= 0 && resolution * misfit.worst_ratio < kRoundingOfSolves) return true;
    const double gap = 2 / static_cast<double>(search_.samples.size() + search_.Spare());
    const int64_t most = std::min(MostForParameters(),
                                  static_cast<int64_t>(2 * EquationsInRow() / (kGapsInWave * gap)));
    return harmonics * kMostOverJudged >= most && ErrorsAreLocal(harmonics, misfit) &&
           rate * static_cast<double>(most - harmonics) < std::log(misfit.worst_ratio / kAim);
  }

  Search& search_;
  WorkBudget budget_;
  int64_t solved_ = 0;  // the harmonics of the last series that missed
  double last_ratio_ = std::numeric_limits<double>::infinity();
};

}  // namespace

Resumable<StopReason> SolveFourierSeries(Search& search, double share) {
  FourierSeries series(search, share);
  const StopReason reason = co_await series.Run();
  co_return reason;
}

}  // namespace uat
