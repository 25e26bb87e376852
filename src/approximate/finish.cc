#include "approximate/finish.h"

#include "approximate/angles/repetition.h"
#include "approximate/borders/survey.h"
#include "approximate/check/check.h"
#include "base/vectors.h"

namespace uat {
namespace {

// After a miss, the test of the Jacobians leaves this part of the reserve to the last check. It
// chooses among this many of the worst samples.
constexpr int64_t kReserveOverJacobianTest = 2;
constexpr int64_t kWorstSamplesForJacobianTest = 16;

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

bool IsStartBetter(const Search& search, const Model& model) {
  return search.start() && search.start()->outputs() == search.samples.outputs() &&
         search.Measure(*search.start()).worst_ratio < search.Measure(model).worst_ratio &&
         Mislabelled(search, *search.start()).empty();
}

// Borders get only a share of each cap, so they can run out of it while the rest succeeds.
StopReason LimitOfBorders(const Search& search) {
  const ApproximationSettings& settings = search.settings;
  if (settings.skips_invalid && settings.max_evaluations) return StopReason::kEvaluationLimit;
  return settings.allowance.max_seconds ? StopReason::kTimeLimit : StopReason::kEffortSpent;
}

}  // namespace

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
