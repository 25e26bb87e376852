// Fitting categories, gaps and angles through the C interface, alone and on ranks.
#include <gmock/gmock.h>

#include <cmath>

#include "capi/samples.h"
#include "capi/thread_ranks.h"
#include "capi/throws.h"

namespace {

std::vector<std::string> NumberedLabels(int count) {
  std::vector<std::string> labels;
  labels.reserve(count);
  for (int index = 0; index < count; ++index) labels.push_back("no. " + std::to_string(index));
  return labels;
}

// A category of three labels, of which no row has the second, and a number.
class Encoded : public testing::Test {
 protected:
  static constexpr int64_t kRows = 40;

  Encoded() {
    for (int64_t row = 0; row < kRows; ++row) {
      x_[2 * row] = static_cast<double>(row % 2 * 2);
      y_[row] = x_[2 * row] + x_[2 * row + 1];
    }
    data_.set("inputs", x_, 2).set("targets", y_).set_categories(0, {"air", "oil", "water"});
  }

  static uat::Options Brief() { return {{"optimizer", "lm"}, {"hidden", 2}, {"iterations", 5}}; }
  testing::AssertionResult Refuses(uat_status status, std::string_view words,
                                   const uat::Options& options = Brief()) {
    return Throws(status, words, [&] { uat::fit(data_, options); });
  }

