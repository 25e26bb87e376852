// Approximating a function to a goal, as a dialogue: it asks for points, and is told their values.
// This is the top of the folder: options come in and a report goes out, and all below works on
// typed settings and summaries. plan.h does the work.
#pragma once

#include <optional>

#include "approximate/plan.h"
#include "fit/result.h"

namespace uat {

class Approximation {
 public:
  // With 0 outputs, the first values say how many there are.
  Approximation(const Box& box, int64_t outputs, const Options& options, ProgressCallback progress);
  Approximation(const Approximation&) = delete;
  Approximation& operator=(const Approximation&) = delete;

  const SampleStore& samples() const { return search_.samples; }

  // Samples from an earlier run. They must come before the first Ask.
  void Add(Matrix<const double> x, Matrix<const double> y, const double* jacobians);

  // These must come before the first Ask too.
  void SetStart(const Model& start);
  void ExpectRegions();

  // The points that wait for labels, if any do, and else those that wait for values.
  bool wants_labels() const { return !search_.given_labels.pending().empty(); }
  const std::deque<Point>& pending() const {
    return wants_labels() ? search_.given_labels.pending() : search_.samples.pending();
  }

  // Works until some points are pending, or the search is over and none is. After a failure, the
  // next call starts over from the samples and the best model.
  void Ask();
  void Tell(Matrix<const double> y, const double* jacobians);
  void TellLabels(std::span<const int32_t> labels);

  // The best model, with its report. Before the search is over, it counts as cancelled.
  Result Best() const;

 private:
  void WorkUntilPending();
  void RequireNotStarted(std::string_view what) const;
  void CapEvaluationsByTime();

  Search search_;
  Json recorded_options_;
  Findings findings_;
  std::optional<Resumable<>> work_;
  bool started_ = false;
  bool out_of_time_ = false;
  int64_t timed_evaluations_ = 0;
  double least_seconds_for_point_ = std::numeric_limits<double>::infinity();
  double asked_at_ = 0;  // seconds
  int64_t allowed_evaluations_ = 0;
};

}  // namespace uat
