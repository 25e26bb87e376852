// How one network's form is chosen: its logarithms, the race, combinations of outputs, and
// widening.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "approximate/combinations.h"
#include "approximate/growth/continuation.h"
#include "approximate/growth/race.h"
#include "approximate/growth/scaled_stack.h"
#include "approximate/logarithms/logarithm_selection.h"

namespace uat {
namespace {

using Survivors = std::vector<int64_t>;

TEST(Race, TheBestThirdGoesOn) {
  EXPECT_EQ(RaceSurvivors(std::array{4.0, 2.0, 3.0, 5.0, 1.5, 6.0}), (Survivors{4, 1}));
  EXPECT_EQ(RaceSurvivors(std::array{1.1, 1.0}), Survivors{1});
  EXPECT_EQ(RaceSurvivors(std::array{7.0}), Survivors{0});
}

TEST(Race, ARunnerUpThatIsFarBehindDoesNot) {
  EXPECT_EQ(RaceSurvivors(std::array{400.0, 200.0, 1.0, 300.0}), Survivors{2});
}

TEST(Logarithms, ThoseThatPayOnlyTogetherAreFoundAndNoOthers) {
  const auto errors = [](const Flags& flags) {
    const int taken = static_cast<int>(flags[0]) + static_cast<int>(flags[2]);
    return std::vector{std::array{0.0, 0.5, -3.0}[taken]};
  };
  EXPECT_EQ(SelectLogarithms(3, errors, false), (Flags{true, false, true}));
}

TEST(Logarithms, ASmallGainTakesNone) {
  const auto errors = [](const Flags& flags) { return std::vector{flags[0] ? -0.2 : 0.0}; };
  EXPECT_EQ(SelectLogarithms(1, errors, false), Flags{false});
}

TEST(Logarithms, ARegionThatLosesCanRefuseOne) {
  const auto errors = [](const Flags& flags) {
    return flags[0] ? std::vector{-9.0, 1.0} : std::vector{0.0, 0.0};
  };
  EXPECT_EQ(SelectLogarithms(1, errors, false), Flags{true});
  EXPECT_EQ(SelectLogarithms(1, errors, true), Flags{false});
}

// 12 outputs that are made of three sources, of sizes 1, 1e-2 and 1e-5.
class ThreeSources : public testing::Test {
 protected:
  static constexpr int64_t kRows = 60;
  static constexpr int64_t kOutputs = 12;

  ThreeSources() {
    for (int row = 0; row < kRows; ++row) {
      for (int output = 0; output < kOutputs; ++output) {
        values_.push_back(std::sin(row) * std::cos(0.1 * output) +
                          1e-2 * std::cos(3 * row) * std::sin(output) +
                          1e-5 * std::sin(7 * row) * std::cos(2.5 * output));
      }
    }
  }

  std::optional<Combinations> Within(double error) const {
    const std::vector<double> allowed(values_.size(), error);
    return PrincipalCombinations({values_.data(), kRows, kOutputs},
                                 {allowed.data(), kRows, kOutputs});
  }

  double LargestError(const Combinations& found) const {
    double largest = 0;
    for (int64_t entry = 0; entry < kRows * kOutputs; ++entry) {
      const double* row = &values_[entry - entry % kOutputs];
      double restored = 0;
      for (int64_t index = 0; index < found.count; ++index) {
        for (int64_t output = 0; output < kOutputs; ++output) {
          restored += row[output] * found.reducing()[output][index] *
                      found.restoring()[index][entry % kOutputs];
        }
      }
      largest = std::max(largest, std::abs(restored - values_[entry]));
    }
    return largest;
  }

  std::vector<double> values_;
};

TEST_F(ThreeSources, NeedAsManyCombinationsAsTheGoalCanSee) {
  for (const auto& [error, count] : {std::pair{0.1, 1}, {1e-4, 2}, {1e-10, 3}}) {
    const Combinations found = Within(error).value_or(Combinations{});
    ASSERT_EQ(found.count, count);
    EXPECT_LE(LargestError(found), error);
  }
}

TEST_F(ThreeSources, LoseOnlyTheSmallestWithoutTheLastCombination) {
  const Combinations all = Within(1e-10).value_or(Combinations{});
  ASSERT_EQ(all.count, 3);
  EXPECT_NEAR(LargestError(Leading(all, 2)), 1e-5, 5e-6);
}

TEST_F(ThreeSources, HaveNoCombinationsUnderNoise) {
  Random random(0);
  for (double& value : values_) value += 1e-3 * random.Uniform();
  EXPECT_FALSE(Within(1e-6));
}

// For layers of tanh units with a linear end.
std::vector<double> Outputs(const Stack& stack, std::vector<double> values) {
  const Architecture& layers = stack.architecture;
  for (int64_t layer = 0; layer < layers.depth(); ++layer) {
    const std::span<const double> bias = layers.Bias(stack.parameters.data(), layer);
    std::vector<double> next(bias.begin(), bias.end());
    for (int64_t unit = 0; unit < std::ssize(next); ++unit) {
      for (int64_t input = 0; input < std::ssize(values); ++input) {
        next[unit] += values[input] * layers.Weights(stack.parameters.data(), layer)[input][unit];
      }
      if (layer + 1 < layers.depth()) next[unit] = std::tanh(next[unit]);
    }
    values = std::move(next);
  }
  return values;
}

Stack UnevenStack(Random& random) {
  Stack stack =
      RandomStack(Architecture::Uniform(2, Survivors{6, 3}, 2, {Activation::kTanh}), random);
  for (double& parameter : stack.parameters) parameter += random.Uniform() / 4;
  return stack;
}

TEST(Stacks, WideningKeepsTheShapeAndTheFunction) {
  Random random(1);
  const Stack stack = UnevenStack(random);
  const Stack wider = Embedded(stack, RandomStack(WithHiddenWidth(stack.architecture, 10), random));
  EXPECT_EQ(wider.architecture[0].outputs, 10);
  EXPECT_EQ(wider.architecture[1].outputs, 5);
  EXPECT_EQ(Outputs(wider, {0.3, -0.8}), Outputs(stack, {0.3, -0.8}));
}

TEST(Stacks, AMatrixIsFoldedIntoTheLastLayer) {
  Random random(2);
  const Stack stack = UnevenStack(random);
  constexpr std::array kMatrix = {1.0, 2.0, 0.0, -3.0, 0.5, 4.0};
  const std::vector<double> before = Outputs(stack, {0.3, -0.8});
  const std::vector<double> after =
      Outputs(WithOutputsTimes(stack, {kMatrix.data(), 2, 3}), {0.3, -0.8});
  ASSERT_EQ(after.size(), 3);
  for (size_t output = 0; output < 3; ++output) {
    EXPECT_NEAR(after[output], before[0] * kMatrix[output] + before[1] * kMatrix[3 + output],
                1e-14);
  }
}

}  // namespace
}  // namespace uat
