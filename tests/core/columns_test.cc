// Each way of evaluating a batch gives what one row at a time gives.
#include <gtest/gtest.h>

#include "base/random.h"
#include "core/sigmoid_network.h"
#include "network/column_evaluator.h"

namespace uat {
namespace {

enum class Scales { kNone, kLinear, kLogarithmic };

Scaling RandomScaling(int64_t count, Scales scales, Random& random) {
  std::vector<Scaling::Column> columns(count);
  if (scales == Scales::kNone) return Scaling(columns);
  for (Scaling::Column& column : columns) column = {random.Uniform(), 0.5 + random.Uniform()};
  columns.back().logarithmic = scales == Scales::kLogarithmic;
  return Scaling(columns);
}

Network Perturbed(const std::vector<int64_t>& widths, Scales scales, Random& random) {
  Network network = SigmoidNetwork(widths);
  std::vector<double> parameters = network.parameters();
  for (double& parameter : parameters) parameter += (random.Uniform() - 0.5) / 8;
  network.SetParameters(parameters);
  network.SetInputScaling(RandomScaling(widths.front(), scales, random));
  network.SetOutputScaling(RandomScaling(widths.back(), scales, random));
  return network;
}

// With `gap` unused values after each row of the inputs and outputs.
template <class T>
void CompareLayouts(const Network& network, int64_t rows, int64_t gap, Random& random) {
  const int64_t inputs = network.inputs();
  const int64_t outputs = network.outputs();
  std::vector<T> given(rows * (inputs + gap)), found(rows * (outputs + gap)), expected(outputs);
  for (T& value : given) value = static_cast<T>(0.1 + random.Uniform());
  const Matrix<const T> x(given.data(), rows, inputs, inputs + gap);
  const Matrix<T> y(found.data(), rows, outputs, outputs + gap);
  const auto check = [&](const auto& evaluator) {
    std::ranges::fill(found, 0);
    evaluator.Apply(network, x, y);
    for (int64_t row = 0; row < rows; ++row) {
      ForwardRow(network, x[row], expected.data());
      for (int64_t at = 0; at < outputs; ++at) {
        ASSERT_NEAR(y[row][at], expected[at],
                    100 * std::numeric_limits<T>::epsilon() * (1 + std::abs(expected[at])))
            << "at row " << row << " of " << rows << ", with " << inputs << " inputs";
      }
      if (gap > 0) {
        ASSERT_EQ(y[row][outputs], 0);
      }
    }
  };
  check(Evaluator<T>(network.packed<T>(), rows));
  check(ColumnEvaluator<T>(network.packed<T>(), rows));
}

TEST(Columns, MatchRows) {
  Random random(1);
  const std::vector<std::vector<int64_t>> shapes = {
      {1, 9, 1}, {2, 16, 1}, {3, 21, 17, 2}, {5, 3, 7},    {13, 19, 19, 5},
      {16, 1},   {33, 2, 3}, {64, 4, 2},     {100, 17, 1}, {301, 5, 1}};
  for (const std::vector<int64_t>& widths : shapes) {
    for (const Scales scales : {Scales::kNone, Scales::kLinear, Scales::kLogarithmic}) {
      const Network network = Perturbed(widths, scales, random);
      for (const int64_t rows : {3, 16, 45}) {
        CompareLayouts<float>(network, rows, 0, random);
        CompareLayouts<double>(network, rows, 0, random);
      }
      CompareLayouts<float>(network, 18, 1, random);
    }
  }
}

TEST(Columns, AreForFewUnitsAndManyRows) {
  EXPECT_FALSE(SigmoidNetwork({8, 64, 64, 1}).packed<float>().PrefersColumns(1));
  if (Simd<float>().lanes < 4) return;
  EXPECT_TRUE(SigmoidNetwork({3, 9, 9, 1}).packed<float>().PrefersColumns(1000));
  const Network thin = SigmoidNetwork({300, 3, 1});
  EXPECT_TRUE(thin.packed<float>().PrefersColumns(1000));
  EXPECT_TRUE(thin.packed<float>().PrefersDots());
}

// The dot products read a row's last vector where it overlaps the one before.
TEST(Columns, KeepAnInfiniteOrMissingInputToItsRow) {
  constexpr int64_t kRows = 40;
  constexpr int64_t kInputs = 37;
  Random random(2);
  const Network network = Perturbed({kInputs, 2, 1}, Scales::kNone, random);
  std::vector<float> x(kRows * kInputs, 1);
  for (int64_t row = 0; row < kInputs; ++row)
    x[row * kInputs + row] = row % 2 == 0 ? NAN : INFINITY;
  const std::vector<float> y = Predictions<float>(network, {x.data(), kRows, kInputs});
  for (int64_t row = 0; row < kRows; ++row) {
    EXPECT_EQ(std::isnan(y[row]), row < kInputs && row % 2 == 0) << row;
  }
}

}  // namespace
}  // namespace uat
