// No output leaves its bounds, and the bounds are close to what the outputs reach.
#include "capi/folding.h"
#include "capi/reference.h"
#include "capi/samples.h"
#include "capi/throws.h"

namespace {

using Values = std::vector<double>;
using Box = uat::Model::Domain;

struct Bounds {
  Values low, high, gap, lowest_point, highest_point;

  bool operator==(const Bounds&) const = default;
};

Bounds Bound(const uat::Model& model, const Box& box, const uat::Options& options = {}) {
  const Values each(model.output_count()), points(model.output_count() * model.input_count());
  Bounds bounds{each, each, each, points, points};
  uat::check(uat_bounds(model.get(), box.lower.data(), box.upper.data(), options.get(),
                        bounds.low.data(), bounds.high.data(), bounds.gap.data(),
                        bounds.lowest_point.data(), bounds.highest_point.data()));
  return bounds;
}

Box Cube(int64_t inputs) { return {Values(inputs, -1), Values(inputs, 1)}; }

uat::Model Amplified(uat::Model model, double gain) {
  Values parameters = model.parameters();
  for (double& parameter : parameters) parameter *= gain;
  model.set_parameters(parameters);
  return model;
}

// Seeded points of the box, a third of whose coordinates are on its faces.
Values Sample(const Box& box, int64_t rows, uint64_t seed) {
  Values x = Uniform(rows * std::ssize(box.lower), seed, -0.25, 1.25);
  for (size_t i = 0; i < x.size(); ++i) {
    const double lower = box.lower[i % box.lower.size()], upper = box.upper[i % box.lower.size()];
    x[i] = std::clamp(std::lerp(lower, upper, x[i]), lower, upper);
  }
  return x;
}

// A local search that owes nothing to the library's: the best of a cloud of points, again and
// again, in a box that shrinks around it.
Values Optimise(const uat::Model& model, const Box& box, int64_t output, double sign) {
  const int64_t inputs = model.input_count(), outputs = model.output_count();
  Values best = box.lower;
  Box near = box;
  for (int round = 0; round < 24; ++round) {
    Values x = Sample(near, round == 0 ? 400 : 20, round);
    x.insert(x.end(), best.begin(), best.end());
    const Values y = model.apply(x);
    int64_t top = 0;
    for (int64_t row = 0; row < std::ssize(x) / inputs; ++row) {
      if (sign * y[row * outputs + output] > sign * y[top * outputs + output]) top = row;
    }
    for (int64_t input = 0; input < inputs; ++input) {
      best[input] = x[top * inputs + input];
      const double reach = (box.upper[input] - box.lower[input]) * 0.2 * std::pow(0.6, round);
      near.lower[input] = std::max(box.lower[input], best[input] - reach);
      near.upper[input] = std::min(box.upper[input], best[input] + reach);
    }
  }
  return best;
}

// Holds sampled, optimised and reported points to the bounds: exactly, in a batch, and one by one.
void ExpectSound(const uat::Model& model, const Box& box, const Bounds& bounds) {
  const int64_t inputs = model.input_count(), outputs = model.output_count();
  Values x = bounds.lowest_point;
  const auto add = [&](const Values& more) { x.insert(x.end(), more.begin(), more.end()); };
  add(bounds.highest_point);
  add(Sample(box, 30, 1));
  for (int64_t output = 0; output < outputs; ++output) {
    for (const double sign : {-1, 1}) add(Optimise(model, box, output, sign));
  }
  for (size_t i = 0; i < x.size(); ++i) {
    ASSERT_TRUE(box.lower[i % inputs] <= x[i] && x[i] <= box.upper[i % inputs]);
  }

  const Values batch = model.apply(x);
  Values singly(batch.size());
  for (int64_t row = 0; row < std::ssize(x) / inputs; ++row) {
    model.apply(&x[row * inputs], 1, &singly[row * outputs]);
  }
  std::vector<Exact> evaluations = {Widen(batch), Widen(singly)};
  // The reference knows only elu's default constant.
  if (model.describe().find("\"elu(") == std::string::npos) {
    evaluations.push_back(Evaluate(model, Widen(model.parameters()), Widen(x)));
  }
  for (const Exact& y : evaluations) {
    for (size_t i = 0; i < y.size(); ++i) {
      ASSERT_GE(y[i], bounds.low[i % outputs]);
      ASSERT_LE(y[i], bounds.high[i % outputs]);
    }
  }
}

TEST(Bounds, HoldOverActivationsDepthsAndBoxes) {
  std::vector<std::string> names(std::begin(kActivations), std::end(kActivations));
  names.insert(names.end(), {"leaky_relu(-0.7)", "leaky_relu(2.5)", "elu(-1.5)", "elu(3)"});
  for (uint64_t seed = 0; seed < 390; ++seed) {
    const Values draws = Uniform(64, seed, 0, 1);
    auto next = draws.begin();
    const auto below = [&](int64_t count) { return static_cast<int64_t>(*next++ * count) % count; };

    // Each activation alone, and then in mixtures that may end in any of them.
    std::vector<int64_t> widths = {1 + below(3)};
    std::string activations;
    for (int64_t layers = 2 + below(4); layers > 0; --layers) {
      widths.push_back(1 + below(layers > 1 ? 9 : 2));
      activations += names[seed % 2 == 0 ? seed / 2 % names.size() : below(std::ssize(names))];
      if (layers > 1) activations += ",";
    }
    uat::Model model(widths, {{"activation", activations}, {"output_bias", true}});
    model.set_parameters(Uniform(model.parameter_count(), seed));
    model = Amplified(model, std::pow(2, below(4) - 1));

    Box box = Cube(widths.front());
    uat::Model::Scaling in = model.input_scaling(), out = model.output_scaling();
    for (int64_t input = 0; input < widths.front(); ++input) {
      in.logarithmic[input] = below(4) == 0;
      in.shift[input] = *next++;
      in.scale[input] = (0.3 + *next++) * (below(2) == 0 ? 1 : -1);
      box.lower[input] = *next++ * 2 + (in.logarithmic[input] ? 0.01 : -2);
      box.upper[input] = box.lower[input] + Values{0, 1e-13, 1e-6, 0.1, 1, 2, 4, 12}[below(8)];
    }
    for (int64_t output = 0; output < widths.back(); ++output) {
      out.logarithmic[output] = below(4) == 0;
      out.shift[output] = *next++;
      out.scale[output] = (*next++ - 0.5) * (out.logarithmic[output] ? 0.1 : 7);
    }
    model.set_input_scaling(in);
    model.set_output_scaling(out);

    SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << activations);
    ExpectSound(model, box, Bound(model, box, {{"max_boxes", 1}}));
    ExpectSound(model, box, Bound(model, box, {{"max_boxes", 300}, {"relative_gap", 0}}));
  }
}

