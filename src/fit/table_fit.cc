#include "fit/table_fit.h"

#include <algorithm>

#include "base/vectors.h"
#include "fit/coordinates.h"
#include "fit/domain.h"
#include "fit/encoding/encoded_data.h"
#include "fit/encoding/input_kinds.h"
#include "fit/polished_errors.h"
#include "fit/search/search_steps.h"
#include "fit/search/table_search.h"
#include "fit/standardize.h"
#include "fit/warnings.h"
#include "network/fold.h"

namespace uat {
namespace {

// The data say nothing of a constant input, unless by its slopes, so the network should not depend
// on it.
std::vector<int64_t> VaryingColumns(const Samples& samples) {
  const Observations& data = samples.observations();
  const Box box = Extent(samples, data.inputs);
  std::vector<int64_t> columns = samples.columns();
  std::erase_if(columns, [&](int64_t column) {
    const bool has_slopes = data.IsSmooth(column) && data.jacobians.given();
    return box.lower[column] == box.upper[column] && !has_slopes;
  });
  return columns.empty() ? samples.columns() : columns;
}

// The shift of a constant target already gives its value, so the last layer must add nothing.
void ZeroConstantOutputs(Trial& trial, const Box& box) {
  const int64_t last = trial.architecture.depth() - 1;
  if (trial.samples.slopes() > 0 || trial.architecture[last].activation != Activation{}) return;
  for (int64_t index = trial.architecture.offset(last); index < std::ssize(trial.run.parameters);
       ++index) {
    const int64_t output = (index - trial.architecture.offset(last)) % trial.architecture.outputs();
    const Scaling::Column& column = trial.samples.coordinates().outputs[output];
    if (box.lower[output] == box.upper[output] && column.Scaled(box.lower[output]) == 0) {
      trial.run.parameters[index] = 0;
    }
  }
}

// A continued model keeps its names and notes.
void Inherit(const Model& start, Model& model) {
  model.SetInputNames(start.input_names());
  model.SetOutputNames(start.output_names());
  model.SetNotes(start.notes());
  model.SetDomain(WithDomainOf(start, model.domain()));
}

StopReason ReasonOf(const Run& run, const FitSettings& settings) {
  if (run.stop == Run::kConverged) return StopReason::kConverged;
  if (run.stop == Run::kEvaluationLimit) return StopReason::kEvaluationLimit;
  return settings.optimizer.iterations ? StopReason::kIterationLimit : StopReason::kEffortSpent;
}

std::vector<int64_t> UnusedInputs(const Samples& samples) {
  const Observations& data = samples.observations();
  std::vector<bool> used(data.callers_inputs().columns());
  for (const int64_t column : samples.columns()) used[data.Source(column)] = true;
  std::vector<int64_t> unused;
  for (int64_t input = 0; input < std::ssize(used); ++input) {
    if (!used[input]) unused.push_back(input);
  }
  return unused;
}

FitSummary SummarizeRun(const Trial& trial, StopReason stop_reason, const FitSettings& settings) {
  const MiniBatches& batches = trial.method.mini_batches;
  const int64_t steps_in_iteration =
      trial.stochastic() ? CeilDivide(trial.samples.total_rows(), batches.batch_size) : 1;
  std::vector<double> history = trial.run.history_steps;
  Multiply(history, 1 / static_cast<double>(steps_in_iteration));
  return {.stop_reason = stop_reason,
          .optimizer = trial.method.optimizer,
          .loss = trial.robust ? Loss::kHuber : settings.loss.kind,
          .members = trial.members,
          .unused_inputs = UnusedInputs(trial.samples),
          .penalty = trial.run.penalty,
          .weight_decay = batches.weight_decay,
          .iterations = CeilDivide(trial.run.steps, steps_in_iteration),
          .history_iterations = history,
          .history_losses = trial.run.history_losses};
}

// Adds errors that have another cause, and so add in square.
void Include(const ErrorSummary& further, ErrorSummary& errors) {
  for (size_t output = 0; output < errors.rmse.size(); ++output) {
    errors.rmse[output] = std::hypot(errors.rmse[output], further.rmse[output]);
    errors.largest[output] = std::max(errors.largest[output], further.largest[output]);
  }
}

class Fitter {
 public:
  Fitter(const Data& data, const Model* start, const FitSettings& settings, Monitor& monitor,
         FunctionRef<bool(int64_t)> includes)
      : start_(start),
        settings_(settings),
        monitor_(monitor),
        standardizes_(start == nullptr && TrainsStandardized(settings)),
        coordinates_(start != nullptr ? CoordinatesOf(*start->inner_network(), data, settings)
                                      : RawCoordinates(data, settings)),
        samples_(CheckedSamples("", data.training, coordinates_, monitor.team()).Where(includes)),
        domain_(DomainOf(samples_)) {
    if (start == nullptr) {
      RequireSomeKnown("targets", samples_, data.training.targets);
      samples_ = samples_.WithColumns(VaryingColumns(samples_));
    }
    if (standardizes_) coordinates_ = StandardCoordinates(samples_, settings);
    if (!data.validation.inputs.given()) return;
    validation_ = CheckedSamples("validation_", data.validation, coordinates_, monitor.team())
                      .WithColumns(samples_.columns());
  }

