// One SIMD target's kernels. The build picks the target, and names its table UAT_SIMD_TABLE.
//
// Only what lies between Highway's namespace macros uses the target's instructions, so the linker
// cannot mistake a copy of a shared inline function for one that every CPU runs.
#include "kernels/simd.h"
#include "kernels/simd/adamw.h"
#include "kernels/simd/column_maps.h"
#include "kernels/simd/multiply.h"
#include "kernels/simd/passes.h"
#include "kernels/simd/products.h"
#include "kernels/simd/transpose.h"
#include "kernels/simd/transposed_dots.h"

namespace uat {

// These are in row_target.cc.
namespace HWY_NAMESPACE {
RowPlan<float> PlanRowFor(std::span<const PackedLayer<float>> layers);
RowPlan<double> PlanRowFor(std::span<const PackedLayer<double>> layers);
}  // namespace HWY_NAMESPACE

namespace {

namespace target = HWY_NAMESPACE;

template <class T>
constexpr SimdKernels<T> kKernels = {
    .lanes = target::kLanes<T>,
    .activate = target::Activate<T>,
    .multiply = target::Multiply<T>,
    .dots = target::Dots<T>,
    .transposed_dots = target::kLanes<T> > 1 ? target::TransposedDots<T> : nullptr,
    .row_dots = target::RowDots<T>,
    .transpose = target::Transpose<T>,
    .map_columns = target::MapColumns<T>,
    .scale_and_sum = target::ScaleAndSum<T>,
#if defined(UAT_COMPACT_KERNELS)  // the run-time library does not train
    .outer = nullptr,
    .pull_narrow = nullptr,
    .adamw = nullptr,
#else
    .outer = target::Outer<T>,
    .pull_narrow = target::PullNarrow<T>,
    .adamw = target::AdamW<T>,
#endif
    .plan_row = target::PlanRowFor,
};

}  // namespace

extern constinit const SimdTable UAT_SIMD_TABLE = {kKernels<float>, kKernels<double>};

}  // namespace uat
