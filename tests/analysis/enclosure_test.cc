// uat_bounds never gives a limit below the best value that it finds, so a good local search would
// hide a false relaxation. Here the relaxations stand alone.
#include "analysis/enclosures/enclosure.h"

#include <gtest/gtest.h>

#include "analysis/enclosures/relaxation.h"
#include "base/random.h"
#include "network/forward.h"
#include "platform/float_mode.h"

namespace uat {
namespace {

std::vector<Activation> Activations() {
  return ParseActivations(
      "identity, sigmoid, tanh, relu, leaky_relu, leaky_relu(-0.7), leaky_relu(2.5), elu, "
      "elu(-1.5), elu(3), softplus, silu, gelu, sin");
}

// From 10^least to 10^most, of either sign.
double AnySize(Random& random, double least, double most) {
  return std::pow(10, std::lerp(least, most, random.Uniform())) * (random.Below(2) == 0 ? 1 : -1);
}

double PointOf(Interval side, Random& random) {
  return std::lerp(side.low, side.high, std::clamp(1.2 * random.Uniform() - 0.1, 0.0, 1.0));
}

std::vector<double> Apply(const Network& network, const std::vector<double>& x) {
  const int64_t rows = std::ssize(x) / network.inputs();
  std::vector<double> y(rows * network.outputs());
  Forward<double>(network, {x.data(), rows, network.inputs()}, {y.data(), rows, network.outputs()});
  return y;
}

TEST(Relaxation, EnclosesEachActivationOverIntervalsOfAnySize) {
  const ScopedFloatMode mode(FloatMode::Computing());
  Random random(1);
  for (const Activation activation : Activations()) {
    const Network unit(Architecture({{1, 1, activation, false}}), {1});
    for (int trial = 0; trial < 600; ++trial) {
      const double centre = trial % 2 == 0 ? 3 * random.Normal() : AnySize(random, -20, 4);
      const double reach =
          std::abs(trial % 3 == 0 ? AnySize(random, -18, 12) : 4 * random.Normal());
      const Interval z{centre - reach * random.Uniform(), centre + reach * random.Uniform()};
      const auto [values, below, above, looseness] = Relax(activation, z);

      std::vector<double> x;
      for (int point = 0; point < 100; ++point) {
        x.push_back(PointOf(z, random));
        x.push_back(std::clamp(3 * random.Normal(), z.low, z.high));
      }
      const std::vector<double> y = Apply(unit, x);
      for (size_t i = 0; i < x.size(); ++i) {
        const long double at = x[i];
        ASSERT_TRUE(values.low <= y[i] && y[i] <= values.high &&
                    below.slope * at + below.intercept <= y[i] &&
                    y[i] <= above.slope * at + above.intercept)
            << ToText(activation) << " at " << x[i] << " in " << z.low << " to " << z.high;
      }
    }
  }
}

void ExpectEnclosed(const Network& network, const Sides& box, Random& random) {
  std::vector<double> x;
  for (int row = 0; row < 60; ++row) {
    for (const Interval side : box) x.push_back(PointOf(side, random));
  }
  const std::vector<double> y = Apply(network, x);

  const auto enclosure = EnclosureOf(network);
  enclosure->Enclose(box);
  for (const double sign : {-1, 1}) {
    const int64_t output = random.Below(network.outputs());
    const UpperBound bound = enclosure->Bound({output, sign});
    for (size_t row = 0; row < x.size() / box.size(); ++row) {
      long double plane = bound.plane_top;
      for (size_t input = 0; input < box.size(); ++input) {
        const long double top = bound.slopes[input] > 0 ? box[input].high : box[input].low;
        plane += bound.slopes[input] * (x[row * box.size() + input] - top);
      }
      const double value = sign * y[row * network.outputs() + output];
      ASSERT_LE(value, bound.limit);
      ASSERT_LE(value, plane);
    }
  }
}

TEST(Enclosure, HoldsEachOutputUnderItsLimitAndItsPlane) {
  const ScopedFloatMode mode(FloatMode::Computing());
  const std::vector<Activation> activations = Activations();
  Random random(2);
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<Layer> layers;
    for (int64_t depth = 1 + random.Below(5), width = 1 + random.Below(3); depth > 0; --depth) {
      layers.push_back({width, 1 + random.Below(trial % 20 == 0 ? 70 : 6),
                        activations[random.Below(std::ssize(activations))], random.Below(4) > 0});
      width = layers.back().outputs;
    }
    const Architecture architecture(layers);
    std::vector<double> parameters(architecture.parameter_count());
    for (double& value : parameters)
      value = trial % 4 == 1 ? AnySize(random, -8, 8) : random.Normal();
    const Network network(architecture, parameters, {.force_gemm = trial % 3 == 0});

    Sides box;
    const double reach = std::abs(AnySize(random, trial % 2 == 0 ? -2 : -18, 1));
    for (int64_t input = 0; input < network.inputs(); ++input) {
      const double low = random.Normal();
      box.push_back({low, low + reach * random.Uniform()});
    }
    ASSERT_NO_FATAL_FAILURE(ExpectEnclosed(network, box, random)) << "trial " << trial;
  }
}

Network SumOfSines(int64_t inputs, int64_t units, int64_t outputs, std::vector<double> parameters) {
  return {Architecture({{inputs, units, {Activation::kSin}, true}, {units, outputs, {}, true}}),
          std::move(parameters)};
}

TEST(Enclosure, HoldsSumsOfSinesOverBoxesOfAnySize) {
  const ScopedFloatMode mode(FloatMode::Computing());
  Random random(3);
  for (int trial = 0; trial < 3000; ++trial) {
    const int64_t inputs = 1 + random.Below(trial % 10 == 0 ? 11 : 3);
    const int64_t units = 1 + random.Below(trial % 7 == 0 ? 60 : 3);
    std::vector<double> parameters((inputs + 1) * units + (units + 1) * 2);
    for (double& value : parameters) {
      value = trial % 4 == 1 ? AnySize(random, -8, 8) : random.Normal();
    }
    Sides box;
    const double reach = std::abs(AnySize(random, trial % 2 == 0 ? -1 : -18, 1.7));
    for (int64_t input = 0; input < inputs; ++input) {
      const double low = random.Normal();
      box.push_back({low, low + reach * random.Uniform()});
    }
    ASSERT_NO_FATAL_FAILURE(ExpectEnclosed(SumOfSines(inputs, units, 2, parameters), box, random))
        << "trial " << trial;
  }
}

// The fourth difference of sin(a·x) over a, with weights of up to 6e8, is x⁴·sin(x) to 5e-5.
TEST(Enclosure, IsTightOnSinesWhoseWeightsCancel) {
  const ScopedFloatMode mode(FloatMode::Computing());
  const Network network =
      SumOfSines(1, 5, 1, {0.98, 0.99, 1, 1.01, 1.02, 0, 0, 0, 0, 0, 1e8, -4e8, 6e8, -4e8, 1e8, 0});
  const auto enclosure = EnclosureOf(network);
  enclosure->Enclose({{0, 1}});
  EXPECT_NEAR(enclosure->Bound({0, 1}).limit, std::sin(1.0), 0.1);
  Random random(4);
  for (double width = 1; width > 1e-17; width /= 2) {
    ExpectEnclosed(network, {{1 - width, 1}}, random);
  }
}

}  // namespace
}  // namespace uat
