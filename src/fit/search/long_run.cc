#include "fit/search/long_run.h"

#include "fit/folds.h"
#include "fit/training/budget.h"
#include "fit/training/sizing.h"

namespace uat {
namespace {

// About ten seconds on one core, with the chord steps' corrections (the table epidemic).
constexpr Budget kLongRun{.work = 1.6e11, .least_steps = 30, .most_steps = 100};
constexpr Budget kLongRunRefit{.work = 5e10, .least_steps = 2, .most_steps = 15};
// The refit has at most this many times the fold's rows.
constexpr int64_t kLongRunGrowth = 8;

std::optional<Architecture> LongRunLayers(const Samples& samples, const FitSettings& settings) {
  Family family = kDeepTanh;
  for (family.width = WidthAtEffort(family, settings); family.width > kTinyTanh.width;
       --family.width) {
    Architecture layers = LayersOf(family, samples, settings);
    if (IsSmallEnough(layers, samples, settings) &&
        static_cast<double>(layers.parameter_count()) <=
            family.most_parameters_for_residual * static_cast<double>(samples.total_residuals()) &&
        AffordsSecondOrder(samples, layers, static_cast<int64_t>(kLongRun.least_steps),
                           kLongRun.work * settings.effort)) {
      return layers;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Choice> LongRun(Trainer& trainer, const Choice& first, const FitSettings& settings) {
  if (settings.members || !settings.optimizer.Suit(Optimizer::kLevenbergMarquardt)) {
    return std::nullopt;
  }
  const Trial& first_run = first.held_out_runs.front();
  const std::optional<Architecture> layers = LongRunLayers(first_run.samples, settings);
  if (!layers) return std::nullopt;
  std::vector trials{NewTrial(first_run.samples, *layers, Optimizer::kLevenbergMarquardt,
                              settings.optimizer, Evidence::kMacKay)};
  Trial& trial = trials.front();
  trial.held_out = first_run.held_out;
  trial.method.steps = AffordableSteps(trial, settings, kLongRun);
  trial.method.chord_steps = true;
  trial.method.seed = settings.seed;
  trainer.Train("polishing", 0.8, trials);
  if (trial.held_out_loss >= first_run.held_out_loss) return std::nullopt;

  const Trial tested = trial;
  trial.samples = Thinned(first.result.samples, kLongRunGrowth * first_run.samples.total_rows(), 0);
  trial.held_out.reset();
  Continue(trial, settings, kLongRunRefit);
  trainer.Train("refitting", 1, trials);
  return Choice{trial, {tested}};
}

}  // namespace uat
