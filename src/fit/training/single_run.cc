#include "fit/training/single_run.h"

#include "fit/default/candidates.h"
#include "fit/training/budget.h"
#include "fit/training/sizing.h"

namespace uat {
namespace {

// About ten seconds on one core: as much as a whole default fit.
constexpr Budget kSingleRun{.work = 4e11, .least_steps = 10, .most_steps = 300};
// Adam's first steps at the usual rate would undo much of what a trained network knows.
constexpr double kContinuingRate = kUsualRate / 10;

Optimizer OptimizerToContinue(const Network& start, const Samples& samples,
                              const FitSettings& settings) {
  const bool second_order = settings.optimizer.Suit(Optimizer::kLevenbergMarquardt) &&
                            AffordsSecondOrder(samples, start.architecture(), kCandidateSteps,
                                               kMostOverBudget * kCandidateWork);
  return second_order ? Optimizer::kLevenbergMarquardt : Optimizer::kAdamW;
}

}  // namespace

Trial SingleRun(const Samples& samples, const FitSettings& settings, const Network* start) {
  if (settings.members) {
    Fail(Fault::kInvalidArgument, "option \"members\" applies only to the optimizer auto");
  }
  const std::optional<Optimizer> named = settings.optimizer.named;
  const Optimizer optimizer = named ? *named : OptimizerToContinue(*start, samples, settings);
  settings.optimizer.RequireSuit(optimizer);

  const Architecture layers = start != nullptr ? start->architecture()
                              : IsStochastic(optimizer)
                                  ? LayersOf(kWideSilu, samples, settings)
                                  : SecondOrderLayers(kDeepTanh, samples, settings);
  if (!IsSmallEnough(layers, samples, settings)) FailTooLarge(settings);

  const bool second_order = optimizer == Optimizer::kLevenbergMarquardt;
  Trial trial = second_order && !named ? SecondOrderCandidate(layers, samples, settings)
                                       : NewTrial(samples, layers, optimizer, settings.optimizer);
  if (start != nullptr) trial.run.parameters = start->parameters();
  Method& method = trial.method;
  method.seed = settings.seed;
  if (second_order) {
    method.steps = AffordableSteps(trial, settings, kSingleRun);
  } else if (optimizer == Optimizer::kLbfgs) {
    method.steps = LbfgsSteps(settings);
  } else {
    Follow(ScheduleFor(samples.total_rows(), layers.MaxWidth(), settings, 1,
                       start != nullptr ? kContinuingRate : kUsualRate),
           method);
    method.mini_batches.in_float = samples.observations().inputs.Visit(
        []<class T>(Matrix<const T>) { return std::is_same_v<T, float>; });
  }
  return trial;
}

}  // namespace uat
