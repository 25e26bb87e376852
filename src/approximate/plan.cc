#include "approximate/plan.h"

#include <numeric>

#include "approximate/angles/repetition.h"
#include "approximate/any_form.h"
#include "approximate/borders/survey.h"
#include "approximate/check/check.h"
#include "approximate/diagnosis/diagnosis.h"
#include "approximate/few_samples.h"
#include "approximate/growth/growth.h"
#include "approximate/linear/fourier.h"
#include "approximate/linear/grid.h"
#include "approximate/linear/linear_solve.h"
#include "approximate/logarithms/logarithms.h"
#include "approximate/noise.h"
#include "approximate/pieces/strategy.h"
#include "base/vectors.h"

namespace uat {
namespace {

// Enough to show that a function is not affine, and at most a fifth of a small budget.
constexpr int64_t kFirstSamplesForUnknown = 8;
constexpr int64_t kBudgetOverFirstSamples = 5;
constexpr double kAffineCutoff = 1e-14;
// Under a cap of this many times an affine model's parameters, there may be room for nothing else.
constexpr int64_t kRoomForUnits = 10;

// Under max_seconds, this many points are evaluated first, to time the function.
constexpr int64_t kTimedSamples = 4;

// The first test of the Jacobians may take this part of the spare evaluations, and the one after a
// miss this part of the reserve. That one chooses among this many of the worst samples.
constexpr int64_t kSpareOverJacobianTest = 20;
constexpr int64_t kReserveOverJacobianTest = 2;
constexpr int64_t kWorstSamplesForJacobianTest = 16;

// Shares of growth's usual work. Noise and wrong Jacobians put the goal out of reach, so a network
// only has to come near. One input needs a tenth of the work of several, and less still once the
// grid has failed.
constexpr double kOutOfReachShare = 0.01;
constexpr double kOneInputShare = 0.1;
constexpr double kAfterGridShare = 0.03;

// Returns the noise ratio.
Resumable<double> TakeFirstSamples(Search& search) {
  // Samples from a run with the same seed must not come up again as fresh points.
  search.random = Random(search.random.Bits() + search.samples.size());
  if (search.settings.allowance.max_seconds) {
    std::vector<Point> points = search.space.Design(kTimedSamples, search.random);
    co_await search.Evaluate(std::move(points));
  }
  if (search.regional()) {
    co_await SurveyRegions(search);
  }
  const int64_t unknowns = search.space.dimensions() + 1;
  const int64_t affordable = std::max(unknowns + 1, search.Spare() / kBudgetOverFirstSamples);
  const int64_t count = std::min(kFirstSamplesForUnknown * unknowns, affordable);
  std::vector<Point> points = search.MissingDesign(count);
  std::vector<Point> triples;
  if (!AreFew(search.Spare() - std::ssize(points)))
    triples = NoiseTriples(search.space, search.random);
  points.insert(points.end(), triples.begin(), triples.end());
  co_await search.Evaluate(std::move(points));
  co_return NoiseRatio(search, triples);
}

// With few evaluations, the test waits until the goal has been missed.
Resumable<> TestJacobiansAtFirst(Search& search, Findings& findings) {
  if (!search.samples.has_jacobians()) co_return;
  if (AreFew(search.AffordableEquations()) && !search.slope_goal.any()) co_return;
  std::vector<int64_t> all(search.samples.size());
  std::iota(all.begin(), all.end(), 0);
  const int64_t limit = search.samples.evaluations() + search.Spare() / kSpareOverJacobianTest;
  findings.wrong_jacobian = co_await FindWrongJacobian(search, std::move(all), limit);
}

Resumable<> TestJacobiansAfterMiss(Search& search, Findings& findings) {
  if (!search.samples.has_jacobians() || findings.wrong_jacobian) co_return;
  const Misfit misfit = search.Measure(search.Best());
  if (misfit.worst_ratio <= 1) co_return;
  std::vector<int64_t> worst = LargestFirst(misfit.ratios, kWorstSamplesForJacobianTest);
  const int64_t limit = search.max_evaluations - search.Reserve() / kReserveOverJacobianTest;
  findings.wrong_jacobian = co_await FindWrongJacobian(search, std::move(worst), limit);
}

// For a model that meets the goal on all the samples so far. Returns whether it still does.
Resumable<bool> HoldsOnShortSteps(Search& search, const Misfit& misfit, Findings& findings) {
  const int64_t first = search.samples.size();
  findings.hidden_slope_errors = co_await FindHiddenSlopeErrors(search, misfit.ratios);
  if (search.samples.size() > first && search.Measure(search.Best(), first).worst_ratio > 1) {
    co_return false;
  }
  co_return !HiddenErrorBreaksSlopeGoal(findings);
}

// Why a search missed its goal, if its strategy ended for this reason.
StopReason ReasonForMiss(const Search& search, const Misfit& misfit, StopReason reason) {
  // A model that has no error beyond the goal may have been checked at too few points.
  const bool unchecked = misfit.worst_ratio <= 1 &&
                         (std::isinf(misfit.goal_ratio) || IsCheckInconclusive(search, misfit));
  const bool capped = search.settings.max_evaluations || search.short_of_time;
  if (unchecked && capped && reason != StopReason::kTimeLimit) return StopReason::kEvaluationLimit;
  return reason == StopReason::kToleranceMet ? StopReason::kStalled : reason;
}

// Then no affine model is right, however well it fits the values.
bool SlopeAlongFixedInputVaries(const Search& search) {
  if (!search.samples.has_jacobians()) return false;
  const Matrix<const double> slopes = search.samples.jacobians();
  for (int64_t column = 0; column < slopes.columns; ++column) {
    if (std::ranges::binary_search(search.space.free(), column % search.space.inputs())) continue;
    for (int64_t row = 1; row < slopes.rows; ++row) {
      if (slopes[row][column] != slopes[0][column]) return true;
    }
  }
  return false;
}

void TryAffine(Search& search) {
  const SampleStore& samples = search.samples;
  search.goal.RequireOutputs(samples.outputs());
  if (!search.HasBorders()) search.goal.RequireReachable(samples);
  const int64_t least = (samples.inputs() + 1) * samples.outputs();
  if (search.MaxParameters() < least) {
    Fail(Fault::kInvalidArgument, "option \"max_parameters\" is ", search.MaxParameters(),
         "; even a linear model of this function has ", least);
  }
  if (SlopeAlongFixedInputVaries(search) && search.MaxParameters() > kRoomForUnits * least) return;
  // A constant that fits the values may still have the wrong slopes along a fixed input.
  search.Offer(search.Best());
  const bool reads_fixed = std::ssize(search.NetworkInputs()) > search.space.dimensions();
  const bool determined = samples.size() > search.space.dimensions() + search.features.extra();
  if ((search.best_ratio() > 0 || reads_fixed) && determined) {
    search.Offer(SolveLinear(search, {}, kAffineCutoff), reads_fixed);
  }
}

void TryStart(Search& search) {
  if (search.start()->outputs() != search.samples.outputs()) {
    Fail(Fault::kInvalidArgument, "the start has ", search.start()->outputs(),
         " outputs, but the function has ", search.samples.outputs());
  }
  search.Offer(*search.start());
}

// Pieces are checked one by one, so a start that has them goes through their strategy.
bool LooksGoodEnough(const Search& search) {
  const double aim = search.start() ? kPass : kAim;
  return search.best_ratio() <= aim && search.Best().pieces() == nullptr && !search.HasBorders();
}

bool IsStartBetter(const Search& search, const Model& model) {
  return search.start() && search.start()->outputs() == search.samples.outputs() &&
         search.Measure(*search.start()).worst_ratio < search.Measure(model).worst_ratio &&
         Mislabelled(search, *search.start()).empty();
}

// A trained network can put its few units where a grid cannot, so it gets a try if the grid fails.
// The grid's end tells best why the search did.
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

// Borders get only a share of each cap, so they can run out of it while the rest succeeds.
StopReason LimitOfBorders(const Search& search) {
  const ApproximationSettings& settings = search.settings;
  if (settings.skips_invalid && settings.max_evaluations) return StopReason::kEvaluationLimit;
  return settings.allowance.max_seconds ? StopReason::kTimeLimit : StopReason::kEffortSpent;
}

Resumable<StopReason> NothingToVary() { co_return StopReason::kStalled; }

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

}  // namespace

// A grid would follow noise, and its solves need no spare samples.
Strategy ChooseStrategy(int64_t dimensions, int64_t equations, bool noisy) {
  if (dimensions == 0) return Strategy::kNone;
  if (dimensions == 1) return noisy ? Strategy::kGrowth : Strategy::kGrid;
  return AreFew(equations) ? Strategy::kFewSamples : Strategy::kGrowth;
}

Resumable<> RunSearch(Search& search, Findings& findings) {
  search.EndAside();
  search.features = {};
  findings.hidden_slope_errors.clear();
  findings.noise_ratio = co_await TakeFirstSamples(search);
  if (search.any_form() && !TakeLogarithmsOfStart(search)) {
    co_await ChooseLogarithms(search);
  }
  co_await MeasureNoiseForDifferences(search);
  co_await TestJacobiansAtFirst(search, findings);
  co_await ChooseHarmonics(search, findings.noise_ratio);
  TryAffine(search);
  if (search.start()) TryStart(search);
  std::optional<StopReason> reason;
  if (LooksGoodEnough(search)) {
    reason = co_await TryToFinish(search);
  }
  // The check may have come upon a region that the survey missed.
  const bool varies = search.space.dimensions() > 0;
  if (findings.wrong_jacobian && !reason && !search.HasBorders()) {
    reason = co_await FindNetwork(search, findings, kOutOfReachShare);
  } else if (JacobiansBreakSlopeGoal(findings)) {
    reason = StopReason::kStalled;
  } else if (search.any_form() && varies && search.shape().empty() &&
             (!reason || search.HasBorders())) {
    reason = co_await FindAnyForm(search, findings, FindNetwork);
  } else if (!reason) {
    reason = co_await FindNetwork(search, findings, 1);
  }
  co_await FinishSearch(search, *reason, findings);
}

Resumable<> FinishSearch(Search& search, StopReason reason, Findings& findings) {
  search.EndAside();
  const int64_t labelled = search.labels.size();
  if (reason == StopReason::kToleranceMet && search.space.dimensions() == 1 &&
      IsCheckInconclusive(search, search.Measure(search.Best()))) {
    reason = StopReason::kEvaluationLimit;
  }
  if (reason != StopReason::kToleranceMet) {
    co_await TestJacobiansAfterMiss(search, findings);
    findings.counterexample = co_await FindCounterexample(search);
    co_await Check(search, true);
  }
  // The check sought out the new model's worst points, so the start must face one too.
  if (IsStartBetter(search, search.Best())) {
    const Model found = search.Best();
    search.Offer(*search.start(), true);
    co_await Check(search, true);
    if (!IsStartBetter(search, found)) search.Offer(found, true);
  }
  const Model wrapped = search.angles.Wrapped(search.Best());
  co_await ProbeOtherPeriods(search, wrapped, findings);
  findings.mislabelled = std::ssize(Mislabelled(search, wrapped, labelled));
  const Misfit misfit = search.Measure(wrapped);
  bool met = misfit.goal_ratio <= 1 && !IsCheckInconclusive(search, misfit) &&
             !JacobiansBreakSlopeGoal(findings);
  if (met) {
    met = co_await HoldsOnShortSteps(search, misfit, findings);
  }
  if (!met) reason = ReasonForMiss(search, misfit, reason);
  if (misfit.worst_ratio > 1 && findings.noise_ratio <= 1 && !findings.wrong_jacobian &&
      search.space.box().Contains(search.samples.x().Row(misfit.worst_sample))) {
    findings.singularity =
        co_await FindSingularity(search, misfit.worst_sample, misfit.worst_output);
  }
  if (met && !MissedBorders(search, findings)) {
    findings.stop_reason = StopReason::kToleranceMet;
  } else {
    findings.stop_reason = reason == StopReason::kToleranceMet ? LimitOfBorders(search) : reason;
  }
}

Model BetterOfLeaderAndStart(const Search& search) {
  Model model = search.Leader();
  if (!IsStartBetter(search, model)) return model;
  model = *search.start();
  model.SetDomain(search.space.box());
  return model;
}

}  // namespace uat
