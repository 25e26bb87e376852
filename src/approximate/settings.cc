#include "approximate/settings.h"

namespace uat {

ApproximationSettings ParseApproximationSettings(const Options& options) {
  constexpr int64_t kFewestEvaluations = 4;
  const std::optional<int64_t> max_evaluations = options.IfSet<int64_t>("max_evaluations");
  if (max_evaluations && *max_evaluations < kFewestEvaluations) {
    Fail(Fault::kInvalidArgument, "option \"max_evaluations\" is ", *max_evaluations,
         "; fitting and checking need at least ", kFewestEvaluations);
  }
  std::optional<Form> form;
  if (options.Has("form")) form = options.Get("form").String() == "any" ? Form::kAny : Form::kPlain;
  return {.goal = Goal(options.Get("tolerance").Numbers(), options.Get("relative").Numbers()),
          .slope_tolerances = options.Get("slope_tolerance").Numbers(),
          .shape = ParseShapeFlags(options),
          .form = form,
          .skips_invalid = options.Get("invalid").String() == "skip",
          .border_distance = options.Value<double>("border_distance"),
          .log_inputs = options.Get("log_inputs").Ints(),
          .periods =
              options.Has("periodic") ? options.Get("periodic").Numbers() : std::vector<double>(),
          .has_jacobians = options.Value<bool>("jacobians"),
          .effort = options.Value<double>("effort"),
          .seed = options.Value<int64_t>("seed"),
          .max_evaluations = max_evaluations,
          .max_parameters = options.IfSet<int64_t>("max_parameters"),
          .allowance = ParseAllowance(options),
          .default_fit = ParseFitSettings(Options())};
}

}  // namespace uat
