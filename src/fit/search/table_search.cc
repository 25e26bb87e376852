#include "fit/search/table_search.h"

#include "fit/coordinates.h"
#include "fit/search/choice_losses.h"

namespace uat {
namespace {

// If the best trial has not taken a step yet, its parameters are made zeros. That gives the
// targets' mean, which is a better guess than a random start.
Choice BestSoFar(const Trainer& trainer) {
  Choice choice{*trainer.Best()};
  Trial& best = choice.result;
  if (best.run.steps == 0 && best.fresh) std::ranges::fill(best.run.parameters, 0);
  if (best.held_out) choice.held_out_runs = {best};
  return choice;
}

}  // namespace

TableSearch::TableSearch(Monitor& monitor, const Samples& samples,
                         const std::optional<Samples>& validation, const FitSettings& settings,
                         double variance, std::function<Model(const Trial&)> finish)
    : monitor_(monitor),
      rows_{samples, validation},
      settings_(settings),
      variance_(variance),
      finish_(std::move(finish)) {}

void TableSearch::Keep(const Choice& choice) {
  if (!found_) found_ = {choice, rows_.training.observations().slope_weight};
  found_->choice = choice;
  monitor_.Watch([this] { return shown_loss_; }, [this] { return finish_(found_->choice.result); });
}

Choice TableSearch::Train(const FitRows& rows, Restore restore,
                          FunctionRef<Choice(Trainer&)> train) {
  Trainer trainer(monitor_, MakeLosses(rows.training.coordinates(), settings_.loss, variance_));
  if (found_) return Transformed(train(trainer), restore);
  monitor_.Watch([&] { return trainer.BestLoss(); },
                 [&] { return finish_(restore(*trainer.Best())); });
  try {
    const Choice choice = Transformed(train(trainer), restore);
    shown_loss_ = trainer.BestLoss();
    Keep(choice);
    return choice;
  } catch (const Interrupted&) {
    Keep(Transformed(BestSoFar(trainer), restore));
    throw;
  }
}

Choice TableSearch::FitByDefault(const FitRows& rows, const FitSettings& settings) {
  return Train(
      rows, [](const Trial& trial) { return trial; },
      [&](Trainer& trainer) {
        return DefaultFit(trainer, rows.training, rows.validation, settings);
      });
}

double TableSearch::ValueLoss(const Choice& choice) const {
  const Losses losses = MakeLosses(rows_.training.coordinates(), settings_.loss, variance_);
  return HeldOutLoss(choice, losses.chosen, monitor_) / losses.unit;
}

}  // namespace uat
