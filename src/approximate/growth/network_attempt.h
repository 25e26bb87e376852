// The training of one network of one size, in segments of a few steps.
//
// After each segment the network is measured on all the samples. Then it is checked if it looks
// good enough, given up if it converges too slowly to meet the goal, and otherwise trained on, now
// with its worst samples too (training_set.h).
#pragma once

#include <optional>
#include <vector>

#include "approximate/growth/scaled_stack.h"
#include "approximate/growth/training_set.h"
#include "approximate/work_budget.h"

namespace uat {

class NetworkAttempt {
 public:
  // `set` holds the samples that smaller networks were trained on, and is filled up.
  NetworkAttempt(Search& search, ScaledStack network, TrainingSet set);

  // Gives a reason to stop the search, or nothing if it is time to leave this size. The last size
  // gets more patience.
  Resumable<std::optional<StopReason>> Train(WorkBudget& budget, bool is_last);

  const ScaledStack& network() const { return network_; }
  const TrainingSet& set() const { return set_; }
  // After Train has given nothing: the least worst ratio of any segment.
  double least_ratio() const { return least_ratios_.back(); }

 private:
  // Each returns whether the network has converged.
  bool TrainSegment(WorkBudget& budget);
  bool Descend(const Samples& samples, WorkBudget& budget);

  Search& search_;
  ScaledStack network_;
  TrainingSet set_;
  double damping_ = 0;
  std::vector<double> least_ratios_;  // the least worst ratio so far, after each segment
};

// About the work that an attempt with these layers takes.
double WorkOfAttempt(const Search& search, const Architecture& layers);

}  // namespace uat
