// Blocks of residuals with their own weights and losses, on the line y = slope·x + intercept.
#include "optimize/problem.h"

#include <gtest/gtest.h>

#include <array>

#include "optimize/anderson.h"
#include "optimize/objective.h"
#include "optimize/optimizer.h"

namespace uat {
namespace {

struct Row {
  double x;
  double value;
  double slope;
  double weight;
};

class Rows final : public Examples {
 public:
  explicit Rows(std::vector<Row> rows) : rows_(std::move(rows)) {}

  const std::vector<Row>& all() const { return rows_; }
  int64_t size() const override { return std::ssize(rows_); }
  int64_t total_rows() const override { return size(); }

  void GatherInputs(std::span<const int64_t> positions, Matrix<float> inputs) const override {
    for (int64_t row = 0; row < inputs.rows; ++row) {
      inputs[row][0] = static_cast<float>(rows_[positions[row]].x);
    }
  }
  void GatherInputs(std::span<const int64_t> positions, Matrix<double> inputs) const override {
    for (int64_t row = 0; row < inputs.rows; ++row) inputs[row][0] = rows_[positions[row]].x;
  }
  void GatherTargets(std::span<const int64_t> positions, int64_t channel, Matrix<double> targets,
                     Matrix<double> weights) const override {
    for (int64_t row = 0; row < targets.rows; ++row) {
      const Row& given = rows_[positions[row]];
      targets[row][0] = channel == kValues ? given.value : given.slope;
      weights[row][0] = given.weight;
    }
  }

 private:
  std::vector<Row> rows_;
};

double Huber(double residual, double delta) {
  const double size = std::abs(residual);
  return size <= delta ? size * size / 2 : delta * (size - delta / 2);
}

// The values, the slopes and the other rows all ask for different lines, so the minimum depends on
// every weight and loss.
class Blocks : public testing::Test {
 protected:
  // The objective, written out.
  double Expected(double slope, double intercept) const {
    double total = 0.1 * slope * slope;
    for (const Row& row : measured_.all()) {
      total += 2.0 * row.weight * std::pow(slope * row.x + intercept - row.value, 2) / 4;
      total += 0.7 * row.weight * Huber(slope - row.slope, 0.5) / 4;
    }
    for (const Row& row : others_.all()) {
      total += 0.3 * row.weight * Huber(slope * row.x + intercept - row.value, 2) / 2;
    }
    return total;
  }

  std::array<double, 2> ExpectedGradient(const std::vector<double>& at) const {
    constexpr double kStep = 1e-6;
    return {(Expected(at[0] + kStep, at[1]) - Expected(at[0] - kStep, at[1])) / (2 * kStep),
            (Expected(at[0], at[1] + kStep) - Expected(at[0], at[1] - kStep)) / (2 * kStep)};
  }

