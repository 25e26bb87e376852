// uat_jacobian_bounds never gives a limit inside a slope that it has found, which could hide a
// false enclosure. Here the enclosures stand alone.
#include "analysis/extremes/slope_enclosure.h"

#include <gtest/gtest.h>

#include "base/random.h"
#include "io/model_file.h"
#include "model/evaluate.h"
#include "platform/file.h"
#include "platform/float_mode.h"

namespace uat {
namespace {

std::vector<Activation> AllActivations() {
  return ParseActivations(
      "identity, sigmoid, tanh, relu, leaky_relu(-0.7), leaky_relu(2.5), elu, elu(-1.5), elu(3), "
      "softplus, silu, gelu, sin");
}

double PowerOfTen(Random& random, double least, double most) {
  return std::pow(10, std::lerp(least, most, random.Uniform()));
}

double Within(Interval side, Random& random) {
  return std::lerp(side.low, side.high, std::clamp(1.4 * random.Uniform() - 0.2, 0.0, 1.0));
}

bool Holds(const Band& band, long double z, double value) {
  return band.range.low <= value && value <= band.range.high &&
         std::abs(band.line.slope * z + band.line.intercept - value) <= band.error;
}

TEST(Bands, HoldEachActivationAndItsSlopeOverIntervalsOfAnySize) {
  const ScopedFloatMode mode(FloatMode::Computing());
  Random random(1);
  for (const Activation activation : AllActivations()) {
    const Network unit(Architecture({{1, 1, activation, false}}), {1});
    for (int trial = 0; trial < 500; ++trial) {
      const double centre = random.Normal() * (trial % 2 == 0 ? 3 : PowerOfTen(random, -20, 4));
      const double reach = trial % 3 == 0 ? PowerOfTen(random, -18, 12) : 5 * random.Uniform();
      const Interval z{centre - reach * random.Uniform(), centre + reach * random.Uniform()};
      const Band values = ValueBand(activation, z), slopes = SlopeBand(activation, z);
      for (int point = 0; point < 60; ++point) {
        const double x =
            point % 2 == 0 ? Within(z, random) : std::clamp(3 * random.Normal(), z.low, z.high);
        double y = 0, slope = 0;
        JacobianRow(unit, &x, &y, &slope);
        ASSERT_TRUE(Holds(values, x, y) && Holds(slopes, x, slope))
            << ToText(activation) << " at " << x << " in " << z.low << " to " << z.high;
      }
    }
  }
}

// The highest limit of the boxes that so many halvings give.
double LimitAfter(int halvings, const ModelPart& part, const BoxBound& box, SignedSlope slope) {
  SlopeEnclosure enclosure(part, *box.leaf, box.box, box.borders);
  if (enclosure.empty()) return -kUnbounded;
  BoxBound lower = enclosure.Bound(slope), upper = lower;
  if (halvings == 0 || !lower.split) return lower.limit;
  lower.box[*lower.split].high = upper.box[*lower.split].low = lower.middle;
  return std::max(LimitAfter(halvings - 1, part, lower, slope),
                  LimitAfter(halvings - 1, part, upper, slope));
}

std::vector<double> RowsOf(const Model& model, const Sides& sides, Random& random) {
  std::vector<double> x;
  for (int row = 0; row < 60; ++row) {
    for (int64_t input = 0; input < model.inputs(); ++input) {
      const InputEncoding kind = model.encoding() ? (*model.encoding())[input] : InputEncoding{};
      double value = Within(sides[input], random);
      if (kind.kind == InputEncoding::kCategory) value = std::round(value);
      if (!kind.Accepts(value)) value = sides[input].low;
      x.push_back(kind.missing && random.Below(4) == 0 ? NAN : value);
    }
  }
  return x;
}

// For one slope of each part.
void ExpectNoSlopeAbove(const Model& model, const Box& box, int halvings, Random& random) {
  const Sides sides = CheckedSides(model, box);
  const std::vector<double> x = RowsOf(model, sides, random);
  const int64_t inputs = model.inputs(), rows = std::ssize(x) / inputs;
  std::vector<double> jacobians(x.size() * model.outputs());
  const Matrix<double> slopes(jacobians.data(), rows, model.outputs() * inputs);
  Jacobian<double>(model, {x.data(), rows, inputs}, {}, slopes);
  for (const ModelPart& part : PartsOf(model, sides)) {
    const SignedSlope slope{random.Below(std::ssize(part.outputs)), random.Below(inputs),
                            random.Below(2) == 0 ? 1.0 : -1.0};
    double limit = -kUnbounded;
    ForEachLeafOf(part, [&](LeafBox leaf) {
      const BoxBound whole{&leaf, leaf.sides, leaf.borders, 0, 0, {}, 0, {}};
      limit = std::max(limit, LimitAfter(halvings, part, whole, slope));
    });
    for (int64_t row = 0; row < rows; ++row) {
      const double value = slopes[row][part.outputs[slope.output] * inputs + slope.input];
      ASSERT_FALSE(std::isfinite(value) && slope.sign * value > limit)
          << slope.sign * value << " is above " << limit;
    }
  }
}

// From a point, through a few roundings, up to all of the domain.
Box PartOfDomain(const Model& model, const Box& domain, Random& random) {
  const double size =
      random.Below(3) == 0 ? PowerOfTen(random, -17, -2) : PowerOfTen(random, -2, 0);
  Box box = domain;
  for (int64_t input = 0; input < model.inputs(); ++input) {
    if (model.encoding() && (*model.encoding())[input].kind == InputEncoding::kCategory) continue;
    const double middle = std::lerp(domain.lower[input], domain.upper[input], random.Uniform());
    box.lower[input] = std::lerp(middle, domain.lower[input], size);
    box.upper[input] = std::lerp(middle, domain.upper[input], size);
  }
  return box;
}

Scaling AnyScaling(int64_t count, Random& random) {
  std::vector<Scaling::Column> columns(count);
  for (Scaling::Column& column : columns) {
    column = {random.Normal(), (random.Below(2) == 0 ? 1 : -1) * PowerOfTen(random, -1, 0.5),
              random.Below(3) == 0};
  }
  return Scaling(std::move(columns));
}

TEST(SlopeEnclosure, HoldsOnRandomNetworks) {
  const ScopedFloatMode mode(FloatMode::Computing());
  const std::vector<Activation> activations = AllActivations();
  Random random(2);
  for (int trial = 0; trial < 1300; ++trial) {
    const int64_t inputs = 1 + random.Below(3);
    std::vector<Layer> layers;
    for (int64_t depth = 1 + random.Below(4), width = inputs; depth > 0; --depth) {
      // A layer of sines before linear ones has an enclosure of its own.
      const int64_t own = trial % std::ssize(activations);
      const int64_t kind =
          layers.empty() ? own : std::array{own, random.Below(13), int64_t{0}}[trial % 3];
      layers.push_back({width, 1 + random.Below(6), activations[kind], random.Below(4) > 0});
      width = layers.back().outputs;
    }
    const Architecture architecture(layers);
    std::vector<double> parameters(architecture.parameter_count());
    const double size = PowerOfTen(random, -1, trial % 10 == 0 ? 4 : 0.5);
    for (double& parameter : parameters) parameter = size * random.Normal();
    Network network(architecture, parameters);
    network.SetInputScaling(AnyScaling(inputs, random));
    network.SetOutputScaling(AnyScaling(network.outputs(), random));
    const Model model(std::move(network));
    const Box domain{std::vector(inputs, 0.1), std::vector(inputs, 4.0)};
    ASSERT_NO_FATAL_FAILURE(
        ExpectNoSlopeAbove(model, PartOfDomain(model, domain, random), trial % 2, random))
        << "trial " << trial;
  }
}

TEST(SlopeEnclosure, HoldsOnPiecesGroupsAndEncodings) {
  const ScopedFloatMode mode(FloatMode::Computing());
  Random random(3);
  for (const char* path : {UAT_PIECES_FILE, UAT_GROUPS_FILE, UAT_ENCODED_FILE, UAT_SUPPORT_FILE}) {
    const Model model = Deserialize(ReadFile(path), path);
    Box domain = model.domain();
    for (double& end : domain.lower) end = std::max(end, -1000.0);
    for (double& end : domain.upper) end = std::min(end, 1000.0);
    for (int trial = 0; trial < 40; ++trial) {
      ASSERT_NO_FATAL_FAILURE(
          ExpectNoSlopeAbove(model, PartOfDomain(model, domain, random), trial % 6, random))
          << path << ", trial " << trial;
    }
  }
}

}  // namespace
}  // namespace uat
