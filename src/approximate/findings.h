// What a search has found out, apart from its model.
#pragma once

#include <optional>

#include "approximate/diagnosis/counterexample.h"
#include "approximate/diagnosis/singularity.h"
#include "approximate/slopes/short_steps.h"
#include "approximate/slopes/wrong_jacobians.h"

namespace uat {

struct Findings {
  std::optional<StopReason> stop_reason;  // once it is over
  double noise_ratio = 0;
  Singularity singularity = Singularity::kNone;    // at the worst point, if the goal is missed
  std::optional<Counterexample> counterexample;    // to the shape, likewise
  std::optional<double> pieces_needed;             // if it gave up since they would be too many
  int64_t mislabelled = 0;                         // points of the last check
  std::vector<std::pair<int64_t, int64_t>> twins;  // samples that are whole periods apart
  std::optional<WrongJacobian> wrong_jacobian;
  // Looked for only if the goal holds otherwise. The worst is first.
  std::vector<HiddenSlopeError> hidden_slope_errors;
};

// Then no model is known to meet the goal on the slopes, however well it matches the Jacobians.
inline bool JacobiansBreakSlopeGoal(const Findings& findings) {
  return findings.wrong_jacobian && findings.wrong_jacobian->breaks_slope_goal;
}

inline bool HiddenErrorBreaksSlopeGoal(const Findings& findings) {
  return !findings.hidden_slope_errors.empty() &&
         findings.hidden_slope_errors.front().slope.GoalRatio() > 1;
}

inline bool MissedBorders(const Search& search, const Findings& findings) {
  return findings.mislabelled > 0 || search.border_distance > search.settings.border_distance;
}

}  // namespace uat
