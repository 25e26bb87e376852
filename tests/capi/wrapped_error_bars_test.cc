// Error bars and support, through uat.hpp.
#include <gtest/gtest.h>

#include <cmath>

#include "capi/throws.h"

namespace {

// A line with noise of deviation 0.07, on 0 to 1 and on 4 to 5.
uat::Model FitTwoStretches() {
  std::vector<double> x;
  std::vector<double> y;
  for (int row = 1; row <= 120; ++row) {
    x.push_back(row / 120.0 + 4 * (row % 2));
    y.push_back(x.back() + 0.1 * std::sin(row * row));
  }
  uat::Data data;
  data.set("inputs", x).set("targets", y);
  return uat::fit(data, {{"hidden", 2}, {"effort", 0.02}});
}

template <class T>
void ExpectErrorBarsAndSupport(const uat::Model& model) {
  const std::vector<T> x = {0.5, 2.5, 4.5};
  EXPECT_NEAR(model.std(x).at(2), 0.07, 0.03);
  const auto [low, high] = model.interval(x);
  EXPECT_NEAR(low.at(2), 4.4, 0.05);
  EXPECT_NEAR(high.at(2), 4.6, 0.05);
  EXPECT_LT(model.interval(x, 0.5).high.at(2), high.at(2));
  EXPECT_EQ(model.in_support(x), (std::vector<int32_t>{1, 0, 1}));
}

TEST(WrappedErrorBars, BothPrecisions) {
  const uat::Model model = FitTwoStretches();
  ExpectErrorBarsAndSupport<double>(model);
  ExpectErrorBarsAndSupport<float>(model);
  EXPECT_TRUE(Throws(UAT_INVALID_ARGUMENT, "level is 90", [&] { model.interval({0.5}, 90); }));
}

TEST(WrappedErrorBars, ANewNetworkHasNone) {
  const uat::Model model({1, 2, 1});
  EXPECT_TRUE(Throws(UAT_UNSUPPORTED, "no error bars", [&] { model.std({0.5}); }));
  EXPECT_TRUE(Throws(UAT_UNSUPPORTED, "support", [&] { model.in_support({0.5}); }));
}

}  // namespace
