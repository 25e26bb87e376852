// The proof of a shape, the layers that pass it, and the bounded step, on seeded random cases.
#include <gtest/gtest.h>

#include "base/vectors.h"
#include "fit/shape/requested_shape.h"
#include "network/create.h"
#include "network/forward.h"
#include "network/shaped_layers.h"
#include "optimize/damped_system.h"

namespace uat {
namespace {

constexpr int64_t kShapeInputs = 4;
constexpr int64_t kShapeOutputs = 3;

Shape RandomShape(Random& random) {
  Shape shape;
  const bool may_be_convex = random.Below(2) == 0;
  for (int64_t output = 0; output < kShapeOutputs; ++output) {
    ShapeRule rule{{output}};
    for (int64_t input = 0; input < kShapeInputs; ++input) {
      const int64_t direction = random.Below(5);
      if (direction == 0) rule.increasing.push_back(input);
      if (direction == 1) rule.decreasing.push_back(input);
      if (may_be_convex && random.Below(3) == 0) rule.convex.push_back(input);
    }
    shape.Add(rule);
  }
  return shape;
}

Activation AnyActivation(Random& random) {
  static const std::vector<Activation> all = ParseActivations(
      "identity,sigmoid,tanh,relu,leaky_relu(0.2),leaky_relu(2),leaky_relu(-0.5),elu(1),elu(3),"
      "softplus,silu,gelu,sin");
  return all[random.Below(std::ssize(all))];
}

// Their activations suit the shape.
Architecture RandomLayers(const Shape& shape, int64_t most_width, Random& random) {
  std::vector<Layer> layers;
  int64_t inputs = kShapeInputs;
  for (int64_t left = random.Below(4); left >= 0; --left) {
    Layer layer{inputs, left == 0 ? kShapeOutputs : 1 + random.Below(most_width), {}};
    do layer.activation = AnyActivation(random);
    while (!Suits(layer.activation, shape));
    inputs = layers.emplace_back(layer).outputs;
  }
  return Architecture(layers);
}

// Whether random chords between positive points find no breach.
bool LooksShaped(const Network& network, const Shape& shape, Random& random) {
  const auto at = [&](const std::vector<double>& x) {
    return Predictions(network, Matrix(x.data(), 1, kShapeInputs));
  };
  for (int trial = 0; trial < 20; ++trial) {
    for (const ShapeRule& rule : shape.rules()) {
      std::vector<double> x(kShapeInputs);
      for (double& value : x) value = 1 + 2 * random.Uniform();
      std::vector<double> uphill(kShapeInputs);
      for (const int64_t input : rule.increasing) uphill[input] = random.Uniform();
      for (const int64_t input : rule.decreasing) uphill[input] = -random.Uniform();
      std::vector<double> chord(kShapeInputs);
      for (const int64_t input : rule.convex) chord[input] = 2 * random.Uniform() - 1;
      for (const int64_t output : rule.outputs) {
        const double here = at(x)[output];
        const double rounding = 1e-12 * (1 + std::abs(here));
        const double ends = at(Moved(x, 1, chord))[output] + at(Moved(x, -1, chord))[output];
        if (at(Moved(x, 1, uphill))[output] < here - rounding) return false;
        if (ends < 2 * here - rounding) return false;
      }
    }
  }
  return true;
}

TEST(ShapedLayers, HaveTheirShapeWithAnyParametersOfTheirSigns) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    SCOPED_TRACE(trial);
    const Shape shape = RandomShape(random);
    const Architecture layers = RandomLayers(shape, 16, random);
    const Signs signs = SignsFor(layers, shape);
    std::vector<double> parameters = RandomStart(layers, random);
    if (trial % 2 == 0) AdaptStart(layers, signs, random, parameters);
    if (trial % 2 == 1) Project(signs, parameters);
    ASSERT_TRUE(HaveSigns(signs, parameters));
    const Network network(layers, parameters);
    ASSERT_TRUE(HasShape(network, shape));
    ASSERT_TRUE(LooksShaped(network, shape, random));

    // The signs that are read from these parameters admit them, and guarantee the shape too.
    const Signs kept = SignsFor(layers, shape, parameters, layers.depth());
    ASSERT_TRUE(HaveSigns(kept, parameters));
    parameters = RandomStart(layers, random);
    Project(kept, parameters);
    ASSERT_TRUE(HasShape({layers, parameters}, shape));
  }
}

