// What a fit chose, and how well its network does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fit/errors.h"
#include "optimize/optimizer.h"
#include "optimize/stop_reason.h"

namespace uat {

struct FitSummary {
  StopReason stop_reason;

  // The last run.
  Optimizer optimizer;
  Loss::Kind loss;
  int64_t members;
  std::vector<int64_t> unused_inputs;
  double penalty;
  double weight_decay;
  int64_t iterations;
  std::vector<double> history_iterations;
  std::vector<double> history_losses;

  std::optional<double> jacobian_weight{};

  ErrorSummary training{};
  std::optional<ErrorSummary> held_out{};
  bool held_out_are_validation_rows = false;
  // For error bars: the errors on more rows before the last training, if `held_out` has few, and
  // networks whose disagreement says where the model is unsure.
  std::optional<ErrorSummary> rough_held_out{};
  std::vector<Network> fold_networks{};
  std::optional<ErrorSummary> between_levels{};  // an estimate, which `held_out` includes
  std::optional<ErrorSummary> cross_validation{};
  double float_error = 0;
  std::vector<std::string> warnings{};
};

}  // namespace uat
