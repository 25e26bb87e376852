// Finds the borders between a function's regions, and so labels the whole box.
//
// The box is cut into cells. A cell whose labelled points all agree has no border. In any other:
//
// 1. Bisect between points of different labels, which gives points of the border (bisection.h).
//    If they show a threshold on one input, cut the cell exactly there (thresholds.h).
// 2. Fit each border as a height (border_fit.h), and combine them into a rule (label_rule.h).
// 3. If a border is not accurate yet but converges, find more of its points near the fit. If it
//    does not converge, or the rule gets a known point wrong, cut the cell so as to make its
//    borders flattest.
// 4. Otherwise check it: ask for the labels just to either side of it, at fresh places. Any that
//    are wrong are new points for step 2.
//
// When all cells are done, all their borders are probed once more, densely (border_probes.h).
//
// A point of a border costs about 25 labels. A border with a corner converges only as fast as its
// cells shrink, unless thresholds make it. That is cheap where the corner is a point, and out of
// reach where it is an edge, as in three inputs. A region that no labelled point falls in is not
// found.
#pragma once

#include <vector>

#include "approximate/borders/border_lines.h"
#include "approximate/borders/label_rule.h"
#include "approximate/pieces/cut_tree.h"

namespace uat {

class Borders {
 public:
  // At first every point has the label 0.
  explicit Borders(Search& search);

  const CutTree& tree() const { return tree_; }
  const LabelRule& RuleOf(int32_t cell) const { return cells_[cell].rule; }
  int32_t LabelOf(std::span<const double> x) const { return RuleOf(tree_.Locate(x)).LabelOf(x); }
  bool IsNear(std::span<const double> x) const;

  // Of the borders, as the last Update left them.
  int64_t parameter_count() const { return parameter_count_; }

  // Starts from these cells and their rules, which stay for as long as no probe shows them wrong.
  void Adopt(CutTree tree, std::vector<LabelRule> rules);

  // Takes in the points that have been labelled since the last call. True if they leave work to do.
  bool Absorb();
  // Works until the borders are found, or their budget is spent. Then sets the search's border
  // distance, and takes a few samples of each region in each cell, so that none goes without.
  Resumable<> Update();

  // Points of this region within the box that lie along its borders.
  std::vector<Point> Outline(int32_t label, const Box& box) const;

  // The distance from the borders, as a share of the box, beyond which no point is known or feared
  // to be labelled wrongly. It is the search's border distance if they were found.
  double Distance() const;

 private:
  // Shares of the border distance. A border aims at the first, since a few more labels are cheap
  // and fewer points then land on the wrong side. It is accepted at the second, and checked at the
  // third. With the offset at the domain's edge, that stays within kBorderErrorShare.
  static constexpr double kAccuracyShare = 0.01;
  static constexpr double kAcceptedShare = 0.06;
  static constexpr double kCheckedShare = 0.12;
  // Lines start this many times a fit's error from it, so that most hold the border.
  static constexpr double kWidthOverError = 4;

  struct Cell {
    enum State { kUnsampled, kOpen, kChecking, kDone, kGivenUp };

    State state = kUnsampled;
    LabelRule rule;
    std::vector<int64_t> points{};  // among the search's labels
    std::vector<Bracket> brackets{};
    std::vector<Border> borders{};
    int64_t rounds = 0;
    bool tried_threshold = false;
    bool probed = false;           // since it was last done
    std::vector<Point> outline{};  // its last probes
  };

  // What a cell wants next. Brackets come from each pair of neighbours on a line whose labels
  // differ.
  struct Requests {
    std::vector<Point> points;
    std::vector<Line> lines;
    std::vector<Line> across_thresholds;
  };

  Resumable<> Find();
  Resumable<> Step();
  Resumable<> Probe();
  bool NeedsProbes(int32_t index) const;
  std::vector<Point> DesignOf(int32_t index);
  std::vector<Point> PointsOfEachRegion() const;
  bool HasBudget() const;
  bool IsWrong(int64_t point) const;
  void Advance(int32_t index, Requests& requests);
  void FitBorders(int32_t index);
  void AskAround(int32_t index, const Border& border, double width, int64_t count,
                 Requests& requests);
  void AskBetweenLabels(int32_t index, std::span<const int64_t> from, Requests& requests);
  void Cut(int32_t index, Requests& requests);
  void CutAt(int32_t index, CutChoice cut);
  Resumable<> CutAtThresholds(std::vector<Line> lines);
  void TakeBrackets(std::vector<Bracket> brackets);
  std::vector<Bracket> BracketsOn(const std::vector<Line>& lines) const;

  Search& search_;
  double accuracy_;  // that is wanted of a border, as a share of the box
  BorderFitter fitter_;
  CutTree tree_;
  std::vector<Cell> cells_;  // one for each node
  bool adopted_ = false;
  int64_t absorbed_ = 0;
  int64_t parameter_count_ = 0;
  int64_t limit_;  // on the evaluations
};

}  // namespace uat