Scaling RandomScaling(int64_t count, Random& random) {
  std::vector<Scaling::Column> columns(count);
  for (Scaling::Column& column : columns) {
    column = {random.Normal(), random.Below(3) == 0 ? -0.7 : 0.7, random.Below(3) == 0};
  }
  return Scaling(columns);
}

// Narrow networks often have a shape by chance, and often just miss it.
TEST(ShapeProof, NeverPassesANetworkThatBreachesTheShape) {
  Random random(2);
  int proved = 0;
  int breached = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    Shape shape;
    ShapeRule rule{{0}};
    (trial % 3 == 0 ? rule.increasing : trial % 3 == 1 ? rule.decreasing : rule.convex) = {0};
    shape.Add(rule);
    Network network = RandomNetwork(RandomLayers({}, 2, random), trial);
    network.SetInputScaling(RandomScaling(kShapeInputs, random));
    network.SetOutputScaling(RandomScaling(kShapeOutputs, random));
    const bool looks_shaped = LooksShaped(network, shape, random);
    breached += looks_shaped ? 0 : 1;
    if (!HasShape(network, shape)) continue;
    ASSERT_TRUE(looks_shaped) << trial;
    ++proved;
  }
  EXPECT_GT(proved, 200);
  EXPECT_GT(breached, 200);
}

TEST(RequestedShape, TakesOneFlagOrOneForEachInputOrOneForEachInputOfEachOutput) {
  const std::vector<InputEncoding> numbers(2);
  const std::vector<int64_t> no_logarithms(2);
  const auto rules = [&](const ShapeFlags& flags) {
    return RequestedShape(flags, numbers, no_logarithms, 3).rules();
  };
  using Rules = std::vector<ShapeRule>;
  EXPECT_EQ(rules({.convex = {1}}), (Rules{{.outputs = {0, 1, 2}, .convex = {0, 1}}}));
  EXPECT_EQ(rules({.decreasing = {0, 1}}), (Rules{{.outputs = {0, 1, 2}, .decreasing = {1}}}));
  EXPECT_EQ(rules({.increasing = {1, 0, 0, 0, 1, 0}}),
            (Rules{{.outputs = {0, 2}, .increasing = {0}}}));
  EXPECT_EQ(rules({.increasing = {0, 0}}), Rules{});
  EXPECT_THROW(rules({.increasing = {1, 0, 1}}), Error);
  EXPECT_THROW(rules({.increasing = {}}), Error);
}

// At the least point of a convex parabola on a box, the projected gradient is 0.
TEST(DampedSystem, FindsTheLeastPointWithinTheSigns) {
  constexpr int64_t kSize = 12;
  Random random(3);
  const Architecture layers({{kSize - 1, 1, {}}});
  Monitor monitor({}, {}, nullptr);
  for (int trial = 0; trial < 50; ++trial) {
    Signs signs(kSize);
    for (Sign& sign : signs) sign = static_cast<Sign>(random.Below(4));
    std::vector<double> start = RandomStart(layers, random);
    Project(signs, start);
    std::vector<double> rows(3 * kSize * kSize);
    for (double& value : rows) value = random.Normal();
    const Matrix jacobian(rows.data(), kSize, 3 * kSize);
    std::vector<double> storage(kSize * kSize);
    const Matrix matrix(storage.data(), kSize, kSize);
    std::vector<double> gradient(kSize);
    for (int64_t row = 0; row < kSize; ++row) {
      gradient[row] = 20 * random.Normal();
      for (int64_t column = 0; column < kSize; ++column) {
        matrix[row][column] = Dot(jacobian.Row(row), jacobian.Row(column));
      }
    }

    const Problem problem{layers, {}, {}, monitor, signs};
    const auto step = DampedSystem(problem, matrix, start).Step(start, gradient, {}, 5);
    ASSERT_TRUE(step);
    const std::vector<double> end = Moved(start, 1, *step);
    for (int64_t row = 0; row < kSize; ++row) {
      gradient[row] += Dot(matrix.Row(row), *step) + 5 * (*step)[row];
    }
    EXPECT_TRUE(HaveSigns(signs, end));
    EXPECT_LT(MaxNorm(ProjectedGradient(signs, end, gradient)), 1e-10) << trial;
  }
}

}  // namespace
}  // namespace uat
