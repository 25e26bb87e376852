// A batch does no arithmetic on subnormal numbers, unless its results depend on them. The slowness
// itself depends on the CPU, so these tests read the flag that x86 sets for a subnormal operand.
#include <gtest/gtest.h>

#include "core/sigmoid_network.h"
#include "network/backward.h"
#include "network/column_evaluator.h"
#include "network/derivatives.h"

namespace uat {
namespace {

constexpr int64_t kBatchRows = 48;
constexpr float kSubnormalFloat = 1e-40F;

// y = weight·x.
Network Proportional(double weight) {
  return {Architecture({{1, 1, Activation{}, false}}), {weight}};
}

float InBatch(const Network& network, float value) {
  const ScopedFloatMode mode(FloatMode::Computing());
  const std::vector<float> x(kBatchRows, value);
  return Predictions<float>(network, {x.data(), kBatchRows, 1}).back();
}

TEST(SubnormalBatches, KeepInputsThatMatter) {
  const double x = kSubnormalFloat;
  Network network = Proportional(1);
  network.SetParameters(std::vector{1e37});
  EXPECT_FLOAT_EQ(InBatch(network, kSubnormalFloat), 1e37 * x);
  network = Proportional(1);
  network.SetInputScaling(Scaling(std::vector{Scaling::Column{.scale = 1e-40}}));
  EXPECT_FLOAT_EQ(InBatch(network, kSubnormalFloat), x / 1e-40);
  EXPECT_FLOAT_EQ(InBatch(Network(network), kSubnormalFloat), x / 1e-40);
  network.SetInputScaling(Scaling(std::vector{Scaling::Column{.logarithmic = true}}));
  EXPECT_FLOAT_EQ(InBatch(network, kSubnormalFloat), std::log(x));
}

#if defined(__x86_64__)

// 1e-40 times this weight is a normal number, so only reading the input as zero gives zero.
TEST(SubnormalBatches, ReadOtherInputsAsZero) {
  const Network network = Proportional(1e4);
  const ScopedFloatMode mode(FloatMode::Computing());
  const std::vector<float> values(kBatchRows, kSubnormalFloat);
  const Matrix<const float> x(values.data(), kBatchRows, 1);
  EXPECT_EQ(Predictions(network, x).back(), 0);
  std::vector<float> y(kBatchRows, 1), slopes(kBatchRows);
  Jacobian<float>(network, x, {y.data(), kBatchRows, 1}, {slopes.data(), kBatchRows, 1});
  EXPECT_EQ(y.back(), 0);
  EXPECT_EQ(slopes.back(), 1e4);
  std::vector<double> gradient(1);
  const std::vector<float> seeds(kBatchRows, 1e4);
  Vjp<float>(network, x, {seeds.data(), kBatchRows, 1}, gradient, {});
  EXPECT_EQ(gradient[0], 0);
}

bool MeetsSubnormals(const Network& network, float input, FloatMode modes) {
  constexpr unsigned kSubnormalOperandFlag = 2;
  const std::vector<float> values(kBatchRows * network.inputs(), input);
  std::vector<float> results(kBatchRows * network.outputs());
  const Matrix<const float> x(values.data(), kBatchRows, network.inputs());
  const Matrix<float> y(results.data(), kBatchRows, network.outputs());
  const ScopedFloatMode mode(modes);
  Evaluator<float>(network.packed<float>(), kBatchRows).Apply(network, x, y);
  ColumnEvaluator<float>(network.packed<float>(), kBatchRows).Apply(network, x, y);
  return (__builtin_ia32_stmxcsr() & kSubnormalOperandFlag) != 0;
}

TEST(SubnormalBatches, MeetNoSubnormalOperand) {
  for (const std::vector<int64_t>& widths : {std::vector<int64_t>{8, 64, 64, 1}, {100, 3, 1}}) {
    Network network = SigmoidNetwork(widths);
    if (!MeetsSubnormals(network, kSubnormalFloat, FloatMode::Computing())) {
      GTEST_SKIP() << "an emulator that does not keep the flag";
    }
    EXPECT_FALSE(MeetsSubnormals(network, kSubnormalFloat, BatchMode(network)));

    std::vector<double> parameters = network.parameters();
    std::ranges::fill(network.architecture().Bias(parameters.data(), 0), -85);
    network.SetParameters(parameters);
    EXPECT_FALSE(MeetsSubnormals(network, 1, BatchMode(network)));

    for (double& parameter : parameters) parameter *= 1e-37;
    network.SetParameters(parameters);
    EXPECT_FALSE(MeetsSubnormals(network, 1, BatchMode(network)));
  }
}

#endif

}  // namespace
}  // namespace uat
