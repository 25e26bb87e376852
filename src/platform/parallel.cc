#include "platform/parallel.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>

#include "base/limits.h"
#include "platform/backoff.h"
#include "platform/environment.h"
#include "platform/interrupt.h"
#include "platform/pool.h"
#include "platform/threads.h"

namespace uat {
namespace {

// About 25 microseconds, which is what waking a thread costs.
constexpr double kWorkForOneThread = 2e6;

constinit std::atomic<int> thread_limit = 0;

int EnvironmentLimit() {
  const char* text = EnvironmentVariable("UAT_NUM_THREADS");
  return static_cast<int>(std::clamp<int64_t>(std::strtoll(text, nullptr, 10), 0, kMaxThreads));
}

const int environment_limit = EnvironmentLimit();

// Keeps the first exception of any thread.
class FirstFailure {
 public:
  void Catch(FunctionRef<void()> work) noexcept {
    try {
      work();
    } catch (...) {
      if (!failed_.exchange(true)) exception_ = std::current_exception();
    }
  }
  bool failed() const { return failed_; }
  void Rethrow() const {
    if (failed_) std::rethrow_exception(exception_);
  }

 private:
  std::atomic<bool> failed_ = false;
  std::exception_ptr exception_;
};

void Share(int64_t tasks, int threads, Task task, FunctionRef<void()> wait, FirstFailure& failure) {
  std::atomic<int64_t> next = 0;
  const auto work = [&](int worker) {
    failure.Catch([&] {
      for (int64_t index = next++; index < tasks && !failure.failed(); index = next++) {
        if (worker == 0) CheckForInterrupt();
        task(index, worker);
      }
    });
  };
  // Other threads use this frame, so a pthread_cancel has to wait until they are done.
  WithoutCancellation([&] { RunOnPool(threads, work, [&] { failure.Catch(wait); }); });
  failure.Rethrow();
}

}  // namespace

void SetThreadLimit(int threads) { thread_limit = threads; }

int ThreadLimit() {
  if (const int limit = thread_limit; limit > 0) return limit;
  return environment_limit > 0 ? environment_limit : AvailableCpus();
}

int ThreadsFor(int64_t tasks, double work, int limit) {
  const double useful = std::min(static_cast<double>(tasks), work / kWorkForOneThread);
  if (useful < 2 || limit == 1 || PoolIsBusy()) return 1;
  const int allowed = limit > 0 ? std::min(limit, ThreadLimit()) : ThreadLimit();
  return ThreadsWithRoom(static_cast<int>(std::min<double>(useful, allowed)));
}

void ParallelFor(int64_t tasks, int threads, Task task) {
  ParallelFor(tasks, threads, task, [] {});
}

void ParallelFor(int64_t tasks, int threads, Task task, FunctionRef<void()> wait) {
  FirstFailure failure;
  Share(tasks, threads, task, wait, failure);
}

void ParallelInOrder(int64_t tasks, int threads, Task task, FunctionRef<void(int worker)> commit) {
  FirstFailure failure;
  std::atomic<int64_t> committed = 0;
  const auto task_then_commit = [&](int64_t index, int worker) {
    task(index, worker);
    for (Backoff backoff; committed != index; backoff.Wait()) {
      if (failure.failed()) return;
    }
    commit(worker);
    committed = index + 1;
  };
  Share(
      tasks, threads, task_then_commit, [] {}, failure);
}

}  // namespace uat
