#include "approximate/borders/borders.h"

#include <algorithm>

#include "approximate/borders/border_probes.h"
#include "approximate/borders/near_border.h"
#include "approximate/borders/thresholds.h"
#include "approximate/pieces/cell_design.h"
#include "base/vectors.h"

namespace uat {
namespace {

// Brackets are this much narrower than the accuracy.
constexpr double kBracketOverAccuracy = 0.25;

// Each cell gets a design of this many labels for each input.
constexpr int64_t kLabelsForInput = 24;

// The borders are probed at this many places in all, which finds a bump of a few thousandths of
// their length. Where labels cost evaluations it is the second figure. Each has at least the third.
constexpr int64_t kProbedPlaces = 1500;
constexpr int64_t kCostlyProbedPlaces = 200;
constexpr int64_t kFewestProbedPlaces = 8;
// Just beyond the distance at which a label counts as wrong.
constexpr double kProbedShare = 1.1 * kBorderErrorShare;

// Each region gets this many samples in each cell that it has a part of.
constexpr int64_t kPointsOfRegionInCell = 4;

// The borders may take this many labels at an effort of 1, and these shares of the caps.
constexpr double kMostLabels = 1e6;
constexpr double kShareOfEvaluations = 0.6;
constexpr double kShareOfSeconds = 0.5;

// The wrongly labelled points whose distance from a border is measured.
constexpr int64_t kMostMeasured = 256;

// Of the progress that remains.
constexpr double kProgressOfBorders = 0.1;

}  // namespace

Borders::Borders(Search& search)
    : search_(search),
      accuracy_(kAccuracyShare * search.settings.border_distance),
      fitter_(search.space, accuracy_),
      tree_(search.space.box()),
      cells_{{search.regional() ? Cell::kUnsampled : Cell::kDone, LabelRule::Always(0)}},
      limit_(
          search.samples.evaluations() +
          static_cast<int64_t>(std::min(kShareOfEvaluations * static_cast<double>(search.Spare()),
                                        kMostLabels * search.settings.effort))) {}

void Borders::Adopt(CutTree tree, std::vector<LabelRule> rules) {
  tree_ = std::move(tree);
  cells_.clear();
  for (LabelRule& rule : rules) cells_.push_back({Cell::kDone, std::move(rule)});
  absorbed_ = 0;
  adopted_ = true;
}

bool Borders::IsNear(std::span<const double> x) const {
  return search_.regional() &&
         IsNearBorder([&](std::span<const double> point) { return LabelOf(point); }, search_.space,
                      x, search_.border_distance);
}

bool Borders::HasBudget() const {
  const auto labels = static_cast<double>(search_.given_labels.evaluations());
  const std::optional<double> seconds = search_.settings.allowance.max_seconds;
  if (seconds && search_.monitor.Seconds() > kShareOfSeconds * *seconds) return false;
  return labels < std::min<double>(kMostLabels * search_.settings.effort, search_.MaxLabels()) &&
         (!search_.settings.skips_invalid || search_.samples.evaluations() < limit_);
}

// A point may be on the wrong side of a border by as much as that is allowed to be off.
bool Borders::IsWrong(int64_t point) const {
  const std::span<const double> x = search_.labels.x().Row(point);
  const LabelRule& rule = RuleOf(tree_.Locate(x));
  const auto label_of = [&](std::span<const double> place) { return rule.LabelOf(place); };
  return search_.IsMislabelled(x, label_of(x), [&] {
    return ChangesWithin(label_of, search_.space, x,
                         kBorderErrorShare * search_.settings.border_distance);
  });
}

bool Borders::Absorb() {
  for (; absorbed_ < search_.labels.size(); ++absorbed_) {
    Cell& cell = cells_[tree_.Locate(search_.labels.x().Row(absorbed_))];
    cell.points.push_back(absorbed_);
    if (cell.state == Cell::kDone && IsWrong(absorbed_)) cell.state = Cell::kOpen;
  }
  for (int32_t index = 0; index < tree_.size(); ++index) {
    if (tree_[index].is_cell() && cells_[index].state < Cell::kDone) return HasBudget();
  }
  return false;
}

Resumable<> Borders::Update() {
  co_await Find();
  search_.border_distance = Distance();
  std::vector<Point> points = PointsOfEachRegion();
  co_await search_.Evaluate(std::move(points));
}

Resumable<> Borders::Find() {
  search_.monitor.BeginStage("finding borders", kProgressOfBorders, 1);
  do {
    while (Absorb()) {
      co_await Step();
    }
    co_await Probe();
  } while (Absorb());
  // Whatever is unfinished makes the best of its brackets.
  for (int32_t index = 0; index < tree_.size(); ++index) {
    const Cell& cell = cells_[index];
    if (tree_[index].is_cell() && cell.state == Cell::kOpen && !cell.points.empty())
      FitBorders(index);
  }
  ParameterTally tally;
  for (const Cell& cell : cells_) {
    for (const LabelRule::Node& node : cell.rule.nodes) {
      if (node.border) tally.Add(*node.border);
    }
  }
  parameter_count_ = tally.total();
}

Resumable<> Borders::Step() {
  Requests requests;
  for (int32_t index = 0, end = tree_.size(); index < end; ++index) {
    search_.monitor.Check();
    if (tree_[index].is_cell() && cells_[index].state < Cell::kDone) Advance(index, requests);
  }
  for (const Line& line : requests.lines) Append(requests.points, line);
  for (const Line& line : requests.across_thresholds) Append(requests.points, line);
  co_await search_.Label(std::move(requests.points), limit_);
  std::vector<Bracket> wide = BracketsOn(requests.lines);
  std::vector<Bracket> narrow =
      co_await Bisect(search_, std::move(wide), kBracketOverAccuracy * accuracy_, limit_);
  TakeBrackets(std::move(narrow));
  co_await CutAtThresholds(std::move(requests.across_thresholds));
}

bool Borders::NeedsProbes(int32_t index) const {
  return tree_[index].is_cell() && cells_[index].state == Cell::kDone && !cells_[index].probed;
}

std::vector<Point> Borders::DesignOf(int32_t index) {
  const Space space = search_.space.Part(tree_[index].box);
  std::vector<Point> points = ChebyshevDesign(
      space.dimensions(), kLabelsForInput * space.dimensions(), search_.random.Bits());
  for (Point& point : points) point = space.FromUnit(point);
  return points;
}

// A start's cells get a design too, whose points on the faces test the thresholds.
Resumable<> Borders::Probe() {
  const auto with_borders =
      std::ranges::count_if(cells_, [](const Cell& cell) { return cell.rule.nodes.size() > 1; });
  const int64_t in_all = search_.settings.skips_invalid ? kCostlyProbedPlaces : kProbedPlaces;
  const int64_t count = std::max(kFewestProbedPlaces, in_all / std::max<int64_t>(1, with_borders));
  std::map<int32_t, std::vector<Point>> probes;
  std::vector<Point> points;
  for (int32_t index = 0; index < tree_.size(); ++index) {
    if (!NeedsProbes(index)) continue;
    search_.monitor.Check();
    cells_[index].probed = true;
    probes[index] =
        BorderProbes(cells_[index].rule, search_.space, search_.space.Part(tree_[index].box),
                     kProbedShare * search_.settings.border_distance, count, search_.random);
    Append(points, probes[index]);
    if (cells_[index].rounds == 0 && adopted_) Append(points, DesignOf(index));
  }
  co_await search_.Label(std::move(points), limit_);
  for (const auto& [index, of_cell] : probes) {
    cells_[index].outline.clear();
    for (const Point& point : of_cell) {
      if (search_.labels.At(point)) cells_[index].outline.push_back(point);
    }
  }
}

// A cell that is all of one region, as between two thresholds, gives its overlap with the box.
std::vector<Point> Borders::Outline(int32_t label, const Box& box) const {
  std::vector<Point> points;
  for (std::vector<int32_t> waiting = {0}; !waiting.empty();) {
    const CutTree::Node& node = tree_[waiting.back()];
    const Cell& cell = cells_[waiting.back()];
    waiting.pop_back();
    if (!node.is_cell()) {
      if (box.lower[node.input] < node.threshold) waiting.push_back(node.below);
      if (box.upper[node.input] >= node.threshold) waiting.push_back(node.below + 1);
    } else if (cell.rule.nodes.size() > 1) {
      std::ranges::copy_if(cell.outline, std::back_inserter(points), [&](const Point& point) {
        return box.Contains(std::span(point)) && search_.labels.At(point) == label;
      });
    } else if (cell.rule.nodes[0].label == label) {
      for (const double part : {0.0, 0.5, 1.0}) {
        Point& point = points.emplace_back();
        for (size_t input = 0; input < box.lower.size(); ++input) {
          point.push_back(std::lerp(std::max(box.lower[input], node.box.lower[input]),
                                    std::min(box.upper[input], node.box.upper[input]), part));
        }
      }
    }
  }
  return points;
}

// A line that checks a border and finds it between its inner points has nothing to add.
std::vector<Bracket> Borders::BracketsOn(const std::vector<Line>& lines) const {
  std::vector<Bracket> brackets;
  for (const Line& line : lines) {
    const bool checks = line.size() == kPointsAcrossBorder &&
                        cells_[tree_.Locate(line[0])].state == Cell::kChecking;
    for (size_t end = 1; end < line.size(); ++end) {
      const std::optional<int32_t> first = search_.labels.At(line[end - 1]);
      const std::optional<int32_t> second = search_.labels.At(line[end]);
      if (!first || !second || *first == *second) continue;
      const bool as_expected =
          checks &&
          (end == 2 || (LabelOf(line[end - 1]) == *first && LabelOf(line[end]) == *second));
      if (!as_expected) brackets.push_back({line[end - 1], line[end], *first, *second});
    }
  }
  return brackets;
}

Resumable<> Borders::CutAtThresholds(std::vector<Line> lines) {
  std::vector<Bracket> wide;
  for (Line& line : lines) {
    const std::vector<Bracket> on_line = BracketsOn({std::move(line)});
    if (!on_line.empty()) wide.push_back(on_line.front());
  }
  const std::vector<Bracket> exact =
      co_await Bisect(search_, std::move(wide), kThresholdShare, limit_);
  for (const Bracket& bracket : exact) {
    const int32_t index = tree_.Locate(bracket.first);
    const CutChoice cut = CutThrough(bracket);
    if (tree_.CanCut(index, cut.input, cut.threshold)) CutAt(index, cut);
  }
}

void Borders::TakeBrackets(std::vector<Bracket> brackets) {
  for (Bracket& bracket : brackets) {
    Cell& cell = cells_[tree_.Locate(bracket.Middle())];
    if (cell.state == Cell::kChecking) cell.state = Cell::kOpen;
    cell.brackets.push_back(std::move(bracket));
  }
}

std::vector<Point> Borders::PointsOfEachRegion() const {
  std::vector<Point> points;
  for (const Cell& cell : cells_) {
    std::map<int32_t, int64_t> taken;
    for (const int64_t point : cell.points) {
      const std::span<const double> x = search_.labels.x().Row(point);
      int64_t& count = taken[search_.labels[point]];
      if (search_.labels[point] < 0 || count >= kPointsOfRegionInCell) continue;
      // A region that is thinner than the border distance gets its one sample all the same.
      if (count > 0 && IsNear(x)) continue;
      points.push_back(ToPoint(x));
      ++count;
    }
  }
  return points;
}

// A point is no further from a true border than from any point of another label.
double Borders::Distance() const {
  const Space& space = search_.space;
  const LabelStore& labels = search_.labels;
  double distance = search_.settings.border_distance;
  std::vector<int64_t> wrong;
  for (const Cell& cell : cells_) {
    for (const Border& border : cell.borders) {
      if (cell.state < Cell::kDone) distance = std::max(distance, border.error / kCheckedShare);
    }
    if (cell.state == Cell::kDone) continue;
    std::ranges::copy_if(cell.points, std::back_inserter(wrong),
                         [&](int64_t point) { return IsWrong(point); });
  }
  const int64_t stride = CeilDivide(std::ssize(wrong), kMostMeasured);
  for (int64_t place = 0; place < std::ssize(wrong); place += stride) {
    const std::span<const double> x = labels.x().Row(wrong[place]);
    double nearest = 1;
    for (int64_t other = 0; other < labels.size() && nearest > distance / kWidthOverError;
         ++other) {
      if (labels[other] == labels[wrong[place]]) continue;
      double apart = 0;
      for (const int64_t input : space.free()) {
        apart =
            std::max(apart, std::abs(labels.x()[other][input] - x[input]) /
                                space.SideAt(input, std::max(x[input], labels.x()[other][input])));
      }
      nearest = std::min(nearest, apart);
    }
    distance = std::max(distance, kWidthOverError * nearest);
  }
  return std::min(distance, 1.0);
}

}  // namespace uat
