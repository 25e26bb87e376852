#include "approximate/plan.h"

#include "approximate/angles/repetition.h"
#include "approximate/any_form.h"
#include "approximate/borders/survey.h"
#include "approximate/check/check.h"
#include "approximate/few_samples.h"
#include "approximate/finish.h"
#include "approximate/linear/linear_solve.h"
#include "approximate/logarithms/logarithms.h"
#include "approximate/network_strategy.h"
#include "approximate/noise.h"
#include "approximate/pieces/strategy.h"
#include "base/indices.h"
#include "base/vectors.h"

namespace uat {
namespace {

// Enough to show that a function is not affine, and at most a fifth of a small budget.
constexpr int64_t kFirstSamplesForUnknown = 8;
constexpr int64_t kBudgetOverFirstSamples = 5;
// An affine solve leaves out only what is lost in rounding.
constexpr double kAffineCutoff = 1e-14;
// Under a cap of this many times an affine model's parameters, there may be room for nothing else.
constexpr int64_t kRoomForUnits = 10;

// Under max_seconds, this many points are evaluated first, to time the function.
constexpr int64_t kTimedSamples = 4;

// The first test of the Jacobians may take this part of the spare evaluations.
constexpr int64_t kSpareOverJacobianTest = 20;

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
  Append(points, triples);
  co_await search.Evaluate(std::move(points));
  co_return NoiseRatio(search, triples);
}

// With few evaluations, the test waits until the goal has been missed.
Resumable<> TestJacobiansAtFirst(Search& search, Findings& findings) {
  if (!search.samples.has_jacobians()) co_return;
  if (AreFew(search.AffordableEquations()) && !search.slope_goal.any()) co_return;
  std::vector<int64_t> all = Consecutive(search.samples.size());
  const int64_t limit = search.samples.evaluations() + search.Spare() / kSpareOverJacobianTest;
  findings.wrong_jacobian = co_await FindWrongJacobian(search, std::move(all), limit);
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

Resumable<StopReason> FindModel(Search& search, Findings& findings) {
  std::optional<StopReason> reason;
  if (LooksGoodEnough(search)) {
    reason = co_await TryToFinish(search);
  }
  const bool chooses_form =
      search.any_form() && search.space.dimensions() > 0 && search.shape().empty();
  // The check may have come upon a region that the survey missed.
  const bool needs_pieces = search.HasBorders();
  if (findings.wrong_jacobian && !reason && !needs_pieces) {
    reason = co_await FindNetwork(search, findings, kOutOfReachShare);
  } else if (JacobiansBreakSlopeGoal(findings)) {
    reason = StopReason::kStalled;
  } else if (chooses_form && (!reason || needs_pieces)) {
    reason = co_await FindAnyForm(search, findings);
  } else if (!reason) {
    reason = co_await FindNetwork(search, findings, 1);
  }
  co_return *reason;
}

}  // namespace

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
  const StopReason reason = co_await FindModel(search, findings);
  co_await FinishSearch(search, reason, findings);
}

}  // namespace uat
