#include "approximate/approximation.h"

#include "approximate/summary.h"
#include "base/vectors.h"

namespace uat {
namespace {

// Of max_seconds. The function gets the first share, and fitting stops at the second, which leaves
// room for the last check.
constexpr double kFunctionShare = 0.5;
constexpr double kFittingShare = 0.85;

// Of the network, or of the largest piece.
std::vector<Layer> LayersOf(const Model& model) {
  if (model.pieces() == nullptr) return model.inner_network()->architecture().layers();
  const PieceTree& tree = model.pieces()->tree();
  const auto size = [&](const PieceTree::Piece& piece) {
    return tree.bases[piece.basis].parameters.size();
  };
  std::vector<Layer> layers =
      tree.bases[std::ranges::max_element(tree.pieces, {}, size)->basis].architecture.layers();
  layers.push_back({layers.back().outputs, model.outputs(), {}});
  return layers;
}

void AddRegions(const Search& search, Json& report) {
  std::vector<int32_t> regions = search.labels.distinct();
  std::erase(regions, kOutside);
  const Box& box = search.space.box();
  std::vector<double> distances = Moved(box.upper, -1, box.lower);
  Multiply(distances, search.border_distance);
  report.Set("regions", regions);
  report.Set("label_evaluations",
             search.given_labels.evaluations() - std::ssize(search.given_labels.pending()));
  report.Set("border_distance", search.border_distance);
  report.Set("border_distance_by_input", distances);
}

Json Report(const ApproximationSummary& summary, const Model& model) {
  const std::vector<Layer> layers = LayersOf(model);
  std::vector<int64_t> hidden;
  for (size_t index = 0; index + 1 < layers.size(); ++index)
    hidden.push_back(layers[index].outputs);
  Json report = Json::Object{{"call", "approximate"},
                             {"stop_reason", Name(summary.stop_reason)},
                             {"warnings", summary.warnings},
                             {"max_error", summary.max_error},
                             {"max_error_by_output", summary.max_errors},
                             {"goal_ratio", summary.goal_ratio},
                             {"worst_point", summary.worst_point},
                             {"evaluations", summary.evaluations},
                             {"rows", summary.rows},
                             {"held_out_rows", summary.held_out_rows},
                             {"hidden", hidden},
                             {"activation", ToText(layers[0].activation)},
                             {"parameter_count", model.parameter_count()},
                             {"pieces", model.piece_count()},
                             {"float_error", summary.float_error}};
  if (model.shape() != nullptr) report.Set("shape", Describe(*model.shape()));
  if (summary.slopes) {
    report.Set("max_slope_error", summary.slopes->max_error);
    report.Set("max_slope_error_by_input", summary.slopes->max_errors);
    if (summary.slopes->noise) report.Set("slope_noise", *summary.slopes->noise);
  }
  if (summary.seams) {
    report.Set("seam_step", MaxNorm(summary.seams->value_steps));
    report.Set("seam_step_by_output", summary.seams->value_steps);
    report.Set("seam_slope_step", MaxNorm(summary.seams->slope_steps));
    report.Set("seam_slope_step_by_output", summary.seams->slope_steps);
  }
  if (summary.diagnosis) {
    report.Set("likely_cause", Name(summary.diagnosis->cause));
    report.Set("diagnosis", summary.diagnosis->text);
  }
  return report;
}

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
  SizeForTime();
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

// The quickest batch sets the price of a point, since a first call or a small batch may cost extra.
void Approximation::SizeForTime() {
  const std::optional<double> max_seconds = search_.settings.allowance.max_seconds;
  const int64_t evaluations = search_.samples.evaluations();
  const int64_t timed = evaluations - std::exchange(timed_evaluations_, evaluations);
  if (timed == 0 || !max_seconds) return;
  const double price = (search_.monitor.Seconds() - asked_at_) / static_cast<double>(timed);
  if (price >= least_price_) return;
  least_price_ = price;
  const double affordable =
      std::max(kFunctionShare * *max_seconds / price, static_cast<double>(evaluations + 2));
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
  Json report = Report(summary, best);
  if (search_.regional()) AddRegions(search_, report);
  report.Set("seconds", search_.monitor.Seconds());
  report.Set("seed", search_.settings.seed);
  report.Set("options", recorded_options_);
  report.Set("version", UAT_VERSION_TEXT);

  Result result{Model(best, {})};
  if (const std::optional<Model>& start = search_.start();
      start && start->outputs() == best.outputs()) {
    result.model.SetInputNames(start->input_names());
    result.model.SetOutputNames(start->output_names());
    result.model.SetNotes(start->notes());
  }
  result.model.SetReport(std::move(report));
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
