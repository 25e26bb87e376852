// What a fit chose, and how well its network does.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "fit/errors.h"
#include "optimize/optimizer.h"
#include "optimize/stop_reason.h"

namespace uat {

// A fit to some of the rows, in the model's own form. It reads the model's features.
using FoldNetwork = std::variant<Network, Pieces, OutputGroups>;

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
  // networks whose disagreement says where the model is unsure. An output that has no such errors
  // has an RMSE of 0 there.
  std::optional<ErrorSummary> unpolished_held_out{};
  std::vector<FoldNetwork> fold_networks{};
  bool filled = false;  // whether the model, unlike those networks, had rows between levels
  std::optional<ErrorSummary> between_levels{};  // an estimate, which `held_out` includes
  std::optional<ErrorSummary> cross_validation{};
  double float_error = 0;
  std::vector<std::string> warnings{};
};

}  // namespace uat
