#include "kernels/simd.h"

namespace uat {

// Each is defined by one compilation of simd/target.cc.
extern const SimdTable kAvx512Table;
extern const SimdTable kAvx2Table;
extern const SimdTable kBaselineTable;

namespace {

const SimdTable& TableFor([[maybe_unused]] SimdTarget target) {
#if defined(__x86_64__) || defined(_M_X64)
  if (target == SimdTarget::kAvx512) return kAvx512Table;
  if (target == SimdTarget::kAvx2) return kAvx2Table;
#endif
  return kBaselineTable;
}

}  // namespace

const SimdTarget simd_target = ChooseTarget();

// Before a program's own constructors, which may load a model from the static run-time.
#if defined(_MSC_VER)
#pragma init_seg(lib)
#else
[[gnu::init_priority(101)]]
#endif
const SimdTable simd_table = TableFor(ChooseTarget());

}  // namespace uat
