// The default fit's decisions.
#include "fit/default/selection.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>

#include "fit/default/screen.h"
#include "fit/levels/clusters.h"

namespace uat {
namespace {

using Indices = std::vector<size_t>;
using Numbers = std::vector<double>;

constexpr int64_t kManyRows = 10'000;
constexpr double kDiverged = std::numeric_limits<double>::infinity();

TEST(Selection, TheRowsToChooseOnGrowWithEffortAndShrinkWithOutputs) {
  EXPECT_EQ(RowsToChooseOn(1, 4), 4 * RowsToChooseOn(1, 1));
  EXPECT_EQ(RowsToChooseOn(4, 1), RowsToChooseOn(1, 1) / 4);
  EXPECT_GE(RowsToChooseOn(100'000, 0.01), 500);
}

TEST(Selection, EveryFoldOfATableThatIsHeldOutHasARow) {
  EXPECT_FALSE(CanHoldOut(kFolds - 1));
  EXPECT_TRUE(CanHoldOut(2 * kFolds));
}

TEST(Selection, LargerTablesRunFewerFoldsButAlwaysAPair) {
  EXPECT_EQ(FoldsToRun(10), kFolds);
  EXPECT_EQ(FoldsToRun(1'000'000), 2);
  for (int64_t rows = 10; rows < 100'000; rows *= 2) {
    EXPECT_EQ(FoldsToRun(rows) % 2, 0);
    EXPECT_LE(FoldsToRun(2 * rows), FoldsToRun(rows));
  }
}

TEST(Selection, AMiniBatchNetworkWinsATieButNotAClearLoss) {
  const double full_batch = ScoreAfterRefit(1, false);
  EXPECT_EQ(Winner(Numbers{full_batch, ScoreAfterRefit(1, true)}, kManyRows), 1);
  EXPECT_EQ(Winner(Numbers{full_batch, ScoreAfterRefit(1.2, true)}, kManyRows), 0);
}

TEST(Selection, AScoreIsTheMeanOfOrdinaryLosses) {
  EXPECT_DOUBLE_EQ(Score(Numbers{0.1, 0.2, 0.3, 0.4}), 0.25);
}

TEST(Selection, OneWildFoldCountsButDoesNotDecide) {
  const double wild = Score(Numbers{1, 1, 1, 1, 1, 1e6});
  EXPECT_GT(wild, 1);
  EXPECT_LT(wild, 2);
  EXPECT_EQ(Score(Numbers{1, 1, 1, 1, 1, kDiverged}), wild);
  EXPECT_EQ(Score(Numbers(6, kDiverged)), kDiverged);
}

TEST(Selection, LossesOfRoundingAreAllEqual) {
  const Numbers scores = {Score(Numbers{1e-29, 1e-30}), Score(Numbers{0, 0})};
  EXPECT_EQ(Winner(scores, kManyRows), 0);
}

TEST(Selection, OnlyCandidatesNearTheBestGoOn) {
  const Numbers scores = {10, 1.8, 1, kDiverged, 1.05};
  EXPECT_EQ(Promising(scores, 50), (Indices{1, 2, 4}));
  EXPECT_EQ(Promising(scores, kManyRows), (Indices{2, 4}));
  EXPECT_EQ(Promising(Numbers{kDiverged, kDiverged}, 50), (Indices{0, 1}));
}

TEST(Selection, OfManyCloseCandidatesTheBestFewAndTheSimplestGoOn) {
  const Numbers scores = {1.01, 1.009, 1.008, 1.002, 1.001, 1};
  EXPECT_EQ(Promising(scores, kManyRows), (Indices{0, 3, 4, 5}));
}

TEST(Selection, ARunGivesUpOnlyIfItsTrendCannotReachItsRival) {
  EXPECT_TRUE(CannotCatchUp(2.1, 2, 4, 1));
  EXPECT_FALSE(CannotCatchUp(4, 2, 4, 1));
  EXPECT_FALSE(CannotCatchUp(0.5, 0.9, 4, 1));
  EXPECT_FALSE(CannotCatchUp(std::numeric_limits<double>::quiet_NaN(), 100, 4, 1));
}

TEST(Selection, FewRowsNeedALargerGainToJustifyALargerNetwork) {
  EXPECT_EQ(Winner(Numbers{1.04, 1}, 50), 0);
  EXPECT_EQ(Winner(Numbers{1.04, 1}, kManyRows), 1);
}

TEST(Selection, ALeadThatOneFoldMakesDoesNotJustifyALargerNetwork) {
  const Numbers even = {1, 1, 1, 1, 1, 1};
  const auto winner = [&](const Numbers& simpler) {
    return Winner(Numbers{Score(simpler), Score(even)}, {simpler, even}, kManyRows);
  };
  EXPECT_EQ(winner({0.9, 0.9, 0.9, 0.9, 0.9, 2.2}), 0);
  EXPECT_EQ(winner({1.1, 1.1, 1.1, 1.1, 1.1, 1.2}), 1);
  EXPECT_EQ(winner({1, 1, 1, 1, 1, 1000}), 1);
}

TEST(Levels, NarrowClustersAreLevelsButUnevenLevelsAreNotClusters) {
  EXPECT_EQ(NarrowClusters({1.001, 0, 2, 1e-3, 1, 2.001, 2.002}, 100), (Numbers{0, 1, 2.001}));
  EXPECT_EQ(NarrowClusters({0, 1e-3, 1, 1.001, 2, 2.001}, 2), Numbers{});
  EXPECT_EQ(NarrowClusters({0, 0, 1, 1, 100, 100}, 100), Numbers{});
  EXPECT_EQ(NarrowClusters({1e-4, 1e-3, 1e-2, 0.1, 1}, 100), Numbers{});
  EXPECT_EQ(NarrowClusters({0, 0.1, 0.2, 1, 1.1, 1.2}, 100), Numbers{});
}

TEST(Selection, TheSimplestWinsATieButNotAClearLoss) {
  EXPECT_EQ(Winner(Numbers{3, 1.01, 1, 1.005}, kManyRows), 1);
  EXPECT_EQ(Winner(Numbers{3, 1.1, 1, 1.005}, kManyRows), 2);
  EXPECT_EQ(Winner(Numbers{3e-12, 1.1e-12, 1e-12}, kManyRows), 2);
  EXPECT_EQ(Winner(Numbers{kDiverged, 5}, kManyRows), 1);
}

TEST(Selection, AnErrorOfOnePercentIsNoiseAndATenthOfThatIsNot) {
  EXPECT_FALSE(IsNoiseFree(0.01 * 0.01));
  EXPECT_TRUE(IsNoiseFree(0.001 * 0.001));
}

TEST(Selection, RunsFarAboveTheBestHaveStalled) {
  EXPECT_EQ(Stalled(Numbers{0.02, 0.5, 0.01, kDiverged}), (Indices{1, 3}));
  EXPECT_EQ(Stalled(Numbers{0, 1e-28}), Indices{});
}

TEST(Selection, ARefitReachesAllRowsAndItsEarlierStagesCostLessThanTheLast) {
  for (const int64_t total : {600, 5000, 15'000, 1'000'000, 2'000'000'000}) {
    int64_t earlier = 0;
    int64_t rows = NextRefitRows(600, total);
    for (; rows < total; rows = NextRefitRows(rows, total)) earlier += rows;
    EXPECT_EQ(rows, total);
    EXPECT_LT(earlier, total / 2);
  }
}

// 100 rows, each of whose losses moved by 1 in size.
TEST(Screening, ARiseMustPassItsStandardError) {
  EXPECT_FALSE(IsClear({.sum = 10, .sum_of_squares = 100, .loss_before = 100}));
  EXPECT_FALSE(IsClear({.sum = -40, .sum_of_squares = 100, .loss_before = 100}));
  EXPECT_TRUE(IsClear({.sum = 40, .sum_of_squares = 100, .loss_before = 100}));
  EXPECT_FALSE(IsClear({.sum = 0, .sum_of_squares = 0, .loss_before = 0}));
}

TEST(Screening, OneRowIsEnoughIfItDoublesTheLoss) {
  EXPECT_TRUE(IsClear({.sum = 100, .sum_of_squares = 100 * 100, .loss_before = 100}));
}

}  // namespace
}  // namespace uat
