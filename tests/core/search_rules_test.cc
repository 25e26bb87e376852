// An approximation's decisions: how to grow, when to give up, and what a miss is blamed on.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <limits>

#include "approximate/diagnosis/diagnosis.h"
#include "approximate/growth/growth_rules.h"
#include "approximate/linear/grid.h"
#include "approximate/network_strategy.h"

namespace uat {
namespace {

// The records of ten segments that each gain this factor, and end at `last`.
std::vector<double> Falling(double gain, double last) {
  std::vector<double> records;
  for (int left = 9; left >= 0; --left) records.push_back(last * std::pow(gain, left));
  return records;
}

TEST(Growth, ThePaceIsThatOfTheLastSegments) {
  std::vector<double> records = Falling(2, 32);
  EXPECT_NEAR(SegmentsToAim(records, 0.5), 6, 1e-9);
  records.front() = 1e30;
  EXPECT_NEAR(SegmentsToAim(records, 0.5), 6, 1e-9);
  EXPECT_EQ(SegmentsToAim(Falling(1, 32), 0.5), std::numeric_limits<double>::infinity());
}

TEST(Growth, AWidthIsLeftWhenTheAimIsTooFarAtItsPace) {
  EXPECT_FALSE(ShouldLeaveWidth(Falling(2, 8), 1, false, false));
  EXPECT_TRUE(ShouldLeaveWidth(Falling(2, 1e9), 1, false, false));
  EXPECT_TRUE(ShouldLeaveWidth(Falling(1, 1.01), 1, false, false));
}

TEST(Growth, TheWidestGetsLongerButNotForEver) {
  EXPECT_FALSE(ShouldLeaveWidth(Falling(2, 1e9), 1, false, true));
  EXPECT_TRUE(ShouldLeaveWidth(Falling(1.01, 1e9), 1, false, true));
}

TEST(Growth, AYoungRunIsLeftOnlyIfItConvergesAgainWithNewSamples) {
  EXPECT_FALSE(ShouldLeaveWidth(std::vector{50.0}, 1, true, false));
  EXPECT_FALSE(ShouldLeaveWidth(std::vector{50.0, 50.0}, 1, false, false));
  EXPECT_TRUE(ShouldLeaveWidth(std::vector{50.0, 50.0}, 1, true, false));
}

TEST(Growth, WidthsReachAnyCapInFewStepsAndNoneIsOnlyALittleWider) {
  for (int64_t cap = 8; cap < 200; ++cap) {
    const auto allowed = [&](int64_t width) { return width <= cap; };
    int64_t width = 4;
    for (int64_t next = 0; (next = NextWidth(width, allowed)) != width; width = next) {
      EXPECT_GE(6 * next, 7 * width) << "under a cap of " << cap;
      EXPECT_LE(next, 2 * width);
    }
    EXPECT_EQ(width, cap);
  }
}

TEST(Growth, WideningFailsIfALargeNetworkGainsLittle) {
  EXPECT_TRUE(WideningFailed(95, 100, 1000));
  EXPECT_FALSE(WideningFailed(50, 100, 1000));
  EXPECT_FALSE(WideningFailed(95, 100, 100));
  EXPECT_FALSE(WideningFailed(95, std::numeric_limits<double>::infinity(), 1000));
}

TEST(Grid, ALocalFeatureIsSlowGainWithErrorsInOnePlace) {
  EXPECT_TRUE(HasLocalFeature(100, 3, 1.3));
  EXPECT_FALSE(HasLocalFeature(100, 3, 10));
  EXPECT_FALSE(HasLocalFeature(100, 60, 1.3));
  EXPECT_FALSE(HasLocalFeature(10, 1, 1.3));
}

TEST(Grid, ATighterGoalNeedsSofterUnits) {
  EXPECT_NEAR(std::exp(-M_PI * M_PI / Sharpness(1e-10)), 1e-10, 1e-16);
  EXPECT_LT(Sharpness(1e-12), Sharpness(1e-6));
  EXPECT_GT(Sharpness(1e-300), 0.2);
  EXPECT_LT(Sharpness(0.5), 1);
}

TEST(Plan, TheStrategyFollowsTheInputsTheBudgetAndTheNoise) {
  EXPECT_EQ(ChooseStrategy(0, 100'000, false), Strategy::kNone);
  EXPECT_EQ(ChooseStrategy(1, 50, false), Strategy::kGrid);
  EXPECT_EQ(ChooseStrategy(1, 100'000, true), Strategy::kGrowth);
  EXPECT_EQ(ChooseStrategy(3, 200, false), Strategy::kFewSamples);
  EXPECT_EQ(ChooseStrategy(3, 100'000, false), Strategy::kGrowth);
}

// Fourth differences around 0 at falling spacings, with 0 in another place among the points each
// time.
Singularity ClassifyNearZero(const std::function<double(double)>& f, int levels = 8) {
  std::vector<ZoomLevel> zoom;
  for (int level = 0; level < levels; ++level) {
    const double spacing = 0.1 / std::pow(kZoomFactor, level);
    const double first = -(1.25 + 0.1 * (level % 3)) * spacing;
    ZoomLevel& seen = zoom.emplace_back(ZoomLevel{0, 0});
    int index = 0;
    for (const double coefficient : {1, -4, 6, -4, 1}) {
      const double value = f(first + spacing * index++);
      seen.difference += coefficient * value;
      seen.size = std::max(seen.size, std::abs(value));
    }
    seen.difference = std::abs(seen.difference);
  }
  return Classify(zoom);
}

TEST(Singularity, IsToldByHowTheDifferencesFall) {
  using enum Singularity;
  EXPECT_EQ(ClassifyNearZero([](double x) { return std::exp(30 * x); }), kNone);
  EXPECT_EQ(ClassifyNearZero([](double x) { return std::pow(std::abs(x), 3); }), kNone);
  EXPECT_EQ(ClassifyNearZero([](double x) { return std::abs(x); }), kKink);
  EXPECT_EQ(ClassifyNearZero([](double x) { return std::sqrt(std::abs(x)); }), kKink);
  EXPECT_EQ(ClassifyNearZero([](double x) { return x > 0 ? 3 + x : 2.0; }), kJump);
  EXPECT_EQ(ClassifyNearZero([](double x) { return 1 / x; }), kPole);
  EXPECT_EQ(ClassifyNearZero([](double x) { return std::log(std::abs(x)); }), kPole);
}

TEST(Singularity, APoleOnALargeOffsetIsStillAPole) {
  EXPECT_EQ(ClassifyNearZero([](double x) { return 1000 + std::log(std::abs(x)); }),
            Singularity::kPole);
}

TEST(Singularity, AFewLevelsAreNoEvidence) {
  EXPECT_EQ(ClassifyNearZero([](double x) { return 1 / x; }, 3), Singularity::kNone);
}

TEST(Blame, FallsOnTheBudgetWithoutEvidence) {
  EXPECT_EQ(Blame({1e-6, 1, 0.01, Singularity::kNone}), Cause::kBudget);
}

TEST(Blame, FallsOnASingularityThatWasFound) {
  EXPECT_EQ(Blame({1e-6, 1, 0, Singularity::kKink}), Cause::kKink);
  EXPECT_EQ(Blame({1e-6, 1, 0, Singularity::kJump}), Cause::kJump);
  EXPECT_EQ(Blame({1e-6, 1, 0, Singularity::kPole}), Cause::kPole);
}

// Noise looks like a jump at any zoom, and rounding looks like noise.
TEST(Blame, PutsRoundingBeforeNoiseAndNoiseBeforeASingularity) {
  EXPECT_EQ(Blame({1e-6, 1, 3, Singularity::kJump}), Cause::kNoise);
  EXPECT_EQ(Blame({1e-15, 1, 3, Singularity::kJump}), Cause::kRounding);
  EXPECT_EQ(Blame({1e-6, 1e10, 0, Singularity::kNone}), Cause::kRounding);
  EXPECT_EQ(Blame({1e-15, 1e-9, 0, Singularity::kNone}), Cause::kBudget);
}

}  // namespace
}  // namespace uat