TEST(Bounds, AreWithinTheDefaultGapForSteepTanhNetworks) {
  Values grid;
  for (int row = -100; row <= 100; ++row) {
    for (int column = -100; column <= 100; ++column)
      grid.insert(grid.end(), {row / 100., column / 100.});
  }
  for (int seed = 0; seed < 10; ++seed) {
    const uat::Model model = Amplified(
        uat::Model({2, 12, 12, 1}, {{"activation", "tanh"}, {"output_bias", true}, {"seed", seed}}),
        3);
    const Bounds bounds = Bound(model, Cube(2));
    ExpectSound(model, Cube(2), bounds);
    const auto [least, most] = std::ranges::minmax(model.apply(grid));
    EXPECT_LT(bounds.high[0] - bounds.low[0], 1.02 * (most - least));

    const double lowest = model.apply(bounds.lowest_point)[0],
                 highest = model.apply(bounds.highest_point)[0];
    EXPECT_LE(bounds.gap[0], 1e-3 * (highest - lowest));
    EXPECT_NEAR(bounds.gap[0], std::max(lowest - bounds.low[0], bounds.high[0] - highest), 1e-14);
  }
}

TEST(Bounds, FindTheDipOfActivationsThatAreNotMonotone) {
  const auto expect_dip = [](const char* activation, double x, double y) {
    const Bounds bounds =
        Bound(Shallow({{1, 0, 1}}, 0, activation), {{-30}, {20}}, {{"relative_gap", 1e-13}});
    EXPECT_NEAR(bounds.low[0], y, 1e-11) << activation;
    EXPECT_NEAR(bounds.lowest_point[0], x, 1e-6) << activation;
  };
  expect_dip("silu", -1.278464542761074, -0.278464542761074);
  expect_dip("gelu", -0.751791524693564, -0.169971207479904);
  expect_dip("leaky_relu(-2)", 0, 0);
}

