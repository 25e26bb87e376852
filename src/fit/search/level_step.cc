// The steps of TableSearch that concern the space between the rows.
#include "base/vectors.h"
#include "fit/levels/between_levels.h"
#include "fit/levels/disagreement.h"
#include "fit/search/choice_losses.h"
#include "fit/search/table_search.h"

namespace uat {
namespace {

// Rows between levels are interpolated, and seldom worth the digits that a full effort buys.
constexpr double kEffortOnFilledRows = 0.25;

// On a small grid, the held-out loss is mostly that of its corners. Noise shows in the training
// loss too, within about this factor.
constexpr double kNoiseOverTrainingLoss = 4;
// An RMSE five times as large.
constexpr double kFarAboveHeldOut = 25;

// The runs of all the folds.
const std::vector<Trial>& FoldRuns(const Choice& choice) {
  return choice.unpolished_runs.empty() ? choice.held_out_runs : choice.unpolished_runs;
}

}  // namespace

// Supplied slopes say more of the space between levels than interpolation can.
void TableSearch::CheckLevels() {
  const Trial first = found_->choice.result;
  const Samples samples = rows_.training.WithColumns(first.samples.columns());
  std::vector<LevelInput> inputs = LevelInputs(samples);
  const bool tests = samples.slopes() == 0 || found_->slope_weight == 0;
  std::vector<LevelInput> unvalidated = inputs;
  std::erase_if(unvalidated, [&](const LevelInput& input) {
    return rows_.validation &&
           FallBetweenLevels(rows_.validation->WithColumns(samples.columns()), input);
  });
  Append(found_->warnings, LevelWarnings(samples, unvalidated, tests));
  const double held_out = HeldOutSquare(found_->choice, monitor_);
  const bool warned = std::ranges::any_of(unvalidated, HasUntestableLevels);
  std::erase_if(inputs, [](const LevelInput& input) { return !input.crossed; });
  if (inputs.empty() || !tests) {
    if (!warned) CheckNearRows(0);
    return;
  }

  LevelCheck check(first, samples, std::move(inputs), monitor_.threads());
  const double first_loss = TrainingSquare(first, samples, monitor_);
  const double noise = std::min(held_out, kNoiseOverTrainingLoss * first_loss);
  if (check.Swings(noise, FoldRuns(found_->choice))) FitWithFilledRows(check, samples, first_loss);
  found_->between_levels = check.ErrorsOf(found_->choice.result);

  const double between = check.EstimatedSquare(found_->choice.result);
  if (warned || (!found_->filled && CheckNearRows(between))) return;
  if (between <= kFarAboveHeldOut * held_out || unvalidated.empty()) return;
  if (rows_.validation) {
    found_->warnings.emplace_back(
        "The validation rows lie on the table's levels, so the held-out error holds only there. "
        "The error between the levels is estimated to be far larger.");
  } else if (!found_->filled) {
    found_->warnings.emplace_back(
        "Between the levels, the network could be tested only against interpolation, which is "
        "less accurate than the network is on them. The held-out error may be overstated.");
  }
}

// Keeps the new fit if it gains more between the levels than it loses on them.
void TableSearch::FitWithFilledRows(LevelCheck& check, const Samples& samples, double first_loss) {
  FitSettings own = settings_;
  own.effort *= kEffortOnFilledRows;
  Trial filled = FitOutputs(check.FilledRows(), own).result;
  filled.held_out.reset();
  filled.samples = samples.WithColumns(filled.samples.columns());
  const double lost = TrainingSquare(filled, samples, monitor_) - first_loss;
  if (check.Swing(filled) + lost >= check.Swing(found_->choice.result)) return;
  found_->filled = true;
  Keep({filled, found_->choice.held_out_runs, found_->choice.unpolished_runs});
}

// Warns, and returns true, if the folds' networks disagree by far more than their held-out error
// and the mean square `between` levels.
bool TableSearch::CheckNearRows(double between) {
  const std::vector<Trial>& runs = FoldRuns(found_->choice);
  if (runs.size() < 2) return false;
  const double known = HeldOutSquare({runs.front(), runs}, monitor_) + between;
  const double disagreement = DisagreementNearRows(runs, rows_.training, monitor_.threads());
  if (disagreement <= kFarAboveHeldOut * std::max(known, kLeastSwing)) return false;
  found_->warnings.emplace_back(
      "The held-out error holds only on the lines or surfaces where the rows lie. A little way off "
      "them, networks that fit the rows equally well disagree by far more.");
  return true;
}

}  // namespace uat
