// Runs trials side by side, and remembers the best in case the work is interrupted.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "fit/training/trial.h"

namespace uat {

// What a fit's trials minimise, one loss for each output.
struct Losses {
  std::vector<Loss> chosen;  // by the caller; every trial is judged by these
  std::vector<Loss> robust;
  double unit = 1;  // the size of a chosen loss, where the error is the targets' whole spread
};

class Trainer {
 public:
  Trainer(Monitor& monitor, Losses losses) : monitor_(monitor), losses_(std::move(losses)) {}

  Monitor& monitor() const { return monitor_; }
  const Losses& losses() const { return losses_; }

  // Takes `share` of the progress that remains.
  void Train(const char* stage, double share, const std::vector<Trial*>& trials);
  void Train(const char* stage, double share, std::vector<Trial>& trials);

  std::optional<Trial> Best() const;
  double BestLoss() const;

 private:
  void Train(Trial& trial);
  void Observe(Trial& trial, const Run& now);
  void GiveUpIfHopeless(Trial& trial) const;
  double HeldOutLoss(const Trial& trial) const;
  void Offer(const Trial& trial, double loss, bool trusted);

  Monitor& monitor_;
  Losses losses_;
  mutable std::mutex mutex_;
  std::optional<Trial> best_;
  double best_loss_ = std::numeric_limits<double>::quiet_NaN();
  bool best_trusted_ = false;
};

}  // namespace uat
