// An approximation's options, parsed once. Below this, nothing looks an option up by its name.
#pragma once

#include <optional>
#include <vector>

#include "approximate/goal.h"
#include "base/options.h"
#include "fit/settings.h"

namespace uat {

enum class Form { kPlain, kAny };

struct ApproximationSettings {
  Goal goal;
  std::vector<double> slope_tolerances;  // one for all inputs, or one for each
  ShapeFlags shape;
  std::optional<Form> form;
  bool skips_invalid;
  double border_distance;           // as a share of each side of the box
  std::vector<int64_t> log_inputs;  // flags: one for all, or one for each
  std::vector<double> periods;      // likewise, or none if the option is not set
  bool has_jacobians;
  double effort;
  int64_t seed;
  std::optional<int64_t> max_evaluations;
  std::optional<int64_t> max_parameters;
  Allowance allowance;
  FitSettings default_fit;  // for a search that hands its samples to the default fit
};

ApproximationSettings ParseApproximationSettings(const Options& options);

}  // namespace uat
