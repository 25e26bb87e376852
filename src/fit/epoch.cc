#include "fit/epoch.h"

#include "base/random.h"
#include "fit/coordinates.h"
#include "fit/training/budget.h"

namespace uat {

double FitEpoch(Network& network, const Data& data, const FitSettings& settings,
                std::span<double> state) {
  if (!data.labels.empty()) Fail(Fault::kUnsupported, "an epoch cannot take categories");
  data.Check();
  RequireFinite("state", state);
  Monitor monitor({}, {.threads = network.settings().threads}, nullptr);
  const Coordinates coordinates = CoordinatesOf(network, data, settings);
  const Samples samples = CheckedSamples("", data.training, coordinates, monitor.team());
  const OptimizerSettings& given = settings.optimizer;
  const Optimizer optimizer = given.named.value_or(Optimizer::kAdamW);
  if (!IsStochastic(optimizer) || data.validation.inputs.given()) {
    Fail(Fault::kInvalidArgument,
         "an epoch needs the optimizer adamw or sgd, and takes no validation rows");
  }
  given.RequireSuit(optimizer);
  Trial trial = NewTrial(samples, network.architecture(), optimizer, given);
  Follow({.batch_size = given.batch_size.value_or(kUsualBatch),
          .steps = 0,
          .learning_rate = given.learning_rate.value_or(kUsualRate)},
         trial.method);
  trial.method.seed = Random::Mix(settings.seed) + std::bit_cast<uint64_t>(state[0]);

  const Term residuals = samples.Residuals(MakeLosses(coordinates, settings.loss).chosen);
  std::vector<double> parameters = network.parameters();
  std::vector<double> next(state.begin(), state.end());
  const double loss = Epoch({trial.architecture, {residuals}, trial.penalty, monitor}, trial.method,
                            parameters, next);
  network.SetParameters(parameters);
  std::ranges::copy(next, state.begin());
  return loss;
}

}  // namespace uat
