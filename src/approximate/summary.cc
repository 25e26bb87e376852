#include "approximate/summary.h"

#include <set>

#include "approximate/borders/near_border.h"
#include "approximate/check/check.h"
#include "base/vectors.h"
#include "fit/errors.h"
#include "fit/warnings.h"

namespace uat {
namespace {

// Rounding a point to float can carry it across a border, or into an angle's next period. That is
// no error of the arithmetic.
double FloatErrorWhereGoalHolds(const Search& search, const Model& model) {
  constexpr int64_t kMostRows = 100'000;
  const Matrix<const double> x = search.samples.x();
  std::vector<double> kept;
  for (int64_t row = 0; row < x.rows; row += CeilDivide(x.rows, kMostRows)) {
    const std::vector<float> in_float(x[row], x[row + 1]);
    const Point rounded(in_float.begin(), in_float.end());
    const int32_t label = LabelAt(model, x.Row(row));
    if (label >= 0 && label == LabelAt(model, rounded) &&
        search.angles.InOnePeriod(x.Row(row), rounded)) {
      Append(kept, x.Row(row));
    }
  }
  return FloatError(model, {kept.data(), std::ssize(kept) / x.columns, x.columns});
}

SlopeSummary SummarizeSlopes(const SlopeGoal& goal, const Misfit& misfit) {
  SlopeSummary summary{0, misfit.max_slope_errors, std::nullopt};
  for (const int64_t input : goal.inputs()) {
    const double error = misfit.max_slope_errors[input];
    summary.max_error = std::isnan(error) ? std::numeric_limits<double>::infinity()
                                          : std::max(summary.max_error, error);
  }
  if (goal.by_differences()) summary.noise = misfit.max_slope_noise;
  return summary;
}

std::vector<std::string> ApproximationWarnings(const Search& search, StopReason stop_reason) {
  if (stop_reason == StopReason::kCancelled) {
    return {"The search ended before its check, so the true error may be much larger."};
  }
  const int64_t checked = std::ssize(CheckedSamples(search));
  if (search.space.dimensions() == 0 || checked >= kFewestToCheck) return {};
  return {Join("Only ", checked,
               " points checked the model, so the true error may be several times larger.")};
}

// With this many labels, a region of a thousandth of the box is likely to have been seen.
void WarnOfFewLabels(const Search& search, std::vector<std::string>& warnings) {
  constexpr int64_t kFewestLabels = 4000;
  if (!search.regional() || search.space.dimensions() == 0 || search.labels.size() >= kFewestLabels)
    return;
  warnings.push_back(
      Join("Only ", search.labels.size(),
           " points were tried, so a small region or a hole in the domain may have been missed."));
}

// A region is thin if, for example, it is only a face of the box, as the last step of floor(x) is.
void WarnOfThinRegions(const Search& search, const Model& model,
                       std::vector<std::string>& warnings) {
  std::set<int32_t> thin(search.labels.distinct().begin(), search.labels.distinct().end());
  thin.erase(kOutside);
  for (int64_t sample = 0; sample < search.samples.size() && !thin.empty(); ++sample) {
    const int32_t label = search.LabelOfSample(sample);
    if (thin.contains(label) && search.Counts(model, sample)) thin.erase(label);
  }
  if (thin.empty()) return;
  const std::string others = thin.size() > 1 ? Join(", like ", thin.size() - 1, " more,") : "";
  warnings.push_back(Join(
      "Region ", *thin.begin(), others,
      " was seen only within the border distance of another, so the goal holds nowhere in it."));
}

void WarnOfSlopes(const Search& search, const Findings& findings,
                  std::vector<std::string>& warnings) {
  if (findings.wrong_jacobian) {
    warnings.push_back(Join("The model meets its goal, but ",
                            WrongJacobianText(search, *findings.wrong_jacobian), "."));
  }
  if (const std::optional<LengthenedStep> lengthened = StepLengthenedByNoise(search)) {
    warnings.push_back(Join("The function has noise or fine structure of about ",
                            Rounded(lengthened->noise),
                            ", so slopes were measured over steps of up to ",
                            Rounded(lengthened->step), " along input ", lengthened->input,
                            ". On shorter steps the error in a slope may be larger."));
  }
}

}  // namespace

ApproximationSummary Summarize(const Search& search, const Model& best, const Findings& findings) {
  const SampleStore& samples = search.samples;
  Misfit misfit = search.Measure(best);
  for (const HiddenSlopeError& hidden : findings.hidden_slope_errors) misfit.Add(hidden.slope, 0);
  const bool measured = misfit.worst_sample >= 0;
  constexpr double kUnknown = std::numeric_limits<double>::infinity();
  ApproximationSummary summary{.stop_reason = findings.stop_reason.value_or(StopReason::kCancelled),
                               .max_error = measured ? MaxNorm(misfit.max_errors) : kUnknown,
                               .goal_ratio = measured ? misfit.goal_ratio : kUnknown,
                               .max_errors = misfit.max_errors,
                               .worst_point = {},
                               .evaluations = samples.evaluations() - std::ssize(samples.pending()),
                               .rows = samples.size(),
                               .held_out_rows = samples.size() - search.first_unseen,
                               .float_error = FloatErrorWhereGoalHolds(search, best)};
  if (measured) Append(summary.worst_point, samples.x().Row(misfit.worst_sample));
  if (summary.stop_reason == StopReason::kEvaluationLimit && search.short_of_time) {
    summary.stop_reason = StopReason::kTimeLimit;
  }
  if (const std::vector<int64_t> wraps = search.angles.WrapSeams(best);
      best.pieces() != nullptr || !wraps.empty()) {
    summary.seams = MeasureSeams(search.angles.Unwrapped(best), search, wraps);
  }
  if (search.slope_goal.any()) summary.slopes = SummarizeSlopes(search.slope_goal, misfit);
  const bool inconclusive =
      summary.stop_reason != StopReason::kCancelled && IsCheckInconclusive(search, misfit);
  if ((measured && misfit.goal_ratio > 1) || inconclusive || MissedBorders(search, findings) ||
      JacobiansBreakSlopeGoal(findings)) {
    summary.diagnosis = Diagnose(search, misfit, findings, summary.stop_reason);
  }
  summary.warnings = ApproximationWarnings(search, summary.stop_reason);
  if (summary.stop_reason != StopReason::kCancelled) {
    WarnOfFewLabels(search, summary.warnings);
    WarnOfThinRegions(search, best, summary.warnings);
    if (!summary.diagnosis) WarnOfSlopes(search, findings, summary.warnings);
  }
  const std::span<const double> values(samples.y().data, samples.size() * samples.outputs());
  Append(summary.warnings, FloatWarnings(summary.float_error, MaxNorm(values)));
  return summary;
}

}  // namespace uat