  Rows measured_{{{-1, -1.5, 1.2, 0.5}, {0, 0.4, 9, 1.5}, {0.5, 1, -3, 1}, {1, 2.5, 1.7, 1}}};
  Rows others_{{{2, -6, 0, 0.4}, {-1, 0, 0, 1.6}}};
  Architecture line_{{Layer{1, 1, {}}}};
  Monitor monitor_{{}, {.threads = 1}, nullptr};
  Problem problem_{
      line_,
      {{measured_, {{kValues, 2.0, {{Loss::kSquared}}}, {0, 0.7, {{Loss::kHuber, 0.5}}}}},
       {others_, {{kValues, 0.3, {{Loss::kHuber, 2}}}}}},
      {.strength = 0.1},
      monitor_};
};

TEST_F(Blocks, AddUpToTheObjectiveAndItsGradient) {
  const std::vector parameters = {0.9, -0.3};
  std::vector<double> gradient(2);
  const Cost cost = Objective<double>(problem_).Evaluate(parameters, gradient);
  EXPECT_NEAR(cost.total(), Expected(0.9, -0.3), 1e-12);
  EXPECT_NEAR(cost.penalty, 0.1 * 0.9 * 0.9, 1e-12);
  EXPECT_NEAR(gradient[0], ExpectedGradient(parameters)[0], 1e-7);
  EXPECT_NEAR(gradient[1], ExpectedGradient(parameters)[1], 1e-7);
  EXPECT_EQ(problem_.total_residuals(), 10);
}

Method UsualMethod(Optimizer optimizer) {
  return {.optimizer = optimizer,
          .steps = IsStochastic(optimizer) ? 4000 : 100,
          .mini_batches = {.batch_size = 2,
                           .learning_rate = 0.01,
                           .cosine = true,
                           .shuffle = true,
                           .momentum = 0.9,
                           .beta2 = 0.999,
                           .epsilon = 1e-8}};
}

// The objective is convex, so it is least where its gradient is zero.
TEST_F(Blocks, AreMinimisedByEveryOptimizer) {
  for (const Optimizer optimizer : kOptimizers) {
    SCOPED_TRACE(Name(optimizer));
    uat::Run run{.parameters = {-1, 1}};
    Optimize(problem_, UsualMethod(optimizer), run);
    for (const double entry : ExpectedGradient(run.parameters)) {
      EXPECT_NEAR(entry, 0, IsStochastic(optimizer) ? 5e-3 : 1e-6);
    }
  }
}

// The rows ask for a rising line, so the best one that may not rise is level.
TEST_F(Blocks, AreMinimisedWithinSignsByEveryOptimizer) {
  const Signs signs = {Sign::kNonPositive, Sign::kAny};
  problem_.signs = signs;
  for (const Optimizer optimizer : kOptimizers) {
    SCOPED_TRACE(Name(optimizer));
    uat::Run run{.parameters = {-1, 1}};
    run.observer = [](const uat::Run& now) { EXPECT_LE(now.parameters[0], 0); };
    Optimize(problem_, UsualMethod(optimizer), run);
    const auto [by_slope, by_intercept] = ExpectedGradient(run.parameters);
    EXPECT_LT(by_slope, -0.1);
    EXPECT_NEAR(run.parameters[0], 0, IsStochastic(optimizer) ? 5e-3 : 0);
    EXPECT_NEAR(by_intercept, 0, IsStochastic(optimizer) ? 5e-3 : 1e-6);
  }
}

// A line has the same Jacobian everywhere.
TEST_F(Blocks, PullBackToTheGradientAtTheTrial) {
  const std::vector trial = {0.9, -0.3};
  Objective<double> objective(problem_);
  objective.Hold(std::vector{-2.0, 5.0});
  std::vector<double> gradient(2);
  const double loss = objective.PullBack(trial, gradient);
  EXPECT_NEAR(loss + problem_.penalty.Apply(line_, trial, gradient), Expected(0.9, -0.3), 1e-12);
  EXPECT_NEAR(gradient[0], ExpectedGradient(trial)[0], 1e-7);
  EXPECT_NEAR(gradient[1], ExpectedGradient(trial)[1], 1e-7);
}

TEST_F(Blocks, AreMinimisedByChordSteps) {
  uat::Run run{.parameters = {-1, 1}};
  Optimize(problem_, {.steps = 100, .chord_steps = true}, run);
  EXPECT_GT(run.corrections, run.steps);
  for (const double entry : ExpectedGradient(run.parameters)) EXPECT_NEAR(entry, 0, 1e-6);
}

// The plain iteration would triple one error at each step. The fixed point is (1, 2).
TEST(Anderson, SolvesALinearMapOfTwoUnknownsInThreeSteps) {
  AndersonMixer mixer;
  std::vector point = {0.0, 0.0};
  for (int step = 0; step < 3; ++step) {
    const std::vector update = {2 * (point[0] - 1) + (point[1] - 2), -0.5 * (point[1] - 2)};
    point = mixer.Next(point, update).value_or(point);
  }
  EXPECT_NEAR(point[0], 1, 1e-6);
  EXPECT_NEAR(point[1], 2, 1e-6);
}

}  // namespace
}  // namespace uat
