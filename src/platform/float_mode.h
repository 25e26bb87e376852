// Floating-point modes: ours while we compute, the host's whenever it has control.
#pragma once

#if !defined(__x86_64__)
#include <cfenv>
#endif

namespace uat {

class FloatMode {
 public:
#if defined(__x86_64__)
  static FloatMode Current() { return FloatMode(__builtin_ia32_stmxcsr()); }
  // Rounding to nearest and no traps. Subnormal results become zero, as they cost some CPUs a
  // hundred cycles each and saturated units make many.
  static FloatMode Computing() { return FloatMode(kMaskAllTraps | kFlushToZero); }
  // The same, and subnormal operands are read as zero, since they cost as much.
  static FloatMode WithoutSubnormals() {
    return FloatMode(Computing().state_ | kSubnormalsAreZero);
  }
  void Enter() const { __builtin_ia32_ldmxcsr(state_); }

 private:
  using State = unsigned;  // the MXCSR register
  static constexpr State kMaskAllTraps = 0x1F80;
  static constexpr State kFlushToZero = 0x8000;
  static constexpr State kSubnormalsAreZero = 0x0040;
#else
  static FloatMode Current() {
    State state;
    std::fegetenv(&state);
    return FloatMode(state);
  }
  static FloatMode Computing() {
    const FloatMode before = Current();
    std::fesetenv(FE_DFL_ENV);
    const FloatMode standard = Current();
    before.Enter();
    return standard;
  }
  static FloatMode WithoutSubnormals() { return Current(); }
  void Enter() const { std::fesetenv(&state_); }

 private:
  using State = std::fenv_t;
#endif
  explicit FloatMode(State state) : state_(state) {}
  State state_;
};

class ScopedFloatMode {
 public:
  explicit ScopedFloatMode(FloatMode mode) : outer_(FloatMode::Current()) { mode.Enter(); }
  ScopedFloatMode(const ScopedFloatMode&) = delete;
  ScopedFloatMode& operator=(const ScopedFloatMode&) = delete;
  ~ScopedFloatMode() { outer_.Enter(); }

 private:
  FloatMode outer_;
};

}  // namespace uat
