// How well a search's best model does, measured on all its samples.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "approximate/diagnosis/diagnosis.h"
#include "approximate/pieces/seams.h"

namespace uat {

struct SlopeSummary {
  double max_error;                // infinite if a slope that has a goal was measured nowhere
  std::vector<double> max_errors;  // along each input; NaN where none was measured
  std::optional<double> noise;     // of the differences
};

struct ApproximationSummary {
  StopReason stop_reason;
  // With no samples the two errors are infinite, and there is no worst point.
  double max_error;
  double goal_ratio;
  std::vector<double> max_errors;  // of each output
  Point worst_point;
  int64_t evaluations;
  int64_t rows;
  int64_t held_out_rows;
  double float_error;
  std::optional<SlopeSummary> slopes{};  // if they have a goal
  std::optional<Seams> seams{};          // of pieces, or of a wrapped angle
  std::optional<Diagnosis> diagnosis{};  // if the goal is missed
  std::vector<std::string> warnings{};
};

// `best` is wrapped (angles/angles.h). A search that is not over counts as cancelled.
ApproximationSummary Summarize(const Search& search, const Model& best, const Findings& findings);

}  // namespace uat
