#include "fit/form/tested_pieces.h"

#include "fit/folds.h"
#include "fit/form/some_outputs.h"
#include "fit/form/table_cells.h"
#include "fit/standardize.h"
#include "fit/training/budget.h"

namespace uat {
namespace {

// At an effort of 1.
constexpr int64_t kRowsForPieces = 100'000;
constexpr int64_t kUsualCapOnPieces = 250'000;
// Pieces are tested on one part of the rows after another, until they have met this many rows.
constexpr int64_t kPartsForPieces = 10;
constexpr int64_t kRowsToTestPieces = 2000;
constexpr int64_t kMostTestsOfPieces = 4;

// The targets standardised, after the same logarithms as the network's.
Scaling TargetScalingLike(const Network& network, const Samples& samples) {
  std::vector<Scaling::Column> logarithms = network.output_scaling().columns();
  for (Scaling::Column& column : logarithms) column = {.logarithmic = column.logarithmic};
  return Standardized(Scaling(std::move(logarithms)), samples, samples.observations().targets);
}

std::optional<Model> PiecesFor(const Samples& samples, const CellPlan& plan,
                               const FitSettings& settings, Monitor& monitor) {
  const GatheredRows rows = Gather(samples, Scaled(kRowsForPieces, settings.effort), settings.seed);
  std::optional<PieceTree> tree = FitCells(rows, plan, monitor);
  monitor.Advance(1);
  if (!tree) return std::nullopt;
  return Model(Pieces(std::move(*tree), {.threads = monitor.threads()}));
}

// A network's summary, without all that does not hold for pieces on these columns.
FitSummary SummaryForPieces(FitSummary summary, std::span<const int64_t> columns) {
  summary.stop_reason = StopReason::kConverged;
  summary.warnings.clear();
  summary.unpolished_held_out.reset();
  summary.fold_networks.clear();
  std::erase_if(summary.unused_inputs,
                [&](int64_t input) { return std::ranges::count(columns, input) > 0; });
  return summary;
}

}  // namespace

// Pieces are least squares on values, with layers of their own, and keep no shape.
bool AllowsPieces(const Observations& training, const FitSettings& settings,
                  const FitSummary& plain) {
  return !training.shape && training.encoding == nullptr && !training.has_gaps &&
         !training.jacobians.given() && settings.loss.kind == Loss::kSquared && !settings.hidden &&
         !settings.members && !settings.layers.activations && !settings.optimizer.named &&
         !plain.between_levels;
}

std::optional<PartialFit> TestedPieces(const Data& data, const Samples& samples,
                                       const Network& network, std::vector<int64_t> columns,
                                       std::vector<int64_t> outputs,
                                       const SelectionByOutput& selection,
                                       const FitSettings& settings, Monitor& monitor) {
  std::ranges::sort(outputs);
  const CellPlan plan{{network.input_scaling(), TargetScalingLike(network, samples)},
                      std::move(columns),
                      std::move(outputs),
                      settings.max_parameters.value_or(Scaled(kUsualCapOnPieces, settings.effort))};
  monitor.BeginStage("choosing", 1, kMostTestsOfPieces + 1);
  const std::optional<Model> model = PiecesFor(samples, plan, settings, monitor);
  if (!model) return std::nullopt;

  const SomeOutputs some(data, settings, plan.outputs);
  const Coordinates units{samples.coordinates().inputs, model->output_scaling()};
  const Samples measured = samples.Over(some.data().training).In(units);
  PartialFit result{{*model, SummaryForPieces(selection.FitOf(0).summary, plan.columns)},
                    plan.outputs};
  FitSummary& summary = result.fit.summary;
  summary.training = MeasureErrors(*model, measured);
  if (data.validation.inputs.given()) {
    summary.held_out =
        MeasureErrors(*model, Samples(some.data().validation, units, monitor.team()));
    return result;
  }

  const Groups groups(samples, Random::Mix(settings.seed));
  Errors held_out(units);
  for (int64_t part = 0; part < kMostTestsOfPieces; ++part) {
    const auto is_held = [&](int64_t row) { return groups.PartOf(row, kPartsForPieces) == part; };
    const Samples others = samples.Where([&](int64_t row) { return !is_held(row); });
    const std::optional<Model> fold = PiecesFor(others, plan, settings, monitor);
    if (!fold) return std::nullopt;
    held_out.Add(*fold, measured.Where(is_held));
    summary.fold_networks.emplace_back(*fold->pieces());
    summary.held_out = Errors(held_out).Summary(monitor.team());
    if (!selection.WouldWin(result)) return std::nullopt;
    if (summary.held_out->rows >= kRowsToTestPieces) break;
  }
  return result;
}

}  // namespace uat
