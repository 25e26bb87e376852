// The arithmetic behind an approximation's goal on the slopes, and behind its shape.
#include <gtest/gtest.h>

#include "approximate/diagnosis/counterexample.h"
#include "approximate/linear/signed_least_squares.h"
#include "approximate/slopes/differences.h"
#include "approximate/slopes/short_steps.h"
#include "base/vectors.h"

namespace uat {
namespace {

TEST(ChordStep, GrowsWithTheNoiseWithinLimits) {
  EXPECT_DOUBLE_EQ(ChordStep(2e-12, 1e-5), 2 * ChordStep(1e-12, 1e-5));
  EXPECT_EQ(ChordStep(0, 1e-5), ChordStep(1e-20, 1e-5));
  EXPECT_GT(ChordStep(0, 1e-5), 0);
  EXPECT_EQ(ChordStep(1, 1e-5), ChordStep(1e3, 1e-5));
  EXPECT_LT(ChordStep(1, 1e-5), 0.1);
}

// The mean slopes from 0, over steps from a millionth down.
std::vector<double> SlopesFromZero(FunctionRef<double(double)> function) {
  std::vector<double> slopes;
  const double at_zero = function(0);
  for (double step = 1e-6; slopes.size() < 9; step /= kStepRatio) {
    slopes.push_back((function(step) - at_zero) / step);
  }
  return slopes;
}

TEST(LimitOfSlopes, APowerLawIsExtrapolatedToAStepOfZero) {
  const SlopeLimit limit =
      LimitOfSlopes(SlopesFromZero([](double x) { return 2 * x + std::pow(x, 1.1); }), 1e-12);
  EXPECT_NEAR(limit.slope, 2, 1e-6);
  EXPECT_TRUE(limit.is_power_law);
}

TEST(LimitOfSlopes, ARippleThatPassesForNoiseSettles) {
  const SlopeLimit limit =
      LimitOfSlopes(SlopesFromZero([](double x) { return 1e-7 * std::sin(1e5 * x + 1); }), 0.2);
  EXPECT_NEAR(limit.slope, 1e-2 * std::cos(1), 1e-6);
  EXPECT_LT(limit.uncertainty, 1e-5);
  EXPECT_FALSE(limit.is_power_law);
}

TEST(LimitOfSlopes, NoiseIsNotTakenForASlope) {
  Random random(0);
  for (int trial = 0; trial < 1000; ++trial) {
    const SlopeLimit limit =
        LimitOfSlopes(SlopesFromZero([&](double /*x*/) { return 1e-9 * random.Normal(); }), 6e-3);
    EXPECT_LT(std::abs(limit.slope), 4 * limit.uncertainty);
  }
}

TEST(Breach, TheLargestFallMaySpanARise) {
  const Breach fall = LargestFall(std::vector{0.0, 5.0, 3.0, 4.0, 1.0, 9.0, 8.0});
  EXPECT_EQ(std::tuple(fall.first, fall.last, fall.size), std::tuple(1, 4, 4.0));
  EXPECT_EQ(LargestFall(std::vector{1.0, 1.0, 2.0}).size, 0);
}

TEST(Breach, ABulgeIsMeasuredFromTheHull) {
  const std::vector places = {0.0, 1.0, 2.0, 4.0, 5.0};
  const Breach bulge = LargestBulge(places, std::vector{3.0, 0.0, 3.0, 3.0, 9.0});
  EXPECT_EQ(std::tuple(bulge.first, bulge.middle, bulge.last), std::tuple(1, 2, 3));
  EXPECT_DOUBLE_EQ(bulge.size, 2);
  EXPECT_EQ(LargestBulge(places, std::vector{0.0, 1.0, 4.0, 16.0, 25.0}).size, 0);
}

// The problem is convex, so a point that meets these conditions is the least.
TEST(SignedLeastSquares, MeetsTheKarushKuhnTuckerConditions) {
  constexpr int64_t kFunctions = 16;
  constexpr int64_t kPoints = 20;
  Random random(0);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<double> basis(kFunctions * kPoints);
    std::vector<double> residual(kPoints);
    Signs signs(kFunctions);
    for (double& value : basis) value = 1 + random.Normal();
    for (double& value : residual) value = random.Normal();
    for (Sign& sign : signs) sign = static_cast<Sign>(random.Below(4));
    std::vector<double> destroyed = basis;
    std::vector<double> solution = residual;
    SignedLeastSquares({destroyed.data(), kFunctions, kPoints}, solution, signs, 1e-14);

    ASSERT_TRUE(HaveSigns(signs, solution));
    const Matrix functions(basis.data(), kFunctions, kPoints);
    for (int64_t row = 0; row < kFunctions; ++row) {
      AddScaled(residual, -solution[row], functions.Row(row));
    }
    for (int64_t row = 0; row < kFunctions; ++row) {
      const double pull = Dot(functions.Row(row), residual);
      if (solution[row] != 0 || !Forbids(signs[row], pull)) {
        EXPECT_NEAR(pull, 0, 1e-10);
      }
    }
  }
}

}  // namespace
}  // namespace uat
