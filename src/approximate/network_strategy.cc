#include "approximate/network_strategy.h"

#include "approximate/check/check.h"
#include "approximate/few_samples.h"
#include "approximate/growth/growth.h"
#include "approximate/linear/fourier.h"
#include "approximate/linear/grid.h"

namespace uat {
namespace {

// Shares of growth's usual work. One input needs a tenth of the work of several, and less still
// once the grid has failed.
constexpr double kOneInputShare = 0.1;
constexpr double kAfterGridShare = 0.03;

// A trained network can put its few units where a grid cannot, so it gets a try if the grid fails.
// If both fail, the grid's reason says more about the function.
Resumable<StopReason> RefineGridThenGrow(Search& search, double share) {
  const StopReason reason = co_await RefineGrid(search, share);
  if (reason == StopReason::kToleranceMet || search.best_ratio() <= kPass) co_return reason;
  const StopReason second = co_await GrowNetwork(search, share * kAfterGridShare);
  co_return second == StopReason::kToleranceMet ? second : reason;
}

// The series has no seam, but the grid can follow a kink, and fit slopes along fixed inputs.
Resumable<StopReason> SolveSeriesOrGrid(Search& search, double share) {
  const Features chosen = search.features;
  std::optional<StopReason> reason;
  if (chosen.has_harmonics() && search.NetworkInputs().size() == 1) {
    reason = co_await SolveFourierSeries(search, share);
  }
  if (!reason || (reason != StopReason::kToleranceMet && search.best_ratio() > kAim)) {
    search.features = {};
    reason = co_await RefineGridThenGrow(search, share);
  }
  search.features = chosen;
  co_return *reason;
}

Resumable<StopReason> NothingToVary() { co_return StopReason::kStalled; }

}  // namespace

// A grid would follow noise, and its solves need no spare samples.
Strategy ChooseStrategy(int64_t dimensions, int64_t equations, bool noisy) {
  if (dimensions == 0) return Strategy::kNone;
  if (dimensions == 1) return noisy ? Strategy::kGrowth : Strategy::kGrid;
  return AreFew(equations) ? Strategy::kFewSamples : Strategy::kGrowth;
}

Resumable<StopReason> FindNetwork(Search& search, const Findings& findings, double share) {
  const int64_t dimensions = search.space.dimensions();
  const bool noisy = findings.noise_ratio > 1;
  switch (ChooseStrategy(dimensions, search.AffordableEquations(), noisy)) {
    case Strategy::kGrid:
      return GridSuitsShape(search) ? SolveSeriesOrGrid(search, share)
                                    : GrowNetwork(search, share * kOneInputShare);
    case Strategy::kFewSamples:
      return FitFewSamples(search);
    case Strategy::kGrowth:
      return GrowNetwork(
          search, share * (noisy ? kOutOfReachShare : 1) * (dimensions == 1 ? kOneInputShare : 1));
    case Strategy::kNone:
      break;
  }
  return NothingToVary();
}

}  // namespace uat