  TableFit Fit() {
    const double variance = ChoosesOnRawTargets() ? TargetVariance(samples_) : 1;
    TableSearch search(monitor_, samples_, validation_, settings_, variance,
                       [&](const Trial& trial) { return Finished(trial); });
    try {
      if (RunsOnce()) {
        FitOnce(search, start_ != nullptr ? start_->inner_network() : nullptr);
      } else {
        SearchForFit(search);
      }
    } catch (const Interrupted&) {
      const StopReason reason = monitor_.Acknowledge();
      return Measured(search.found(), reason);
    }
    SearchResult found = search.found();
    if (start_ == nullptr) {
      ZeroConstantOutputs(found.choice.result, Extent(samples_, samples_.observations().targets));
    }
    return Measured(found, ReasonOf(found.choice.result.run, settings_));
  }

 private:
  bool RunsOnce() const { return start_ != nullptr || settings_.optimizer.named; }

  // Whether this is a default fit whose targets could not be given a variance of 1.
  bool ChoosesOnRawTargets() const {
    return !RunsOnce() && !coordinates_.counts &&
           (!standardizes_ || settings_.OutputActivation() != Activation{});
  }

  Model Finished(const Trial& trial) const {
    const bool folds_scaling = standardizes_ && !settings_.standardize;
    Network network = Assemble(trial);
    if (samples_.observations().has_gaps) {
      network = WithTypicalAnglesForGaps(std::move(network), trial.samples);
    }
    Model model(folds_scaling ? WithScalingFolded(network) : std::move(network));
    if (const Encoding* encoding = samples_.observations().encoding) {
      model = Model(*encoding, std::move(model));
    }
    model.SetDomain(domain_);
    if (start_ != nullptr) Inherit(*start_, model);
    return model;
  }

  ErrorSummary HeldOutErrors(const std::vector<Trial>& runs) const {
    Errors errors(coordinates_);
    for (const Trial& run : runs) {
      errors.Add(Assemble(run, {.threads = monitor_.threads()}), *run.held_out);
    }
    return std::move(errors).Summary(monitor_.team());
  }

  TableFit Measured(const SearchResult& found, StopReason stop_reason) const {
    const Choice& choice = found.choice;
    const Settings limited{.threads = monitor_.threads()};
    const Model model(Finished(choice.result), limited);
    FitSummary summary = SummarizeRun(choice.result, stop_reason, settings_);
    summary.training = MeasureErrors(model, samples_);
    if (validation_) {
      summary.held_out = MeasureErrors(model, *validation_);
      summary.held_out_are_validation_rows = true;
    } else if (!choice.held_out_runs.empty()) {
      summary.held_out = HeldOutErrors(choice.held_out_runs);
      if (!choice.unpolished_runs.empty()) {
        summary.unpolished_held_out = HeldOutErrors(choice.unpolished_runs);
      }
    }
    if (!RunsOnce()) {
      for (const Trial& run : choice.fold_runs()) {
        summary.fold_networks.emplace_back(Assemble(run, limited));
      }
    }
    summary.filled = found.filled;
    summary.float_error = FloatError(model, samples_);
    const std::vector<double> raised = IncludeUnpolishedErrors(samples_, summary);
    summary.warnings = FitWarnings(choice, summary, samples_, ChoosesOnRawTargets());
    Append(summary.warnings, UnevenFoldWarnings(raised));
    Append(summary.warnings, found.warnings);
    summary.between_levels = found.between_levels;
    if (found.between_levels && !validation_) Include(*found.between_levels, *summary.held_out);
    summary.jacobian_weight =
        samples_.slopes() > 0 ? std::optional(found.slope_weight) : settings_.jacobian_weight;
    return {Model(model, {}), std::move(summary)};
  }

  const Model* start_;
  const FitSettings& settings_;
  Monitor& monitor_;
  bool standardizes_;
  Coordinates coordinates_;
  Samples samples_;
  Box domain_;
  std::optional<Samples> validation_;
};

}  // namespace

TableFit FitTable(const Data& data, const Model* start, const FitSettings& settings,
                  Monitor& monitor, FunctionRef<bool(int64_t)> includes) {
  if (data.training.encoding != nullptr || !NeedsEncoding(InputKinds(data, start, settings))) {
    return Fitter(data, start, settings, monitor, includes).Fit();
  }
  const EncodedData encoded(data, start, settings, monitor, includes);
  TableFit fit = Fitter(encoded.data(), start, encoded.settings(), monitor, includes).Fit();
  Append(fit.summary.warnings, encoded.warnings());
  return fit;
}

TableFit FitTable(const Data& data, const Model* start, const FitSettings& settings,
                  Monitor& monitor) {
  return FitTable(data, start, settings, monitor, [](int64_t /*row*/) { return true; });
}

}  // namespace uat
