#include "platform/pool.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

#include "base/limits.h"
#include "platform/backoff.h"
#include "platform/float_mode.h"
#include "platform/threads.h"

#if !defined(_WIN32)
#include <pthread.h>
#endif

namespace uat {
namespace {

// The pool holds no lock and owns no memory, so that a forked child can start again from a new one.
class Pool {
 public:
  bool busy() const { return busy_; }
  int size() const { return size_; }
  bool Acquire() { return !busy_.exchange(true); }

  void RunAndRelease(int threads, FunctionRef<void(int)> work, FunctionRef<void()> wait) {
    Grow(threads - 1);
    work_ = &work;
    next_worker_ = 1;
    finished_ = 0;
    seats_ = threads - 1;
    Wake(threads - 1);
    work(0);
    const int joined = threads - 1 - seats_.exchange(0);
    for (Backoff backoff; finished_ != joined; backoff.Wait()) wait();
    busy_ = false;
  }

  // The pool stays acquired, so that any later call runs on its own thread.
  void Stop() {
    stopping_ = true;
    Wake(size_);
    for (int index = 0; index < size_; ++index) JoinThread(threads_[index]);
  }

 private:
  // If a thread cannot be made, those that exist do the work.
  void Grow(int size) {
    while (size_ < size && StartThread(threads_[size_], Serve, this)) ++size_;
  }

  static void Serve(void* argument) {
    Pool& pool = *static_cast<Pool*>(argument);
    FloatMode::Computing().Enter();
    for (uint32_t seen = pool.signal_; !pool.stopping_; seen = pool.signal_) {
      if (pool.TakeSeat()) {
        (*pool.work_)(pool.next_worker_++);
        ++pool.finished_;
      }
      pool.AwaitSignal(seen);
    }
  }

  bool TakeSeat() {
    int seats = seats_;
    while (seats > 0 && !seats_.compare_exchange_weak(seats, seats - 1)) {
    }
    return seats > 0;
  }

  void AwaitSignal(uint32_t seen) {
    for (Backoff backoff; !backoff.WouldNap(); backoff.Wait()) {
      if (signal_ != seen) return;
    }
    ++sleepers_;
    while (signal_ == seen) SleepOn(signal_, seen);
    --sleepers_;
  }

  void Wake(int count) {
    ++signal_;
    if (sleepers_ > 0) WakeSleepers(signal_, count);
  }

  std::atomic<bool> busy_ = false;
  std::atomic<bool> stopping_ = false;
  std::atomic<uint32_t> signal_ = 0;
  std::atomic<int> sleepers_ = 0;
  std::atomic<int> seats_ = 0;  // for threads that have yet to join the current work
  std::atomic<int> next_worker_ = 0;
  std::atomic<int> finished_ = 0;
  const FunctionRef<void(int)>* work_ = nullptr;
  std::array<Thread, kMaxThreads> threads_{};
  std::atomic<int> size_ = 0;
};

constinit Pool pool;

// Windows has no fork, and there the threads keep the library loaded.
#if !defined(_WIN32)
[[gnu::constructor]] void RestartInForkedChildren() {
  pthread_atfork(nullptr, nullptr, [] { std::construct_at(&pool); });
}

// The pool can be busy here only if the process exits while another thread computes.
[[gnu::destructor]] void StopAtUnload() {
  if (pool.Acquire()) pool.Stop();
}
#endif

}  // namespace

void RunOnPool(int threads, FunctionRef<void(int)> work, FunctionRef<void()> wait) {
  if (threads > 1 && pool.Acquire()) {
    pool.RunAndRelease(threads, work, wait);
  } else {
    work(0);
  }
}

bool PoolIsBusy() { return pool.busy(); }

int ThreadsWithRoom(int threads) {
  // Those that have started cost no more.
  int fitting = std::min(threads, pool.size() + 1);
  while (fitting < threads && HasRoomForThreads(fitting)) ++fitting;
  return fitting;
}

}  // namespace uat
