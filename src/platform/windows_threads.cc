#include <process.h>
#include <windows.h>

#include <algorithm>
#include <bit>

#include "base/limits.h"
#include "platform/address_space.h"
#include "platform/threads.h"

namespace uat {
namespace {

// What Linux reserves. The default is the host program's own, which is often 1 MiB.
constexpr unsigned kStackBytes = 8U << 20U;

unsigned __stdcall RunThread(void* argument) {
  const Thread& thread = *static_cast<Thread*>(argument);
  thread.run(thread.argument);
  return 0;
}

// A library cannot wait for its threads while it is being unloaded, as they need the loader's lock
// to end. So once it has any, it stays until the process ends.
bool KeepLibraryLoaded() {
  HMODULE library = nullptr;
  return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                            reinterpret_cast<const wchar_t*>(&kStackBytes), &library) != 0;
}

}  // namespace

// Those of one processor group, which has at most 64.
int AvailableCpus() {
  DWORD_PTR process = 0;
  DWORD_PTR system = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &process, &system);
  // The mask is empty for a process that spans several groups.
  const int64_t cpus = process != 0 ? std::popcount(process) : GetActiveProcessorCount(0);
  return static_cast<int>(std::clamp<int64_t>(cpus, 1, kMaxThreads));
}

// Windows has no `ulimit -v`.
bool HasRoomFor(size_t /*bytes*/) { return true; }
bool HasRoomForThreads(int /*threads*/) { return true; }

bool StartThread(Thread& thread, void (*run)(void* argument), void* argument) {
  if (!KeepLibraryLoaded()) return false;
  thread = {run, argument};
  thread.handle = _beginthreadex(nullptr, kStackBytes, RunThread, &thread,
                                 STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  return thread.handle != 0;
}

void JoinThread(const Thread& thread) {
  auto* const handle = reinterpret_cast<HANDLE>(thread.handle);
  WaitForSingleObject(handle, INFINITE);
  CloseHandle(handle);
}

void SleepOn(std::atomic<uint32_t>& word, uint32_t seen) {
  WaitOnAddress(&word, &seen, sizeof(seen), INFINITE);
}

void WakeSleepers(std::atomic<uint32_t>& word, int /*count*/) { WakeByAddressAll(&word); }

// The shortest real sleep is a tick of 16 ms, which would stall every step of a fit.
void Nap() { Sleep(0); }

void WithoutCancellation(FunctionRef<void()> work) { work(); }

}  // namespace uat
