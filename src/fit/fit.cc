#include "fit/fit.h"

#include <numeric>

#include "base/indices.h"
#include "base/vectors.h"
#include "fit/cross_validation.h"
#include "fit/encoding/input_kinds.h"
#include "fit/shape/shaped_fit.h"
#include "fit/spread/spread_fit.h"
#include "fit/spread/unseen_error.h"
#include "fit/support/support_fit.h"
#include "fit/warnings.h"
#include "io/model_file.h"
#include "network/shape.h"

namespace uat {
namespace {

std::string WithoutReport(Model model) {
  model.SetReport({});
  return Serialize(model);
}

void RequireSameProblem(const Data& data, const Model* start, const Options& options,
                        const Team& team) {
  if (team.alone()) return;
  // Each rank solves the same system by itself, and they must not drift apart.
  team.RequireSame("the library and its kernels (which UAT_SIMD can choose)",
                   Join(UAT_VERSION_TEXT, Name(simd_target), DescribeBlas()));
  team.RequireSame("the options", options.Recorded().Dump());
  team.RequireSame("the columns or the kinds of array",
                   Join(data.training.inputs.columns(), " ", data.training.targets.columns(), " ",
                        int{data.training.jacobians.given()}, int{data.validation.inputs.given()},
                        int{data.training.groups.given()}));
  Json::Array labels;
  for (const auto& [input, texts] : data.labels) labels.emplace_back(Json::Array{input, texts});
  team.RequireSame("the categories or their labels", Json(std::move(labels)).Dump());
  team.RequireSame("the contents of the start model",
                   start != nullptr ? WithoutReport(*start) : "");
}

std::vector<double> Known(std::vector<double> errors) {
  std::erase_if(errors, [](double error) { return std::isnan(error); });
  return errors;
}

void AddErrors(std::string_view prefix, const ErrorSummary& errors, Json& report) {
  const std::vector<double> known = Known(errors.rmse);
  double overall = 0;
  for (const double rmse : known) {
    overall = std::hypot(overall, rmse / std::sqrt(static_cast<double>(known.size())));
  }
  report.Set(Join(prefix, "_rows"), errors.rows);
  report.Set(Join(prefix, "_rmse"), overall);
  report.Set(Join(prefix, "_max_error"), MaxNorm(Known(errors.largest)));
  report.Set(Join(prefix, "_rmse_by_output"), errors.rmse);
  report.Set(Join(prefix, "_max_error_by_output"), errors.largest);
}

// The model's, or that of the first of its groups that has one. Null if there is none.
const Network* FirstNetwork(const Model& model) {
  if (model.output_groups() == nullptr) return model.inner_network();
  for (const OutputGroups::Group& group : model.output_groups()->all()) {
    if (const Network* network = std::get_if<Network>(&group.function)) return network;
  }
  return nullptr;
}

void AddRun(const Network& network, const FitSummary& summary, Json& report) {
  const std::vector<int64_t> widths = network.architecture().Widths();
  report.Set("optimizer", Name(summary.optimizer));
  report.Set("hidden", std::vector(widths.begin() + 1, widths.end() - 1));
  report.Set("activation", ToText(network.architecture()[0].activation));
  report.Set("members", summary.members);
  report.Set("penalty", summary.penalty);
  report.Set("weight_decay", summary.weight_decay);
  report.Set("iterations", summary.iterations);
  report.Set("history_iterations", summary.history_iterations);
  report.Set("history_loss", summary.history_losses);
}

void AddForm(const Model& model, Json& report) {
  Json::Array groups;
  if (model.output_groups() == nullptr) {
    groups.emplace_back(Consecutive(model.outputs()));
  } else {
    for (const OutputGroups::Group& group : model.output_groups()->all()) {
      groups.emplace_back(group.outputs);
    }
  }
  report.Set("output_groups", std::move(groups));
  report.Set("pieces", model.piece_count());
}

// In line, its temporaries would take stack throughout the fit.
[[gnu::noinline]] Json Report(const TableFit& fit, const Options& options) {
  const FitSummary& summary = fit.summary;
  Json report = Json::Object{{"call", "fit"},
                             {"stop_reason", Name(summary.stop_reason)},
                             {"warnings", summary.warnings},
                             {"parameter_count", fit.model.parameter_count()},
                             {"unused_inputs", summary.unused_inputs},
                             {"loss", Name(summary.loss)},
                             {"seed", options.Get("seed")},
                             {"options", options.Recorded()},
                             {"rows", summary.training.rows}};
  if (const Network* network = FirstNetwork(fit.model)) AddRun(*network, summary, report);
  if (const Shape* shape = fit.model.shape()) report.Set("shape", Describe(*shape));
  AddErrors("training", summary.training, report);
  if (summary.held_out) {
    report.Set("held_out_method",
               summary.held_out_are_validation_rows ? "validation_rows" : "cross_validation");
    AddErrors("held_out", *summary.held_out, report);
  }
  if (summary.between_levels) {
    report.Set("between_levels_rmse_by_output", summary.between_levels->rmse);
  }
  if (summary.jacobian_weight) report.Set("jacobian_weight", *summary.jacobian_weight);
  if (summary.cross_validation) {
    const std::vector<double>& means = summary.cross_validation->mean_absolute;
    report.Set("folds", options.Get("folds"));
    AddErrors("cross_validation", *summary.cross_validation, report);
    report.Set("cross_validation_mae",
               std::reduce(means.begin(), means.end()) / static_cast<double>(means.size()));
    report.Set("cross_validation_mae_by_output", means);
  }
  report.Set("float_error", summary.float_error);
  report.Set("version", UAT_VERSION_TEXT);
  return report;
}

}  // namespace

Result Fit(const Data& data, const Model* start, const Options& options, const Team& team,
           ProgressCallback progress) {
  Monitor monitor(team, ParseAllowance(options), std::move(progress));
  RequireSameProblem(data, start, options, team);
  const FitSettings settings = ParseFitSettings(options);
  const Data checked = WithShape(CheckedData(data, start, settings), start, settings);
  TableFit fit = settings.folds ? FitAndCrossValidate(checked, start, settings, monitor)
                                : FitInShape(checked, start, settings, monitor);

  if (std::optional<Spread> spread =
          FitSpread(checked, fit, settings, monitor, &fit.summary.warnings)) {
    fit.model.SetSpread(std::move(*spread));
  }
  if (start == nullptr && !settings.optimizer.named) {
    fit.model.SetSupport(FitSupport(checked.training, fit, monitor));
    Append(fit.summary.warnings, UnseenErrorWarnings(fit.model, fit.summary));
  }
  Append(fit.summary.warnings,
         FloatWarnings(fit.summary.float_error, fit.summary.training.largest_target));

  Json report = Report(fit, options);
  if (settings.any_form) AddForm(fit.model, report);
  report.Set("seconds", team.Total(team.rank() == 0 ? monitor.Seconds() : 0));
  Result result{std::move(fit.model)};
  if (const int64_t rank = monitor.cancelling_rank(); rank >= 0) {
    result.status = Result::kCancelled;
    result.message = team.alone() ? "cancelled" : Join("cancelled on rank ", rank);
    if (!team.alone()) report.Set("cancelling_rank", rank);
  }
  result.model.SetReport(std::move(report));
  return result;
}

}  // namespace uat
