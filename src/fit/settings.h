// A fit's options, parsed once. Below this, nothing looks an option up by its name.
//
// A member that is not optional has its default in the option table. An optional one is decided by
// the fit unless the caller has set it.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "base/options.h"
#include "network/create.h"
#include "optimize/optimizer.h"

namespace uat {

struct LossSettings {
  Loss::Kind kind;
  bool given;
  std::optional<double> huber_delta;
};

struct OptimizerSettings {
  std::optional<Optimizer> named;
  Convergence convergence;
  MiniBatches mini_batches;  // without the next three, and without the precision
  std::optional<int64_t> batch_size;
  std::optional<double> learning_rate;
  std::optional<double> weight_decay;
  std::optional<int64_t> iterations;
  std::optional<double> penalty;
  std::optional<bool> evidence;
  bool sets_own_stop;  // by iterations or loss_tolerance
  // For each optimiser, the name of an option that was set and that it has no use for, or "".
  std::array<std::string_view, kOptimizers.size()> unused_option;

  bool Suit(Optimizer optimizer) const {
    return unused_option[static_cast<size_t>(optimizer)].empty();
  }
  void RequireSuit(Optimizer optimizer) const;
  bool fix_regularization() const { return penalty || weight_decay; }
};

// The options of these names: one flag, one for each input, or one for each input of each output.
struct ShapeFlags {
  std::vector<int64_t> increasing{0};
  std::vector<int64_t> decreasing{0};
  std::vector<int64_t> convex{0};

  bool operator==(const ShapeFlags&) const = default;
};

struct FitSettings {
  std::optional<std::vector<int64_t>> hidden;
  LayerSettings layers;
  std::optional<int64_t> members;
  std::optional<int64_t> max_parameters;
  std::vector<int64_t> log_inputs;  // flags: one for all, or one for each
  std::vector<int64_t> log_outputs;
  std::vector<int64_t> missing_inputs;
  std::vector<int64_t> missing_targets;
  std::vector<double> periods;  // likewise; 0 for an input that does not repeat
  ShapeFlags shape{};           // WithShape turns them into the observations' shape
  bool standardize;
  LossSettings loss;
  OptimizerSettings optimizer;
  std::optional<double> jacobian_weight;
  // Whether the default fit is only the first step of a TableSearch.
  bool searches = true;
  double effort;
  int64_t seed;
  std::optional<int64_t> folds;
  bool any_form;
  // An option that was set and that only a new model can take, or "".
  std::string_view new_model_option;

  // Without `hidden`, a network whose layers differ has two hidden ones.
  static constexpr int64_t kUsualHiddenLayers = 2;
  Activation OutputActivation() const {
    return layers.OutputActivation(hidden ? std::ssize(*hidden) : kUsualHiddenLayers);
  }
};

// An option's entry for each column, from a list of one or of that many.
template <class T>
std::vector<T> ForEachColumn(std::span<const T> entries, std::string_view option, int64_t columns) {
  if (entries.size() == 1) return std::vector<T>(columns, entries.front());
  if (std::ssize(entries) == columns) return {entries.begin(), entries.end()};
  Fail(Fault::kInvalidArgument, "option ", Quoted(option), " has ", entries.size(),
       std::is_integral_v<T> ? " flags for " : " numbers for ", columns,
       " columns; it must have one, or one for each");
}

FitSettings ParseFitSettings(const Options& options);
LayerSettings ParseLayerSettings(const Options& options);
LossSettings ParseLossSettings(const Options& options);
ShapeFlags ParseShapeFlags(const Options& options);
Allowance ParseAllowance(const Options& options);

std::string_view Name(Loss::Kind kind);

}  // namespace uat
