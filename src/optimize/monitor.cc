#include "optimize/monitor.h"

#include <algorithm>
#include <utility>

namespace uat {
namespace {

// The callback runs at every chance at first, and then less often, down to ten times a second.
constexpr double kLongestInterval = 0.1;
constexpr double kIntervalOverElapsed = 0.02;

}  // namespace

Monitor::Monitor(Team team, Allowance allowance, ProgressCallback callback)
    : team_(std::move(team)),
      threads_(allowance.threads),
      max_seconds_(allowance.max_seconds.value_or(std::numeric_limits<double>::infinity())),
      callback_(std::move(callback)) {}

double Monitor::Seconds() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

void Monitor::Watch(std::function<double()> error, std::function<Model()> best) {
  if (shows_finished_) return;
  error_ = std::move(error);
  progress_.best = std::move(best);
}

void Monitor::KeepShowing(const Model& finished) {
  Watch([error = progress_.error] { return error; }, [&finished] { return finished; });
  shows_finished_ = true;
}

void Monitor::WhileShowing(std::function<Model()> best, FunctionRef<void()> work) {
  Watch([error = progress_.error] { return error; }, std::move(best));
  const bool before = std::exchange(shows_finished_, true);
  try {
    work();
  } catch (...) {
    shows_finished_ = before;
    throw;
  }
  shows_finished_ = before;
}

void Monitor::BeginPart(const char* stage, double share) {
  part_stage_ = stage;
  part_seconds_ = Seconds();
  part_start_ += std::exchange(part_share_, share);
  fit_start_ = fit_share_ = stage_start_ = stage_share_ = done_ = 0;
  acknowledged_ = false;
  stopping_ = cancelled_;  // the last part may have run out of time just as it ended
}

void Monitor::BeginFit(double share) {
  fit_start_ += fit_share_;
  fit_share_ = share * (1 - fit_start_);
  stage_start_ = stage_share_ = done_ = 0;
}

void Monitor::BeginStage(const char* stage, double share, int64_t runs) {
  progress_.stage = part_stage_ != nullptr ? part_stage_ : stage;
  stage_start_ += stage_share_;
  stage_share_ = share * (1 - stage_start_);
  stage_runs_ = static_cast<double>(std::max<int64_t>(runs, 1));
  done_ = 0;
}

void Monitor::Poll() {
  if (std::this_thread::get_id() != caller_ || stopping_ || acknowledged_) return;
  const double now = Seconds();
  if (now - part_seconds_ >= max_seconds_) stopping_ = true;
  if (!callback_ || !error_ || now < next_call_) return;
  const double of_fit = stage_start_ + stage_share_ * std::min(1.0, done_ / stage_runs_);
  const double fraction = fit_share_ > 0 ? fit_start_ + fit_share_ * of_fit : of_fit;
  progress_.fraction = part_share_ > 0 ? part_start_ + part_share_ * fraction : fraction;
  progress_.seconds = now;
  progress_.error = error_();
  if (!callback_(progress_)) stopping_ = cancelled_ = true;
  next_call_ = Seconds() + std::min(kLongestInterval, kIntervalOverElapsed * now);
}

void Monitor::Check() {
  Poll();
  if (stopping_ && team_.alone()) throw Interrupted();
}

void Monitor::Sum(std::span<double> values) {
  if (team_.Sum(values, stopping_) > 0) throw Interrupted();
}

StopReason Monitor::Acknowledge() {
  acknowledged_ = true;
  stopping_ = false;
  cancelling_rank_ = team_.FirstRank(cancelled_);
  return cancelling_rank_ >= 0 ? StopReason::kCancelled : StopReason::kTimeLimit;
}

}  // namespace uat
