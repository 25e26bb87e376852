// One row has kernels of its own for many shapes. These hold each to long-double arithmetic, and
// ctest runs them on every SIMD target.
#include <gtest/gtest.h>

#include <cfenv>
#include <limits>

#include "capi/reference.h"
#include "capi/samples.h"

namespace {

using Widths = std::vector<int64_t>;

// [outputs, inputs], by central differences.
Exact ExactJacobian(const uat::Model& model, const std::vector<double>& x) {
  constexpr long double kStep = 0x1p-22L;
  const Exact parameters = Widen(model.parameters());
  Exact points;
  for (size_t input = 0; input < x.size(); ++input) {
    for (const long double step : {kStep, -kStep}) {
      points.insert(points.end(), x.begin(), x.end());
      points[points.size() - x.size() + input] += step;
    }
  }
  const Exact y = Evaluate(model, parameters, points);
  const size_t outputs = model.output_count();
  Exact jacobian;
  for (size_t output = 0; output < outputs; ++output) {
    for (size_t input = 0; input < x.size(); ++input) {
      const long double* const above = &y[2 * input * outputs + output];
      jacobian.push_back((above[0] - above[outputs]) / (2 * kStep));
    }
  }
  return jacobian;
}

template <class T>
struct RowResults {
  std::vector<T> values, values_with_jacobian, jacobian;
};

// Each array is allocated at its own size, so that a sanitizer sees any step past its end.
template <class T>
RowResults<T> ComputeRow(const uat::Model& model, const std::vector<T>& x) {
  RowResults<T> row{model.apply(x), std::vector<T>(model.output_count()),
                    std::vector<T>(model.output_count() * x.size())};
  if constexpr (std::is_same_v<T, float>) {
    uat::check(uat_jacobian_f32(model.get(), x.data(), 1, row.values_with_jacobian.data(),
                                row.jacobian.data()));
  } else {
    uat::check(uat_jacobian(model.get(), x.data(), 1, row.values_with_jacobian.data(),
                            row.jacobian.data()));
  }
  return row;
}

// An output is a sum of terms of about 1, and may itself be near zero.
template <class T>
double ErrorOf(std::vector<T> actual, Exact expected) {
  actual.push_back(1);
  expected.push_back(1);
  return RelativeError(actual, expected);
}

void ExpectRowMatches(const uat::Model& model) {
  const std::vector<double> x = Uniform(model.input_count(), 5, 0.1, 2);
  const Exact values = Evaluate(model, Widen(model.parameters()), Widen(x));
  const Exact jacobian = ExactJacobian(model, x);
  const RowResults<double> wide = ComputeRow(model, x);
  EXPECT_LT(ErrorOf(wide.values, values), 1e-14);
  EXPECT_LT(ErrorOf(wide.values_with_jacobian, values), 1e-14);
  EXPECT_LT(ErrorOf(wide.jacobian, jacobian), 1e-10);
  const RowResults<float> narrow = ComputeRow<float>(model, {x.begin(), x.end()});
  EXPECT_LT(ErrorOf(narrow.values, values), 5e-6);
  EXPECT_LT(ErrorOf(narrow.values_with_jacobian, values), 5e-6);
  EXPECT_LT(ErrorOf(narrow.jacobian, jacobian), 5e-6);
}

uat::Model::Scaling SampleScaling(int64_t columns, bool with_logarithm = false) {
  uat::Model::Scaling scaling{Uniform(columns, 2), Uniform(columns, 3, 0.7, 1.5), {}};
  for (double& shift : scaling.shift) shift /= 3;  // so that a float cannot hold it
  scaling.logarithmic.resize(columns);
  scaling.logarithmic.back() = with_logarithm;
  return scaling;
}

void ExpectRowMatchesWithAndWithoutScalings(const Widths& widths, const std::string& activation) {
  SCOPED_TRACE(testing::PrintToString(widths) + " " + activation);
  uat::Model model = SampleModel(widths, activation);
  ExpectRowMatches(model);
  model.set_input_scaling(SampleScaling(widths.front()));
  model.set_output_scaling(SampleScaling(widths.back()));
  ExpectRowMatches(model);
}

// The widths take each number of vectors up to five, of 2, 4, 8 or 16 lanes.
TEST(OneRow, MatchesForSmallNetworks) {
  int64_t turn = 0;
  for (const int64_t width : {1, 3, 6, 8, 9, 14, 18, 27, 33, 51, 64, 69}) {
    for (const size_t depth : {1, 2, 3}) {
      for (const char* activation : {"tanh", "sigmoid", "relu", "softplus"}) {
        if (width > 32 && depth == 3) continue;
        Widths widths(depth + 2, width);
        widths.front() = 1 + turn % (width > 32 ? 3 : 7);
        widths.back() = turn % 5 < 3 ? 1 : 2 + turn % 8;
        ExpectRowMatchesWithAndWithoutScalings(widths, activation);
        ++turn;
      }
      ++turn;
    }
  }
}

TEST(OneRow, MatchesForEveryActivation) {
  for (const char* activation : kActivations) {
    for (const Widths& widths :
         std::vector<Widths>{{2, 5, 1}, {3, 85, 1}, {2, 85, 2}, {2, 19, 7, 6, 2}}) {
      ExpectRowMatchesWithAndWithoutScalings(widths, activation);
    }
  }
  ExpectRowMatchesWithAndWithoutScalings({3, 7, 7, 7, 7, 2}, "relu,sigmoid,tanh,gelu");
}

// Sweeps forward and back, of one tile and of several, with the slopes kept and computed again.
TEST(OneRow, MatchesForManyInputsOutputsAndLayers) {
  const Widths deep(14, 6);
  const std::vector<Widths> shapes = {{3, 50},
                                      {50, 3},
                                      {4, 16, 300},
                                      {19, 9, 7, 90},
                                      {45, 9, 7, 19},
                                      {30, 5, 1},
                                      {2, 150, 3, 1},
                                      {1, 9, 9, 5},
                                      deep,
                                      {1, 3, 1024},
                                      {2, 1000, 1, 1000, 2, 1000, 1, 1000, 3},
                                      {3, 1000, 1, 1000, 2, 1000, 1, 1000, 2}};
  for (const Widths& widths : shapes) ExpectRowMatchesWithAndWithoutScalings(widths, "tanh");
}

TEST(OneRow, MatchesWhereScalingsCannotBeFolded) {
  for (const Widths& widths : std::vector<Widths>{{3, 9, 2}, {2, 9, 40}, {20, 9, 18}}) {
    for (const char* output_activation : {"identity", "sigmoid"}) {
      uat::Model model(widths, {{"output_activation", output_activation}, {"output_bias", true}});
      for (const int logarithms : {0, 1, 2, 3}) {
        SCOPED_TRACE(testing::PrintToString(widths) + output_activation +
                     std::to_string(logarithms));
        model.set_input_scaling(SampleScaling(widths.front(), logarithms % 2 == 1));
        model.set_output_scaling(SampleScaling(widths.back(), logarithms / 2 == 1));
        ExpectRowMatches(model);
      }
    }
  }
}

TEST(OneRow, FollowsChangesToAScaledModelAndItsCopy) {
  uat::Model model = SampleModel({2, 9, 9, 1});
  model.set_input_scaling(SampleScaling(2));
  const uat::Model copy = model;
  model.set_parameters(Uniform(model.parameter_count(), 7));
  ExpectRowMatches(model);
  ExpectRowMatches(copy);
}

TEST(OneRow, LosesNoDigitsInFloatToLargeShiftsOrExtremeScales) {
  for (const double scale : {1e-30, 1e-3, 1.0, 1e25}) {
    uat::Model model = SampleModel({1, 20, 20, 30});
    const double shift = 1e5 / 3 * scale;
    model.set_input_scaling({{shift}, {scale}, {}});
    model.set_output_scaling({std::vector(30, shift), std::vector(30, scale), {}});
    const std::vector<float> x = {static_cast<float>(shift + 0.7 * scale)};
    const Exact expected = Evaluate(model, Widen(model.parameters()), Widen(x));
    EXPECT_LT(RelativeError(model.apply(x), expected), std::numeric_limits<float>::epsilon())
        << scale;
    const RowResults<double> wide = ComputeRow<double>(model, {x[0]});
    EXPECT_LT(RelativeError(ComputeRow(model, x).jacobian, Widen(wide.jacobian)), 5e-6) << scale;
  }
}

template <class T>
void ExpectAccurateTanh(double reach) {
  constexpr long double kEpsilon = std::numeric_limits<T>::epsilon();
  uat::Model model({1, 1}, {{"output_activation", "tanh"}});
  model.set_parameters({1});
  std::vector<T> points = Uniform<T>(2000, 1, -10, 10);
  for (const T size : Uniform<T>(500, 2, -40, std::log(reach))) points.push_back(std::exp(size));
  for (const T z : points) {
    const RowResults<T> row = ComputeRow<T>(model, {z});
    const long double value = std::tanh(z + 0.0L), slope = std::pow(std::cosh(z + 0.0L), -2);
    ASSERT_LE(std::abs(row.values[0] / value - 1), 2 * kEpsilon) << z;
    ASSERT_LE(std::abs(row.values[0]), 1) << z;
    // Rounding z itself would move the slope by |z| units.
    ASSERT_LE(std::abs(row.jacobian[0] / slope - 1), (6 + std::abs(z)) * kEpsilon) << z;
  }
  for (const T z : {T{50}, std::numeric_limits<T>::max(), std::numeric_limits<T>::infinity()}) {
    EXPECT_EQ(model.apply<T>({z})[0], 1);
    EXPECT_EQ(model.apply<T>({-z})[0], -1);
  }
  EXPECT_EQ(model.apply<T>({0})[0], 0);
  EXPECT_TRUE(std::isnan(model.apply<T>({std::numeric_limits<T>::quiet_NaN()})[0]));
}

TEST(OneRow, HasATanhThatIsGoodToItsLastPlaces) {
  ExpectAccurateTanh<float>(35);
  ExpectAccurateTanh<double>(340);
}

// The processor's flag tells of a subnormal result even where that costs no time.
bool Underflows(const uat::Model& model, const std::vector<float>& x) {
  std::feclearexcept(FE_UNDERFLOW);
  ComputeRow(model, x);
  return std::fetestexcept(FE_UNDERFLOW) != 0;
}

TEST(OneRow, MakesNoSubnormalNumbersFromSaturatedUnits) {
  for (const char* activation : {"sigmoid", "tanh", "silu", "elu"}) {
    for (const double bias : {-43.0, -85.0, -87.5, 85.0}) {
      uat::Model model = SampleModel({4, 24, 1}, activation);
      std::vector<double> parameters = model.parameters();
      std::fill_n(&parameters[4 * 24], 24, bias);
      model.set_parameters(parameters);
      EXPECT_FALSE(Underflows(model, Uniform<float>(4, 1))) << activation << " " << bias;
    }
  }
}

TEST(OneRow, TakesTinyInputsAndWeightsInFloatWithoutUnderflow) {
  const uat::Model zero_biases({4, 24, 24, 1}, {{"activation", "tanh"}, {"output_bias", true}});
  uat::Model tiny = SampleModel({4, 24, 1});
  std::vector<double> parameters = tiny.parameters();
  for (int index = 0; index < 5 * 24; ++index) parameters[index] *= 1e-37;
  for (size_t index = 5 * 24; index < parameters.size(); ++index) parameters[index] *= 1e30;
  parameters.back() = 0;
  tiny.set_parameters(parameters);
  const std::vector<float> usual = Uniform<float>(4, 1), subnormal = {0, 1e-40F, 0, 0};
  EXPECT_FALSE(Underflows(tiny, usual));
  EXPECT_FALSE(Underflows(SampleModel({4, 24, 1}), subnormal));
  // Nothing is flushed: these results are made of the tiny numbers alone.
  EXPECT_LT(RelativeError(tiny.apply(usual), Evaluate(tiny, Widen(parameters), Widen(usual))),
            1e-6);
  const Exact expected = Evaluate(zero_biases, Widen(zero_biases.parameters()), Widen(subnormal));
  EXPECT_LT(RelativeError(zero_biases.apply(subnormal), expected), 1e-2);
}

}  // namespace