  std::vector<double> x_ = Uniform(2 * kRows, 1), y_ = std::vector<double>(kRows);
  uat::Data data_;
};

TEST_F(Encoded, ALabelWithoutRowsIsListedButCannotBeUsed) {
  const uat::Model model = uat::fit(data_, Brief());
  EXPECT_EQ(model.category_label(0, 1), "oil");
  EXPECT_EQ(model.category_index(0, "water"), 2);
  EXPECT_TRUE(Throws(UAT_INVALID_DATA, "\"oil\"", [&] { model.category_index(0, "oil"); }));
  EXPECT_TRUE(std::isnan(model.apply({1.0, 0.0})[0]));
  const std::vector<double> other = {1, 0}, target = {0};
  data_.set("validation_inputs", other, 2).set("validation_targets", target);
  EXPECT_TRUE(Refuses(UAT_INVALID_DATA, "validation_inputs has 1 at row 0, column 0"));
}

TEST_F(Encoded, ARowOfNoWeightTeachesNoLabel) {
  std::vector<double> weights(kRows, 1);
  weights[0] = 0;
  x_[0] = 1;
  data_.set("weights", weights);
  const uat::Model model = uat::fit(data_, Brief());
  EXPECT_TRUE(std::isnan(model.apply({1.0, 0.0})[0]));
  EXPECT_EQ(model.report_int("rows"), kRows - 1);
}

TEST_F(Encoded, BadValuesAreNamedByTheCallersColumns) {
  for (const double index : {3.0, -1.0, 0.5}) {
    x_[4] = index;
    EXPECT_TRUE(Refuses(UAT_INVALID_DATA, "row 2, column 0 (counting from 0); a category must"));
  }
  x_[4] = NAN;
  EXPECT_TRUE(Refuses(UAT_INVALID_DATA, "unless option \"missing\""));
  EXPECT_TRUE(Refuses(UAT_INVALID_DATA, "column 1 (counting from 0); a logarithmic",
                      Brief().set("missing", true).set("log_inputs", true)));
  x_[5] = INFINITY;
  EXPECT_TRUE(Refuses(UAT_INVALID_DATA, "inf at row 2, column 1", Brief().set("missing", true)));
  for (int64_t row = 0; row < kRows; ++row) x_[2 * row + 1] = NAN;
  EXPECT_TRUE(Refuses(UAT_INVALID_DATA, "column 1 of inputs", Brief().set("missing", true)));
}

TEST_F(Encoded, ContradictionsAreRefused) {
  EXPECT_TRUE(Refuses(UAT_INVALID_ARGUMENT, "input 0 is a category, so it cannot have a period",
                      Brief().set("periodic", std::vector<double>{3, 0})));
  EXPECT_TRUE(Refuses(UAT_INVALID_ARGUMENT, "3 numbers for 2 columns",
                      Brief().set("periodic", std::vector<double>{0, 1, 2})));
  EXPECT_TRUE(Refuses(UAT_INVALID_ARGUMENT, "\"log_inputs\" cannot apply",
                      Brief().set("log_inputs", std::vector<int64_t>{1, 0})));
  EXPECT_TRUE(Throws(UAT_INVALID_ARGUMENT, "distinct", [&] {
    data_.set_categories(0, {"a", "a"});
  }));
  data_.set_categories(2, {"a"});
  EXPECT_TRUE(Refuses(UAT_INVALID_ARGUMENT, "labels for input 2"));
}

TEST_F(Encoded, IdentifiersAreRefused) {
  const char* const only[] = {"one"};
  EXPECT_EQ(uat_data_set_categories(data_.get(), 0, only, UAT_MAX_CATEGORY_LABELS + 1),
            UAT_LIMIT_EXCEEDED);
  EXPECT_THAT(uat_last_error(), testing::HasSubstr("identifiers"));
  for (int64_t row = 0; row < kRows; ++row) x_[2 * row] = static_cast<double>(row);
  data_.set_categories(0, NumberedLabels(kRows));
  EXPECT_TRUE(
      Refuses(UAT_INVALID_DATA, "40 labels in 40 rows, so it looks like a column of ident"));
}

TEST_F(Encoded, AContinuedModelKeepsItsLabels) {
  const uat::Model start = uat::fit(data_, Brief());
  const uat::Options more{{"iterations", 20}};
  data_.set_categories(0, {"water", "oil", "air"});
  EXPECT_TRUE(Throws(UAT_INVALID_ARGUMENT, "same order", [&] { uat::fit(data_, more, &start); }));
  data_.set_categories(0, {});
  const uat::Model model = uat::fit(data_, more, &start);
  EXPECT_EQ(model.category_label(0, 2), "water");
  EXPECT_LT(model.report_double("training_rmse"), start.report_double("training_rmse"));
}

TEST_F(Encoded, CallsOnOneStackOfLayersSayWhyNot) {
  const uat::Model model = uat::fit(data_, Brief());
  EXPECT_TRUE(Throws(UAT_UNSUPPORTED, "encodes its inputs", [&] { model.parameters(); }));
  EXPECT_TRUE(Throws(UAT_UNSUPPORTED, "encodes its inputs", [&] { model.grad(x_, y_); }));
}

// Each rank has labels that the others lack. So many labels get learnt codes.
TEST(EncodedOnRanks, AllGetOneModel) {
  constexpr int kLabelsOnRank = 7;
  ThreadRanks ranks;
  for (int rank = 0; rank < ThreadRanks::kRanks; ++rank) {
    ThreadRanks::Rank& mine = ranks[rank];
    mine.inputs = 2;
    mine.labels = NumberedLabels(kLabelsOnRank * ThreadRanks::kRanks);
    mine.x = Uniform(4 * kLabelsOnRank, rank);
    mine.y = Uniform(2 * kLabelsOnRank, 10 + rank);
    for (size_t row = 0; row < mine.y.size(); ++row) {
      mine.x[2 * row] =
          static_cast<double>(rank * kLabelsOnRank) + static_cast<double>(row % kLabelsOnRank);
    }
    mine.options.set("missing", true).set("missing_targets", true).set("periodic", 2.0);
  }
  ranks[1].x[1] = ranks[2].y[0] = NAN;
  ranks.Fit();
  ranks.ExpectOnAll(UAT_OK, "");
}

TEST(EncodedOnRanks, DifferingLabelsAreRefused) {
  ThreadRanks ranks;
  ranks[1].labels = {"a"};
  ranks.Fit();
  ranks.ExpectOnAll(UAT_INVALID_ARGUMENT, "on rank 1: the categories or their labels differ");
}

}  // namespace
