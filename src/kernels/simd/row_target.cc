// One SIMD target's kernels for one row, compiled as target.cc is. The full and the run-time
// library share this object, and so give the same bits at the same speed.
#include "kernels/simd/row_choice.h"

namespace uat::HWY_NAMESPACE {

RowPlan<float> PlanRowFor(std::span<const PackedLayer<float>> layers) { return Plan(layers); }
RowPlan<double> PlanRowFor(std::span<const PackedLayer<double>> layers) { return Plan(layers); }

}  // namespace uat::HWY_NAMESPACE
