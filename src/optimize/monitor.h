// Progress, cancelling and the time limit, shared by all the threads of one long call.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <limits>
#include <optional>
#include <thread>

#include "model/model.h"
#include "optimize/stop_reason.h"
#include "optimize/team.h"

namespace uat {

struct Progress {
  const char* stage;
  double fraction;
  double seconds;
  double error;  // of the best model so far
  std::function<Model()> best;
};

// Returns whether to go on.
using ProgressCallback = std::function<bool(const Progress&)>;

// Unwinds a run that has been told to stop.
struct Interrupted {};

// What a long call may use.
struct Allowance {
  int threads = 0;  // 0 leaves it to the library
  std::optional<double> max_seconds{};
};

class Monitor {
 public:
  Monitor(Team team, Allowance allowance, ProgressCallback callback);

  const Team& team() const { return team_; }
  int threads() const { return threads_; }
  double Seconds() const;
  bool stopping() const { return stopping_; }

  // Keeps only this share of max_seconds.
  void ShortenTime(double share) { max_seconds_ *= share; }
  void MoveToThisThread() { caller_ = std::this_thread::get_id(); }

  // Says where the callback finds the best model so far, and its error.
  void Watch(std::function<double()> error, std::function<Model()> best);
  // From now on the callback sees this model and the last error, whatever else is watched.
  void KeepShowing(const Model& finished);
  // The same, but only while `work` runs.
  void WhileShowing(std::function<Model()> best, FunctionRef<void()> work);

  // Starts a piece of work that has max_seconds to itself, and takes this share of all progress. A
  // `stage` that is not null names all of its stages.
  void BeginPart(const char* stage, double share);

  // Starts one of several fits within a part. It takes this share of what remains of the part.
  void BeginFit(double share);

  // This `share` of what remains of the fit is split evenly among `runs` runs, each of which
  // advances by 1 in all.
  void BeginStage(const char* stage, double share, int64_t runs);
  void Advance(double part_of_run) { done_ += part_of_run; }

  // Runs the callback if it is due and this is the calling thread.
  void Poll();
  // Polls, and throws Interrupted if it is time to stop. A team stops only in Sum, all at once.
  void Check();
  void Sum(std::span<double> values);

  // After Interrupted: lets the work that is left run to its end, and gives the reason.
  StopReason Acknowledge();
  // Who cancelled, for a message.
  int64_t cancelling_rank() const { return cancelling_rank_; }

 private:
  using Clock = std::chrono::steady_clock;

  Team team_;
  int threads_;
  double max_seconds_;
  ProgressCallback callback_;
  Progress progress_{"starting", 0, 0, std::numeric_limits<double>::quiet_NaN(), nullptr};
  std::function<double()> error_;
  bool shows_finished_ = false;
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point start_ = Clock::now();
  double next_call_ = 0;
  const char* part_stage_ = nullptr;
  double part_seconds_ = 0;  // at its start
  double part_start_ = 0;
  double part_share_ = 0;  // 0 until there are parts
  double fit_start_ = 0;
  double fit_share_ = 0;  // 0 until there are several fits
  double stage_start_ = 0;
  double stage_share_ = 0;
  double stage_runs_ = 1;
  std::atomic<double> done_ = 0;
  std::atomic<bool> stopping_ = false;
  bool cancelled_ = false;
  bool acknowledged_ = false;
  int64_t cancelling_rank_ = -1;
};

}  // namespace uat
