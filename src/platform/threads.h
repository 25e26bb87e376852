// What the pool needs of the operating system. posix_threads.cc and windows_threads.cc supply it.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/function_ref.h"

namespace uat {

// The CPUs that the calling thread may use, limited by its container's quota.
int AvailableCpus();

// Whether this many more threads and a scratch buffer take at most half of the free address space.
bool HasRoomForThreads(int threads);

struct Thread {
  void (*run)(void* argument) = nullptr;
  void* argument = nullptr;
  uintptr_t handle = 0;
};

// False if it cannot be made. `thread` must stay where it is. The thread takes no signals.
bool StartThread(Thread& thread, void (*run)(void* argument), void* argument);
void JoinThread(const Thread& thread);

// Sleeps if `word` is still `seen`, until it is woken or for no reason.
void SleepOn(std::atomic<uint32_t>& word, uint32_t seen);
// Wakes at least `count` of them, if so many sleep.
void WakeSleepers(std::atomic<uint32_t>& word, int count);

// Gives up the processor for the shortest time that is worth a system call.
void Nap();

// A pthread_cancel of the calling thread waits until `work` is done.
void WithoutCancellation(FunctionRef<void()> work);

}  // namespace uat