TEST(Bounds, FindASpikeThatSamplingMisses) {
  const uat::Model spike = Shallow({{1, -0.3, 1e9}, {1, -0.3 - 1e-9, -2e9}, {1, -0.3 - 2e-9, 1e9}});
  const Bounds bounds = Bound(spike, Cube(1));
  EXPECT_NEAR(bounds.high[0], 1, 2e-3);
  EXPECT_NEAR(spike.apply(bounds.highest_point)[0], 1, 2e-3);
}

TEST(Bounds, CoverTheRoundingOfLargeCancellingWeights) {
  for (const char* activation : kActivations) {
    SCOPED_TRACE(activation);
    const uat::Model model =
        Shallow({{1, 0.1, 1e13}, {1 + 1e-13, 0.1, -2e13}, {1, 0.1 + 1e-13, 1e13}}, 0, activation);
    for (const double length : {0.0, 1e-12, 1e-7, 1.0}) {
      const Box box{{0.37}, {0.37 + length}};
      ExpectSound(model, box, Bound(model, box, {{"max_boxes", 200}}));
    }
  }
}

TEST(Bounds, CoverUnderflowAndOverflow) {
  for (const char* activation : kActivations) {
    SCOPED_TRACE(activation);
    const uat::Model tiny = Shallow({{1e-160, 0, 1e300}}, 0, activation);
    const Box box{{-1e-150}, {1e-150}};
    ExpectSound(tiny, box, Bound(tiny, box));
    const uat::Model tail = Shallow({{1, 0, 1e300}}, 0, activation);
    ExpectSound(tail, {{-740}, {-705}}, Bound(tail, {{-740}, {-705}}));
  }
  const Bounds huge = Bound(Shallow({{1e200, 0, 1e200}}), Cube(1));
  EXPECT_EQ(huge.high[0], INFINITY);
  EXPECT_EQ(huge.gap[0], INFINITY);
  EXPECT_LE(huge.low[0], 0);
}

TEST(Bounds, KeepTheRangeOfALastActivation) {
  const uat::Model model = Amplified(SampleModel({2, 8, 1}, "relu,sigmoid"), 100);
  const Bounds bounds = Bound(model, Cube(2));
  EXPECT_GE(bounds.low[0], 0);
  EXPECT_LE(bounds.high[0], 1);
}

TEST(Bounds, MeetTheGapInTheUsersUnits) {
  const uat::Model model = FullModel();
  const Bounds bounds = Bound(model, model.domain(), {{"relative_gap", 1e-6}});
  ExpectSound(model, model.domain(), bounds);
  for (const int output : {0, 1}) {
    EXPECT_LE(bounds.gap[output], 1e-6 * (bounds.high[output] - bounds.low[output]));
  }
}

TEST(Bounds, TightenWithTheBudgetWhateverTheThreads) {
  const uat::Model model = Amplified(SampleModel({8, 12, 12, 2}), 3);
  const Bounds few = Bound(model, Cube(8), {{"max_boxes", 100}});
  uat::set_num_threads(1);
  const Bounds many = Bound(model, Cube(8), {{"max_boxes", 2000}});
  uat::set_num_threads(4);
  EXPECT_EQ(Bound(model, Cube(8), {{"max_boxes", 2000}}), many);
  uat::set_num_threads(0);
  ExpectSound(model, Cube(8), many);
  EXPECT_LT(many.gap[0], few.gap[0]);
  EXPECT_LT(many.gap[1], few.gap[1]);
}

TEST(Bounds, RefuseABadBox) {
  const auto refused = [](const Box& box, const char* words) {
    return Throws(UAT_INVALID_ARGUMENT, words, [&] { Bound(FullModel(), box); });
  };
  EXPECT_TRUE(refused({{0, 1, 2}, {1, 2, 1}}, "input 2 runs from 2 to 1"));
  EXPECT_TRUE(refused({{NAN, 1, 0}, {1, 2, 1}}, "input 0"));
  EXPECT_TRUE(refused({{0, 1, 0}, {INFINITY, 2, 1}}, "finite"));
  EXPECT_TRUE(refused({{0, 0, 0}, {1, 2, 1}}, "logarithmic"));
}

TEST(Bounds, RefuseANetworkThatWouldTakeTooLong) {
  EXPECT_TRUE(Throws(UAT_LIMIT_EXCEEDED, "too large", [] {
    Bound(uat::Model({1, 1, 60000}), Cube(1));
  }));
}

}  // namespace
