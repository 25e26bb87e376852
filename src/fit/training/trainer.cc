#include "fit/training/trainer.h"

#include <limits>

#include "fit/default/selection.h"
#include "platform/parallel.h"

namespace uat {
namespace {

// Unwinds a run that cannot catch up with its rival.
struct GaveUp {};

// A run with a rival is measured this many times. Levenberg-Marquardt needs a few steps between
// measurements to show a trend.
constexpr int64_t kTestsInRun = 8;
constexpr int64_t kFewestStepsBetweenTests = 5;

}  // namespace

void Trainer::Train(const char* stage, double share, std::vector<Trial>& trials) {
  std::vector<Trial*> pointers;
  for (Trial& trial : trials) pointers.push_back(&trial);
  Train(stage, share, pointers);
}

void Trainer::Train(const char* stage, double share, const std::vector<Trial*>& trials) {
  monitor_.BeginStage(stage, share, std::ssize(trials));
  for (Trial* trial : trials) {
    trial->Start();
    Offer(*trial, std::numeric_limits<double>::infinity(), false);
  }
  // Or another thread could finish a small trial before this one has heard of a stop.
  monitor_.Poll();
  // Only the calling thread may use a team's collective, so there the threads share out the rows.
  const int threads =
      monitor_.team().alone()
          ? ThreadsFor(std::ssize(trials), std::numeric_limits<double>::max(), monitor_.threads())
          : 1;
  ParallelFor(
      std::ssize(trials), threads, [&](int64_t index, int /*worker*/) { Train(*trials[index]); },
      [&] { monitor_.Poll(); });
}

// Keeps the trial's parameters up to date, or when it stops early, the best so far.
void Trainer::Observe(Trial& trial, const Run& now) {
  std::vector<double> kept = std::exchange(trial.run.parameters, now.parameters);
  trial.run.steps = now.steps;
  const double loss = trial.stop_early ? HeldOutLoss(trial) : now.loss;
  const bool judged_later = trial.robust || (trial.held_out && !trial.stop_early);
  Offer(trial, loss, !judged_later);
  if (!trial.stop_early) return;
  if (loss >= trial.held_out_loss) {
    trial.run.parameters = std::move(kept);
  } else {
    trial.held_out_loss = loss;
  }
}

// Between tests, the trial's held-out loss is that of the last test.
void Trainer::GiveUpIfHopeless(Trial& trial) const {
  const int64_t interval = std::max(trial.method.steps / kTestsInRun, kFewestStepsBetweenTests);
  if (!trial.rival_loss || trial.run.steps == 0 || trial.run.steps % interval != 0) return;
  const double before = std::exchange(trial.held_out_loss, HeldOutLoss(trial));
  const int64_t tests_left = (trial.method.steps - trial.run.steps) / interval;
  if (CannotCatchUp(before, trial.held_out_loss, tests_left, *trial.rival_loss)) throw GaveUp();
}

void Trainer::Train(Trial& trial) {
  Run run = trial.run;
  run.observer = [&](const Run& now) {
    Observe(trial, now);
    GiveUpIfHopeless(trial);
  };
  const Term residuals = trial.samples.Residuals(trial.robust ? losses_.robust : losses_.chosen);
  try {
    Optimize({trial.architecture, {residuals}, trial.penalty, monitor_, trial.signs}, trial.method,
             run);
  } catch (const GaveUp&) {
    monitor_.Advance(1 - static_cast<double>(run.steps) / static_cast<double>(trial.method.steps));
  } catch (const Error& error) {
    // A candidate that diverges only loses.
    if (error.fault() != Fault::kDiverged || !trial.held_out || trial.stop_early) throw;
    trial.held_out_loss = trial.run.loss = std::numeric_limits<double>::infinity();
    return;
  }
  run.observer = nullptr;
  run.parameters = std::move(trial.run.parameters);
  trial.run = std::move(run);
  if (!trial.held_out) return;
  trial.held_out_loss = HeldOutLoss(trial);
  Offer(trial, trial.held_out_loss, true);
}

double Trainer::HeldOutLoss(const Trial& trial) const {
  return LossOf(trial, trial.held_out->Residuals(losses_.chosen), monitor_);
}

// A loss is `trusted` unless it is the training loss of a candidate that has yet to meet its
// held-out rows, which may be low from overfitting. Such a loss counts only until there is a
// trusted one.
void Trainer::Offer(const Trial& trial, double loss, bool trusted) {
  const std::lock_guard lock(mutex_);
  if (best_ && (trusted == best_trusted_ ? loss >= best_loss_ : !trusted)) return;
  best_ = trial;
  best_loss_ = loss;
  best_trusted_ = trusted;
}

std::optional<Trial> Trainer::Best() const {
  const std::lock_guard lock(mutex_);
  return best_;
}

double Trainer::BestLoss() const {
  const std::lock_guard lock(mutex_);
  return best_loss_;
}

}  // namespace uat
