#include "fit/levels/level_step.h"

#include "base/vectors.h"
#include "fit/levels/between_levels.h"
#include "fit/levels/disagreement.h"
#include "fit/levels/level_inputs.h"
#include "fit/search/choice_losses.h"
#include "fit/search/many_outputs.h"

namespace uat {
namespace {

// Rows between levels are interpolated, and seldom worth the digits that a full effort buys.
constexpr double kEffortOnFilledRows = 0.25;

// On a small grid, the held-out loss is mostly that of its corners. Noise shows in the training
// loss too, within about this factor.
constexpr double kNoiseOverTrainingLoss = 4;
// A factor on the mean squared held-out error, for an RMSE that is five times as large.
constexpr double kFarAboveHeldOut = 25;

// The inputs between whose levels the caller's validation rows, if any, do not fall.
std::vector<LevelInput> Unvalidated(std::vector<LevelInput> inputs, const FitRows& rows,
                                    const Samples& samples) {
  if (!rows.validation) return inputs;
  const Samples validation = rows.validation->WithColumns(samples.columns());
  std::erase_if(inputs,
                [&](const LevelInput& input) { return FallBetweenLevels(validation, input); });
  return inputs;
}

Trial FitWithFilledRows(TableSearch& search, LevelCheck& check, const Samples& samples) {
  FitSettings settings = search.settings();
  settings.effort *= kEffortOnFilledRows;
  Trial filled = FitOutputs(search, check.FilledRows(), settings).result;
  filled.held_out.reset();
  filled.samples = samples.WithColumns(filled.samples.columns());
  return filled;
}

// If the network swings, a fit with filled rows replaces it, provided that it gains more between
// the levels than it loses on them. Returns the errors of whichever is kept.
LevelErrors TestBetweenLevels(TableSearch& search, const Samples& samples,
                              std::vector<LevelInput> inputs, double held_out_square) {
  Monitor& monitor = search.monitor();
  Choice choice = search.found().choice;
  LevelCheck check(choice.result, samples, std::move(inputs), monitor.threads());
  LevelErrors first = check.Measure(choice.result);
  const double first_square = TrainingSquare(choice.result, samples, monitor);
  const double noise = std::min(held_out_square, kNoiseOverTrainingLoss * first_square);
  if (!check.IsTooLarge(first.swing, noise, choice.fold_runs())) return first;

  choice.result = FitWithFilledRows(search, check, samples);
  LevelErrors filled = check.Measure(choice.result);
  const double lost = TrainingSquare(choice.result, samples, monitor) - first_square;
  if (filled.swing + lost >= first.swing) return first;
  search.found().filled = true;
  search.Keep(choice);
  return filled;
}

// Whether the folds' networks disagree by far more than their held-out error and the mean square
// `between` levels.
bool FoldsDisagreeOffRows(TableSearch& search, double between) {
  const std::vector<Trial>& runs = search.found().choice.fold_runs();
  if (runs.size() < 2) return false;
  const double known = HeldOutSquare({runs.front(), runs}, search.monitor()) + between;
  const double disagreement =
      DisagreementNearRows(runs, search.rows().training, search.monitor().threads());
  return disagreement > kFarAboveHeldOut * std::max(known, kLeastSwing);
}

// The first that applies of the reasons why the held-out error may mislead off the rows.
std::optional<std::string> WarningOffRows(TableSearch& search, double between, bool worse_between) {
  const bool filled = search.found().filled;
  if (!filled && FoldsDisagreeOffRows(search, between)) {
    return "The held-out error holds only on the lines or surfaces where the rows lie. A little "
           "way off them, networks that fit the rows equally well disagree by far more.";
  }
  if (worse_between && search.rows().validation) {
    return "The validation rows lie on the table's levels, so the held-out error holds only there. "
           "The error between the levels is estimated to be far larger.";
  }
  if (worse_between && !filled) {
    return "Between the levels, the network could be tested only against interpolation, which is "
           "less accurate than the network is on them. The held-out error may be overstated.";
  }
  return std::nullopt;
}

}  // namespace

void CheckLevels(TableSearch& search) {
  SearchResult& found = search.found();
  const Samples samples = search.rows().training.WithColumns(found.choice.result.samples.columns());
  std::vector<LevelInput> inputs = LevelInputs(samples);
  const std::vector<LevelInput> unvalidated = Unvalidated(inputs, search.rows(), samples);
  // Supplied slopes say more of the space between levels than interpolation can.
  const bool interpolates = samples.slopes() == 0 || found.slope_weight == 0;
  Append(found.warnings, LevelWarnings(samples, unvalidated, interpolates));

  const double held_out = HeldOutSquare(found.choice, search.monitor());
  double between = 0;
  std::erase_if(inputs, [](const LevelInput& input) { return !input.crossed; });
  if (interpolates && !inputs.empty()) {
    const LevelErrors errors = TestBetweenLevels(search, samples, std::move(inputs), held_out);
    found.between_levels = errors.summary;
    between = errors.mean_square;
  }

  // For such an input, LevelWarnings has already said that nothing between the rows was tested.
  if (std::ranges::any_of(unvalidated, HasUntestableLevels)) return;
  const bool worse_between = !unvalidated.empty() && between > kFarAboveHeldOut * held_out;
  if (const auto warning = WarningOffRows(search, between, worse_between)) {
    found.warnings.push_back(*warning);
  }
}

}  // namespace uat
