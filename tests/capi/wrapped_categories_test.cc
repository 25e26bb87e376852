// A table with a category, a gap and an angle, through uat.hpp.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "capi/throws.h"

namespace {

uat::Model FitFluids() {
  std::vector<double> x;
  std::vector<double> y;
  for (int row = 1; row <= 90; ++row) {
    const bool gap = row % 5 == 0;
    const double heading = 37.0 * row;
    x.insert(x.end(), {static_cast<double>(row % 3), gap ? std::nan("") : std::sin(row), heading});
    y.push_back((row % 3 == 1 ? 2 : 0) + (gap ? 3 : std::sin(row)) +
                std::cos(heading * std::numbers::pi / 180));
  }
  y[6] = std::nan("");
  uat::Data data;
  data.set("inputs", x, 3).set("targets", y).set_categories(0, {"air", "water", "oil"});
  return uat::fit(data, {{"optimizer", "lm"},
                         {"hidden", 3},
                         {"iterations", 60},
                         {"missing", std::vector<int64_t>{0, 1, 0}},
                         {"missing_targets", 1},
                         {"periodic", std::vector<double>{0, 0, 360}}});
}

TEST(WrappedCategories, LabelsAndValues) {
  const uat::Model model = FitFluids();
  EXPECT_EQ(model.category_count(0), 3);
  EXPECT_EQ(model.category_count(1), 0);
  EXPECT_EQ(model.category_label(0, 2), "oil");
  EXPECT_EQ(model.category_index(0, "water"), 1);
  EXPECT_NEAR(model.apply({1, std::nan(""), 60}).at(0), 5.5, 0.05);
  EXPECT_EQ(model.apply({1, 0.5, 60}), model.apply({1, 0.5, -300}));
  EXPECT_TRUE(Throws(UAT_INVALID_DATA, "tar", [&] { model.category_index(0, "tar"); }));
  EXPECT_TRUE(Throws(UAT_INVALID_ARGUMENT, "3", [&] { model.category_count(3); }));
}

TEST(WrappedCategories, TwoLabelsInBracesAreTwoLabels) {
  const std::vector<double> x = {0, 1, 0, 1};
  uat::Data data;
  data.set("inputs", x).set("targets", x).set_categories(0, {"no", "yes"});
  const uat::Model model = uat::fit(data, {{"optimizer", "lm"}, {"hidden", 1}, {"iterations", 2}});
  EXPECT_EQ(model.category_label(0, 1), "yes");
}

}  // namespace
