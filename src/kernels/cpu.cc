#include "kernels/cpu.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "platform/environment.h"

#if defined(_WIN32) && defined(_M_X64)
#include <intrin.h>
#endif

namespace uat {
namespace {

constexpr std::array kTargets = {SimdTarget::kAvx512, SimdTarget::kAvx2, SimdTarget::kBaseline};

#if defined(_WIN32) && defined(_M_X64)
// MSVC has no __builtin_cpu_supports. The bits are those of Intel's manual, under CPUID and XCR0.
#if defined(__GNUC__)
[[gnu::target("xsave")]]
#endif
bool CpuidOffers(SimdTarget target) {
  constexpr unsigned kFmaXsaveAvx = 1U << 12U | 1U << 27U | 1U << 28U;
  constexpr unsigned kAvx2Bmi2 = 1U << 5U | 1U << 8U;
  constexpr unsigned kAvx512FDqBwVl = 1U << 16U | 1U << 17U | 1U << 30U | 1U << 31U;
  constexpr unsigned kSavesYmm = 0x06;
  constexpr unsigned kSavesZmm = 0xE6;
  const auto has = [](auto word, unsigned bits) {
    return (static_cast<unsigned>(word) & bits) == bits;
  };
  std::array<int, 4> words{};  // EAX, EBX, ECX, EDX
  __cpuidex(words.data(), 1, 0);
  if (!has(words[2], kFmaXsaveAvx)) return false;
  __cpuidex(words.data(), 7, 0);
  if (target == SimdTarget::kAvx2) return has(words[1], kAvx2Bmi2) && has(_xgetbv(0), kSavesYmm);
  return has(words[1], kAvx2Bmi2 | kAvx512FDqBwVl) && has(_xgetbv(0), kSavesZmm);
}
#endif

bool Runs(SimdTarget target) {
  if (target == SimdTarget::kBaseline) return true;
#if defined(_WIN32) && defined(_M_X64)
  return CpuidOffers(target);
#elif defined(__x86_64__)
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2");
  if (target == SimdTarget::kAvx2) return avx2;
  return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
#else
  return false;
#endif
}

}  // namespace

std::string_view Name(SimdTarget target) {
  if (target == SimdTarget::kAvx512) return "avx512";
  return target == SimdTarget::kAvx2 ? "avx2" : "baseline";
}

std::vector<SimdTarget> RunnableTargets() {
  std::vector<SimdTarget> targets;
  std::ranges::copy_if(kTargets, std::back_inserter(targets), Runs);
  return targets;
}

std::optional<SimdTarget> RequestedTarget() {
  const std::string_view wanted = EnvironmentVariable("UAT_SIMD");
  for (const SimdTarget target : kTargets) {
    if (Name(target) == wanted && Runs(target)) return target;
  }
  return std::nullopt;
}

SimdTarget ChooseTarget() {
  return RequestedTarget().value_or(*std::ranges::find_if(kTargets, Runs));
}

}  // namespace uat
