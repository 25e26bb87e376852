#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <csignal>
#include <ctime>

#include "base/limits.h"
#include "platform/address_space.h"
#include "platform/cpu_limit.h"
#include "platform/threads.h"

#if defined(__linux__)
#include <linux/futex.h>
#include <sys/syscall.h>
#endif

namespace uat {
namespace {

// The address space that a thread reserves: its stack, and the heap that glibc's malloc gives it.
size_t ThreadBytes() {
  constexpr size_t kHeapBytes = size_t{64} << 20U;
  pthread_attr_t defaults;
  size_t stack_bytes = 0;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &stack_bytes);
  pthread_attr_destroy(&defaults);
  return stack_bytes + kHeapBytes;
}

void* RunThread(void* argument) {
#if defined(__linux__)
  pthread_setname_np(pthread_self(), "uat");
#endif
  const Thread& thread = *static_cast<Thread*>(argument);
  thread.run(thread.argument);
  return nullptr;
}

}  // namespace

#if defined(__linux__)
int AvailableCpus() {
  static constinit std::atomic<int> quota = -1;
  if (quota < 0) quota = QuotaCpus("/proc/self/cgroup", "/sys/fs/cgroup");
  const int limit = quota > 0 ? quota.load() : kMaxThreads;

  std::array<cpu_set_t, 8> allowed{};  // 1,024 CPUs each
  if (sched_getaffinity(0, sizeof(allowed), allowed.data()) != 0) return 1;
  return std::clamp(CPU_COUNT_S(sizeof(allowed), allowed.data()), 1, limit);
}

void SleepOn(std::atomic<uint32_t>& word, uint32_t seen) {
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, seen, nullptr);
}

void WakeSleepers(std::atomic<uint32_t>& word, int count) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, count);
}
#else
int AvailableCpus() {
  return static_cast<int>(std::clamp<int64_t>(sysconf(_SC_NPROCESSORS_ONLN), 1, kMaxThreads));
}

void SleepOn(std::atomic<uint32_t>& word, uint32_t seen) { word.wait(seen); }

void WakeSleepers(std::atomic<uint32_t>& word, int /*count*/) { word.notify_all(); }
#endif

bool HasRoomForThreads(int threads) {
  return HasRoomFor(2 * (threads * ThreadBytes() + kScratchBytes));
}

bool StartThread(Thread& thread, void (*run)(void* argument), void* argument) {
  thread = {run, argument};
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);  // the host's signals go to the host's threads
  pthread_t handle{};
  const bool started = pthread_create(&handle, nullptr, RunThread, &thread) == 0;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  thread.handle = std::bit_cast<uintptr_t>(handle);
  return started;
}

void JoinThread(const Thread& thread) {
  pthread_join(std::bit_cast<pthread_t>(thread.handle), nullptr);
}

void Nap() {
  constexpr timespec kNap{.tv_sec = 0, .tv_nsec = 50'000};
  nanosleep(&kNap, nullptr);
}

void WithoutCancellation(FunctionRef<void()> work) {
  int state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
  work();
  pthread_setcancelstate(state, nullptr);
}

}  // namespace uat
