// One run of an optimiser on some samples: what goes in, and what came out.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "fit/samples.h"
#include "fit/training/quantile_steps.h"
#include "network/blend.h"
#include "optimize/optimizer.h"

namespace uat {

struct Trial {
  Architecture architecture;
  Samples samples;
  Method method{};
  Penalty penalty{};
  std::optional<Samples> held_out{};
  bool stop_early = false;  // keep the parameters that did best on the held-out rows
  bool robust = false;      // train on the Huber loss, whatever the loss that judges it
  Run run{};                // with no parameters, it starts at random from method.seed
  double held_out_loss = std::numeric_limits<double>::quiet_NaN();
  int64_t members = 1;
  bool fresh = true;  // the run began at random
  // If set, the first layer is made of these steps, and is not trained.
  std::shared_ptr<const QuantileSteps> step_layer{};
  // If set, the run ends once it has no hope of reaching this held-out loss.
  std::optional<double> rival_loss{};
  int family = 0;  // which of the default fit's candidates it is, whatever its columns
  Signs signs{};   // that keep the observations' shape; Start sets them

  // Makes the next run begin at random.
  void Restart(Random& random);
  // Clears the record of the last run, and gives the next one its first parameters.
  void Start();

  Stack stack() const { return {architecture, run.parameters}; }
  // The layers alone, which read the samples' columns in the layers' coordinates.
  Network network(int threads) const {
    return {architecture, run.parameters, {.threads = threads}};
  }
  bool stochastic() const { return IsStochastic(method.optimizer); }
};

// The loss of the trial's network on these residuals, without a penalty. NaN counts as infinite.
double LossOf(const Trial& trial, const Term& residuals, Monitor& monitor);

// The mean of the trials' networks, described as the first.
Trial Averaged(const std::vector<Trial>& trials);

// The trial's layers with its scaling, reading all the inputs.
Network Assemble(const Trial& trial, Settings settings = {});

}  // namespace uat
