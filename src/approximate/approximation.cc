#include "approximate/approximation.h"

#include "approximate/finish.h"
#include "approximate/report.h"

namespace uat {
namespace {

// Of max_seconds. The function gets the first share, and fitting stops at the second, which leaves
// room for the last check.
constexpr double kFunctionShare = 0.5;
constexpr double kFittingShare = 0.85;

}  // namespace

Approximation::Approximation(const Box& box, int64_t outputs, const Options& options,
                             ProgressCallback progress)
    : search_(box, outputs, ParseApproximationSettings(options), std::move(progress)),
      recorded_options_(options.Recorded()) {
  if (outputs > 0) search_.goal.RequireOutputs(outputs);
  search_.monitor.ShortenTime(kFittingShare);
}

void Approximation::RequireNotStarted(std::string_view what) const {
  if (started_) Fail(Fault::kInvalidArgument, what, " before the first ask");
}

void Approximation::Add(Matrix<const double> x, Matrix<const double> y, const double* jacobians) {
  RequireNotStarted("samples must be added");
  search_.samples.Add(search_.space.box(), x, y, jacobians);
}

void Approximation::SetStart(const Model& start) {
  RequireNotStarted("the start must be set");
  search_.SetStart(start);
}

void Approximation::ExpectRegions() {
  RequireNotStarted("regions must be set");
  search_.ExpectRegions();
}

void Approximation::Tell(Matrix<const double> y, const double* jacobians) {
  if (wants_labels() && y.rows > 0) {
    Fail(Fault::kInvalidArgument, "the pending points wait for labels, not values");
  }
  search_.samples.Tell(y, jacobians);
}

void Approximation::TellLabels(std::span<const int32_t> labels) {
  search_.given_labels.Tell(labels);
}

void Approximation::Ask() {
  if (!pending().empty()) return;
  if (!std::exchange(started_, true)) allowed_evaluations_ = search_.max_evaluations;
  search_.monitor.MoveToThisThread();
  CapEvaluationsByTime();
  try {
    WorkUntilPending();
  } catch (...) {
    work_.reset();
    throw;
  }
  asked_at_ = search_.monitor.Seconds();
}

void Approximation::WorkUntilPending() {
  while (pending().empty() && !findings_.stop_reason) {
    if (!work_) {
      work_.emplace(out_of_time_ ? FinishSearch(search_, StopReason::kTimeLimit, findings_)
                                 : RunSearch(search_, findings_));
    }
    try {
      if (search_.has_model()) search_.monitor.Check();
      work_->Resume();
    } catch (const Interrupted&) {
      work_.reset();
      const StopReason reason = search_.monitor.Acknowledge();
      out_of_time_ = reason == StopReason::kTimeLimit;
      if (!out_of_time_) findings_.stop_reason = reason;
    }
  }
}

// The quickest batch sets the time for a point, since a first call or a small batch may cost extra.
void Approximation::CapEvaluationsByTime() {
  const std::optional<double> max_seconds = search_.settings.allowance.max_seconds;
  const int64_t evaluations = search_.samples.evaluations();
  const int64_t timed = evaluations - std::exchange(timed_evaluations_, evaluations);
  if (timed == 0 || !max_seconds) return;
  const double seconds_for_point =
      (search_.monitor.Seconds() - asked_at_) / static_cast<double>(timed);
  if (seconds_for_point >= least_seconds_for_point_) return;
  least_seconds_for_point_ = seconds_for_point;
  const double affordable = std::max(kFunctionShare * *max_seconds / seconds_for_point,
                                     static_cast<double>(evaluations + 2));
  search_.short_of_time = affordable < static_cast<double>(allowed_evaluations_);
  search_.max_evaluations =
      search_.short_of_time ? static_cast<int64_t>(affordable) : allowed_evaluations_;
}

Result Approximation::Best() const {
  if (samples().outputs() == 0) {
    Fail(Fault::kInvalidArgument, "there is no model before the first values are told");
  }
  search_.goal.RequireOutputs(samples().outputs());
  const bool finished = findings_.stop_reason && findings_.stop_reason != StopReason::kCancelled;
  const Model best = search_.ForCaller(finished ? search_.Best() : BetterOfLeaderAndStart(search_));
  const ApproximationSummary summary = Summarize(search_, best, findings_);

  Result result{Model(best, {})};
  if (const std::optional<Model>& start = search_.start();
      start && start->outputs() == best.outputs()) {
    result.model.SetInputNames(start->input_names());
    result.model.SetOutputNames(start->output_names());
    result.model.SetNotes(start->notes());
  }
  result.model.SetReport(ApproximationReport(search_, summary, best, recorded_options_));
  if (summary.stop_reason == StopReason::kCancelled) {
    result.status = Result::kCancelled;
    result.message = "cancelled";
  } else if (summary.diagnosis) {
    result.status = Result::kToleranceNotMet;
    result.message = summary.diagnosis->text;
  }
  return result;
}

}  // namespace uat
