// What a search has found out, apart from its model.
#pragma once

#include <optional>

#include "approximate/counterexample.h"
#include "approximate/singularity.h"

namespace uat {

struct Findings {
  std::optional<StopReason> stop_reason;  // once it is over
  double noise_ratio = 0;
  Singularity singularity = Singularity::kNone;    // at the worst point, if the goal is missed
  std::optional<Counterexample> counterexample;    // to the shape, likewise
  std::optional<double> pieces_needed;             // if it gave up since they would be too many
  int64_t mislabelled = 0;                         // points of the last check
  std::vector<std::pair<int64_t, int64_t>> twins;  // samples that are whole periods apart
};

inline bool MissedBorders(const Search& search, const Findings& findings) {
  return findings.mislabelled > 0 || search.border_distance > search.settings.border_distance;
}

}  // namespace uat
