#include "platform/backoff.h"

#include <thread>

#include "platform/threads.h"

namespace uat {
namespace {

// Together a few hundred microseconds, which bridges the gaps between the calls of a training loop.
constexpr int kSpinRounds = 500;
constexpr int kYieldRounds = 500;

}  // namespace

bool Backoff::WouldNap() const { return rounds_ == kSpinRounds + kYieldRounds; }

void Backoff::Wait() {
  if (WouldNap()) {
    Nap();
  } else if (rounds_++ >= kSpinRounds) {
    std::this_thread::yield();
  } else {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
  }
}

}  // namespace uat
