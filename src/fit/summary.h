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
  // If `held_out` is that of one polished run: the errors of all the folds before the polish. An
  // output that has no such errors has an RMSE of 0 here.
  std::optional<ErrorSummary> unpolished_held_out{};
  // The error bars are wider where these disagree.
  std::vector<FoldNetwork> fold_networks{};
  bool filled = false;  // whether the model, unlike those networks, had rows between levels
  std::optional<ErrorSummary> between_levels{};  // an estimate, which `held_out` includes
  std::optional<ErrorSummary> cross_validation{};
  double float_error = 0;
  std::vector<std::string> warnings{};

  // Whether the time limit or the caller ended the fit before it was done.
  bool interrupted() const {
    return stop_reason == StopReason::kTimeLimit || stop_reason == StopReason::kCancelled;
  }
};

}  // namespace uat
