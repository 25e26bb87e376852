#include "fit/settings.h"

#include <algorithm>

#include "base/words.h"

namespace uat {
namespace {

// In the order of Loss::Kind.
constexpr std::array<std::string_view, 4> kLossNames = {"mse", "mae", "huber", "poisson"};

OptimizerSettings ParseOptimizerSettings(const Options& options) {
  OptimizerSettings settings{
      .named = std::nullopt,
      .convergence = {.gradient_tolerance = options.Value<double>("gradient_tolerance"),
                      .loss_tolerance = options.Value<double>("loss_tolerance")},
      .mini_batches = {.cosine = options.Get("schedule").String() == "cosine",
                       .shuffle = options.Value<bool>("shuffle"),
                       .momentum = options.Value<double>("momentum"),
                       .nesterov = options.Value<bool>("nesterov"),
                       .beta2 = options.Value<double>("beta2"),
                       .epsilon = options.Value<double>("epsilon")},
      .batch_size = options.IfSet<int64_t>("batch_size"),
      .learning_rate = options.IfSet<double>("learning_rate"),
      .weight_decay = options.IfSet<double>("weight_decay"),
      .iterations = options.IfSet<int64_t>("iterations"),
      .penalty = options.IfSet<double>("penalty"),
      .evidence = options.IfSet<bool>("evidence"),
      .sets_own_stop = options.Has("iterations") || options.Has("loss_tolerance"),
      .unused_option = {}};
  if (const auto most = options.IfSet<int64_t>("max_evaluations")) {
    settings.convergence.max_evaluations = *most;
  }
  const std::string name = options.Get("optimizer").String();
  for (const Optimizer optimizer : kOptimizers) {
    if (Name(optimizer) == name) settings.named = optimizer;
    settings.unused_option[static_cast<size_t>(optimizer)] =
        options.FirstSet([&](const OptionSpec& spec) {
          return !spec.optimizers.empty() && !Contains(spec.optimizers, Name(optimizer));
        });
  }
  return settings;
}

}  // namespace

void OptimizerSettings::RequireSuit(Optimizer optimizer) const {
  if (Suit(optimizer)) return;
  Fail(Fault::kInvalidArgument, "option ", Quoted(unused_option[static_cast<size_t>(optimizer)]),
       " does not apply to the optimizer ", Name(optimizer));
}

FitSettings ParseFitSettings(const Options& options) {
  const LossSettings loss = ParseLossSettings(options);
  if (loss.kind == Loss::kPoisson && options.Has("log_outputs")) {
    Fail(Fault::kInvalidArgument, "option \"log_outputs\" does not apply to the loss poisson");
  }
  return {
      .hidden = options.Has("hidden") ? std::optional(options.Get("hidden").Ints()) : std::nullopt,
      .layers = ParseLayerSettings(options),
      .members = options.IfSet<int64_t>("members"),
      .max_parameters = options.IfSet<int64_t>("max_parameters"),
      .log_inputs = options.Get("log_inputs").Ints(),
      .log_outputs = options.Get("log_outputs").Ints(),
      .missing_inputs = options.Get("missing").Ints(),
      .missing_targets = options.Get("missing_targets").Ints(),
      .periods = options.Get("periodic").Numbers(),
      .shape = ParseShapeFlags(options),
      .standardize = options.Value<bool>("standardize"),
      .loss = loss,
      .optimizer = ParseOptimizerSettings(options),
      .jacobian_weight = options.IfSet<double>("jacobian_weight"),
      .effort = options.Value<double>("effort"),
      .seed = options.Value<int64_t>("seed"),
      .folds = options.IfSet<int64_t>("folds"),
      .any_form = options.Get("form", "plain").String() == "any",
      .new_model_option =
          options.FirstSet([](const OptionSpec& spec) { return spec.new_models_only; })};
}

LayerSettings ParseLayerSettings(const Options& options) {
  LayerSettings settings;
  if (options.Has("activation")) {
    settings.activations = ParseActivations(options.Get("activation").String());
  }
  settings.output_activation = ParseActivation(options.Get("output_activation").String());
  settings.output_activation_given = options.Has("output_activation");
  settings.hidden_biases = options.Get("hidden_bias").Ints();
  return settings;
}

LossSettings ParseLossSettings(const Options& options) {
  const std::string name = options.Get("loss").String();
  const auto kind =
      static_cast<Loss::Kind>(std::ranges::find(kLossNames, name) - kLossNames.begin());
  if (kind != Loss::kHuber && options.Has("huber_delta")) {
    Fail(Fault::kInvalidArgument, "option \"huber_delta\" does not apply to the loss ", name);
  }
  return {kind, options.Has("loss"), options.IfSet<double>("huber_delta")};
}

ShapeFlags ParseShapeFlags(const Options& options) {
  return {options.Get("increasing").Ints(), options.Get("decreasing").Ints(),
          options.Get("convex").Ints()};
}

Allowance ParseAllowance(const Options& options) {
  return {options.Value<int>("threads"), options.IfSet<double>("max_seconds")};
}

std::string_view Name(Loss::Kind kind) { return kLossNames[kind]; }

}  // namespace uat
