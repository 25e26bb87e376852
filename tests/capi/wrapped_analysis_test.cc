// The analysis calls through uat.hpp, on a network whose answers are plain to see.
#include <gtest/gtest.h>

#include "capi/throws.h"

namespace {

using Doubles = std::vector<double>;

uat::Model AbsoluteValue() {
  uat::Model model({1, 2, 1}, {{"activation", "relu"}});
  model.set_parameters({1, -1, 0, 0, 1, 1});
  return model;
}

TEST(WrappedAnalysis, HiddenValues) {
  const uat::Model::HiddenValues values = AbsoluteValue().hidden_values(0, {2, -3});
  EXPECT_EQ(values.pre_activations, Doubles({2, -2, -3, 3}));
  EXPECT_EQ(values.activations, Doubles({2, 0, 0, 3}));
  EXPECT_TRUE(Throws(UAT_INVALID_ARGUMENT, "layer", [] { AbsoluteValue().hidden_values(2, {1}); }));
}

TEST(WrappedAnalysis, LinearRegions) {
  const uat::Model::Regions regions = AbsoluteValue().linear_regions({-1}, {3}, {-2}, {2});
  EXPECT_EQ(regions.offsets, std::vector<int64_t>({0, 2, 4}));
  EXPECT_EQ(regions.vertices, Doubles({-1, 1, 1, 3}));
  EXPECT_EQ(regions.slopes, Doubles({-2, 2}));
  EXPECT_EQ(regions.intercepts, Doubles({2, -2}));
  EXPECT_EQ(AbsoluteValue().linear_regions({-1}, {1}).slopes, Doubles({-1, 1}));
}

TEST(WrappedAnalysis, Bounds) {
  const uat::Model::Bounds bounds = AbsoluteValue().bounds({-1}, {2});
  EXPECT_NEAR(bounds.low.at(0), 0, 0.01);
  EXPECT_NEAR(bounds.high.at(0), 2, 0.01);
  EXPECT_NEAR(bounds.gap.at(0), 0, 0.01);
  EXPECT_NEAR(bounds.lowest_point.at(0), 0, 0.01);
  EXPECT_NEAR(bounds.highest_point.at(0), 2, 0.01);
}

TEST(WrappedAnalysis, JacobianBounds) {
  const uat::Model::Bounds bounds = AbsoluteValue().jacobian_bounds({-1}, {2});
  EXPECT_NEAR(bounds.low.at(0), -1, 1e-12);
  EXPECT_NEAR(bounds.high.at(0), 1, 1e-12);
  EXPECT_LT(bounds.lowest_point.at(0), 0);
  EXPECT_GT(AbsoluteValue().jacobian_bounds({1}, {2}).low.at(0), 0.99);
}

TEST(WrappedAnalysis, Solve) {
  const uat::Model model = AbsoluteValue();
  const uat::Model::System system{{0}};
  const uat::Model::Solution<double> solution = model.solve({3, 3, -1}, {1, -1, 1}, system);
  EXPECT_EQ(solution.x.at(0), 3);
  EXPECT_EQ(solution.x.at(1), -3);
  EXPECT_NEAR(solution.x.at(2), 0, 1e-15);
  EXPECT_EQ(solution.solved, std::vector<int32_t>({1, 1, 0}));

  float x = 1;
  const float target = 2;
  int32_t solved = 0;
  EXPECT_TRUE(model.solve(&target, &x, 1, system, &x, &solved));
  EXPECT_EQ(x, 2);
  EXPECT_TRUE(
      Throws(UAT_INVALID_ARGUMENT, "unknowns[0] is 1", [&] { model.solve({3}, {1}, {{1}}); }));
  EXPECT_TRUE(Throws(UAT_INVALID_ARGUMENT, "at least one", [&] { model.solve({}, {1}, {}); }));
  EXPECT_TRUE(Throws(UAT_INVALID_ARGUMENT, "target has 2", [&] {
    model.solve({3, 3}, {1}, system);
  }));
}

TEST(WrappedAnalysis, Compose) {
  uat::Model shifted = AbsoluteValue();
  shifted.set_output_scaling({{-5}, {}, {}});
  EXPECT_EQ(uat::compose(AbsoluteValue(), shifted).apply({-1}), Doubles({4}));
}

}  // namespace
