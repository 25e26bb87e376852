// The decisions of a search by pieces: the form, the degree, where to cut, and when to give up.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "approximate/any_form.h"
#include "approximate/borders/survey.h"
#include "approximate/borders/thresholds.h"
#include "approximate/pieces/cell_design.h"
#include "approximate/pieces/chebyshev_tail.h"
#include "approximate/pieces/level_choice.h"
#include "approximate/pieces/refinement_rules.h"
#include "approximate/pieces/sine_fit.h"
#include "base/vectors.h"

namespace uat {
namespace {

constexpr int64_t kPlenty = 1'000'000;

TEST(AnyForm, FewInputsOrManyDigitsGoToPiecesFirst) {
  EXPECT_TRUE(PiecesComeFirst({2, 1e-2, kPlenty}));
  EXPECT_TRUE(PiecesComeFirst({4, 1e-6, kPlenty}));
  EXPECT_TRUE(PiecesComeFirst({6, 1e-9, kPlenty}));
  EXPECT_FALSE(PiecesComeFirst({6, 1e-4, kPlenty}));
  EXPECT_FALSE(PiecesComeFirst({12, 1e-9, kPlenty}));
  EXPECT_FALSE(PiecesComeFirst({2, 1e-9, 50}));
}

TEST(AnyForm, RegionsGetNetworksWherePiecesWouldNotComeFirst) {
  EXPECT_TRUE(RegionsGetNetworks({8, 1e-3, kPlenty}));
  EXPECT_FALSE(RegionsGetNetworks({3, 1e-3, kPlenty}));
  EXPECT_FALSE(RegionsGetNetworks({2, 1e-3, 50}));
  EXPECT_FALSE(RegionsGetNetworks({5, 1e-9, kPlenty}));
}

TEST(AnyForm, OneOddPointIsNotNoise) {
  EXPECT_FALSE(AreNoise(1, 1));
  EXPECT_FALSE(AreNoise(2, 16));
  EXPECT_TRUE(AreNoise(8, 16));
}

TEST(Refining, AnErrorThatFallsIsExpectedToGoOnFalling) {
  EXPECT_LT(PredictedRatio({4, 1e6}, {6, 1e4}, 10), 1);
  EXPECT_EQ(PredictedRatio({4, 1.5e4}, {6, 1e4}, 10), 1e4);
  EXPECT_EQ(PredictedRatio({4, 1e3}, {6, 1e4}, 10), 1e4);
  EXPECT_EQ(PredictedRatio({8, 1e6}, {10, 7}, 10), 7);
}

TEST(Refining, AFitThatConvergesSlowlyHasToDoBetter) {
  EXPECT_EQ(ShareOfAim({4, 5}, {6, 0.2}), 1);
  EXPECT_LT(ShareOfAim({4, 0.3}, {6, 0.2}), 1);
}

TEST(Refining, ACellStartsAtHalfTheTopDegreeAndIsComparedTwoBelow) {
  const std::vector<int64_t> degrees = {1, 2, 3, 4, 5, 6, 7, 8};
  EXPECT_EQ(degrees[FirstLevel(degrees)], 4);
  EXPECT_EQ(degrees[ComparisonLevel(degrees, 5)], 4);
  EXPECT_EQ(ComparisonLevel(degrees, 1), -1);
}

TEST(Refining, ACellTakesTheLowestLevelThatPassesOrIsRaisedOrHalved) {
  const std::vector<int64_t> degrees = {2, 4, 6, 8, 10};
  const auto choose = [&](std::vector<double> ratios, double floor) {
    return ChooseLevel(degrees, std::ssize(ratios) - 1, 1, floor, [&](int64_t level) {
      return LevelRatios{ratios[level], 0};
    });
  };
  const LevelChoice passed = choose({100, 0.5, 0.01}, 0);
  EXPECT_EQ(passed.verdict, LevelChoice::kPassed);
  EXPECT_EQ(passed.level, 1);
  EXPECT_EQ(choose({1e6, 1e4, 100}, 0).verdict, LevelChoice::kRaiseDegree);
  EXPECT_EQ(choose({120, 110, 100}, 0).verdict, LevelChoice::kHalve);
  EXPECT_EQ(choose({120, 110, 100}, 200).verdict, LevelChoice::kAtFloor);
}

TEST(Refining, TheCellsAreProjectedAtThePaceSoFar) {
  EXPECT_FALSE(ProjectedCells(std::vector<RoundRecord>{{8, 1e6}, {16, 1e5}}, 1));
  const std::vector<RoundRecord> second_order = {{10, 1e6}, {100, 1e4}};
  EXPECT_NEAR(*ProjectedCells(second_order, 1), 1e4, 1e-6);
}

TEST(Refining, ItGivesUpOnlyAfterAFairTryAndFarFromTheGoal) {
  EXPECT_TRUE(ShouldGiveUp(1e9, 1000, 0.2));
  EXPECT_FALSE(ShouldGiveUp(1e9, 10, 0.002));
  EXPECT_FALSE(ShouldGiveUp(2e4, 1000, 0.2));
}

TEST(CellDesign, ALongerDesignBeginsWithAShorterOneWhichCoversPartOfIt) {
  const std::vector<Point> shorter = ChebyshevDesign(2, 50, 7);
  const std::vector<Point> longer = ChebyshevDesign(2, 200, 7);
  EXPECT_TRUE(std::equal(shorter.begin(), shorter.end(), longer.begin()));
  // No sample stands in for a corner.
  const auto corners = std::ranges::count_if(
      shorter, [](const Point& point) { return std::abs(point[0] * point[1]) == 1; });
  EXPECT_GE(corners, 4);
  EXPECT_NEAR(UncoveredPoints(longer, shorter).size(), 150 + corners, 2);
  EXPECT_EQ(UncoveredPoints(longer, {}).size(), 200);
}

FitPoints Tabulate(double (*function)(double, double)) {
  FitPoints points{2, 1};
  for (const Point& point : ChebyshevDesign(2, 300, 0)) {
    Append(points.x, point);
    points.y.push_back(function(point[0], point[1]));
    points.allowed.push_back(1);
  }
  return points;
}

SineFit FitMost(const SineBasis& basis, const FitPoints& points, double resolution) {
  std::vector<int64_t> rows(250);
  std::iota(rows.begin(), rows.end(), 0);
  return FitSines(basis, points, rows, resolution);
}

const std::vector<int64_t> kBothInputs = {0, 1};

TEST(SineBasis, SpansThePolynomialsOfItsDegreeToWithinItsResolution) {
  const FitPoints points = Tabulate([](double a, double b) { return a * a * b * b * b - a + 2; });
  for (const double resolution : {1e-4, 1e-10}) {
    const SineBasis basis(kBothInputs, 2, 12, resolution);
    EXPECT_EQ(basis.units() + 1, Monomials(2, 12));
    EXPECT_LT(FitMost(basis, points, resolution).worst_ratio, 10 * resolution);
  }
}

TEST(ChebyshevTail, PointsToTheRougherInput) {
  const SineBasis basis(kBothInputs, 2, 8, 1e-8);
  const FitPoints points = Tabulate([](double a, double b) { return 100 * a + std::sin(5 * b); });
  std::vector<double> weights = FitMost(basis, points, 1e-8).weights;
  weights.pop_back();
  const std::vector<double> roughness = ChebyshevTail(basis, kBothInputs, 1e-8).Roughness(weights);
  EXPECT_GT(roughness[1], 100 * roughness[0]);
}

// Across the curve where the second input is `height` of the first.
std::optional<Line> ThresholdOf(double (*height)(double)) {
  const Space space({{-1, -1}, {1, 1}}, Scaling(2));
  std::vector<Bracket> brackets;
  for (const double place : {-0.8, -0.3, 0.1, 0.6}) {
    brackets.push_back({{place, height(place) - 1e-9}, {place, height(place) + 1e-9}, 0, 1});
  }
  return LineAcrossThreshold(space, space, brackets, 1e-8, 1e-6);
}

TEST(Thresholds, OnlyABorderSquareToAnInputAndClearOfTheFacesIsOne) {
  const std::optional<Line> line = ThresholdOf([](double /*place*/) { return 0.25; });
  ASSERT_TRUE(line);
  EXPECT_EQ(line->front()[0], line->back()[0]);
  EXPECT_LT(line->front()[1], 0.25);
  EXPECT_GT(line->back()[1], 0.25);
  EXPECT_FALSE(ThresholdOf([](double place) { return 1e-5 * place; }));
  EXPECT_FALSE(ThresholdOf([](double /*place*/) { return 1 - 1e-8; }));
}

}  // namespace
}  // namespace uat
