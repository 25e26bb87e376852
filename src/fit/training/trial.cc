#include "fit/training/trial.h"

#include <limits>

#include "fit/shape/shaped_trial.h"
#include "network/create.h"
#include "optimize/objective.h"

namespace uat {

void Trial::Restart(Random& random) {
  run.parameters.clear();
  method.seed = random.Bits();
}

void Trial::Start() {
  Random random(method.seed);
  fresh = run.parameters.empty();
  run = {.parameters = fresh ? RandomStart(architecture, random) : run.parameters};
  if (fresh && step_layer) step_layer->Write(architecture, random, run.parameters);
  ImposeShape(*this, random);
  method.mini_batches.fixed_first_layer = step_layer != nullptr;
  held_out_loss = std::numeric_limits<double>::quiet_NaN();
}

double LossOf(const Trial& trial, const Term& residuals, Monitor& monitor) {
  const Problem problem{trial.architecture, {residuals}, {}, monitor};
  const double loss = Objective<double>(problem).Evaluate(trial.run.parameters).loss;
  return std::isnan(loss) ? std::numeric_limits<double>::infinity() : loss;
}

Trial Averaged(const std::vector<Trial>& trials) {
  std::vector<Stack> stacks;
  for (const Trial& trial : trials) stacks.push_back(trial.stack());
  Stack mean = Blend(stacks, 1 / static_cast<double>(trials.size()));
  Trial result = trials.front();
  result.architecture = std::move(mean.architecture);
  result.run.parameters = std::move(mean.parameters);
  result.members = std::ssize(trials);
  return result;
}

Network Assemble(const Trial& trial, Settings settings) {
  const Samples& samples = trial.samples;
  Stack stack =
      WithUnusedInputs(trial.stack(), samples.columns(), samples.observations().inputs.columns());
  Network network(std::move(stack.architecture), std::move(stack.parameters), settings);
  network.SetInputScaling(samples.coordinates().inputs);
  network.SetOutputScaling(samples.coordinates().outputs);
  return network;
}

}  // namespace uat
