// What one cell of borders.h does in a round: it fits its borders, asks for more of their points,
// or is cut.
#include <algorithm>
#include <set>

#include "approximate/borders/borders.h"
#include "approximate/borders/near_border.h"
#include "approximate/borders/thresholds.h"
#include "approximate/pieces/refinement_rules.h"
#include "base/vectors.h"

namespace uat {
namespace {

// A cell with more labels is cut at once, since its rule would have a leaf for each way through
// them.
constexpr size_t kMostLabelsInCell = 4;
// A cell is cut if it is not done after this many rounds.
constexpr int64_t kMostRounds = 12;
// A cell that is this small beside the border distance is near a border all over.
constexpr double kTinyCellShare = 0.2;

// The lines that test a border's continuation into a neighbouring cell.
constexpr int64_t kMostLinesBeyond = 8;

}  // namespace

void Borders::FitBorders(int32_t index) {
  Cell& cell = cells_[index];
  const Space space = search_.space.Part(tree_[index].box);
  std::map<std::pair<int32_t, int32_t>, std::vector<const Bracket*>> pairs;
  for (const Bracket& bracket : cell.brackets) {
    pairs[std::minmax(bracket.first_label, bracket.second_label)].push_back(&bracket);
  }
  cell.borders.clear();
  for (const auto& [labels, brackets] : pairs) cell.borders.push_back(fitter_.Fit(space, brackets));
  cell.rule = MakeLabelRule(cell.borders, search_.labels, cell.points);
}

void Borders::Advance(int32_t index, Requests& requests) {
  Cell& cell = cells_[index];
  const Space space = search_.space.Part(tree_[index].box);
  cell.probed = false;
  if (cell.state == Cell::kUnsampled) {
    Append(requests.points, DesignOf(index));
    cell.state = Cell::kOpen;
    return;
  }
  const auto wrong_points = [&] {
    std::vector<int64_t> wrong = cell.points;
    std::erase_if(wrong, [&](int64_t point) { return !IsWrong(point); });
    return wrong;
  };
  if (cell.points.empty() || (cell.state == Cell::kChecking && wrong_points().empty())) {
    cell.state = Cell::kDone;
    return;
  }
  cell.state = Cell::kOpen;

  std::set<int32_t> labels;
  for (const int64_t point : cell.points) labels.insert(search_.labels[point]);
  if (labels.size() == 1) {
    cell.rule = LabelRule::Always(*labels.begin());
    cell.state = Cell::kDone;
    return;
  }
  if (labels.size() > kMostLabelsInCell || ++cell.rounds > kMostRounds) return Cut(index, requests);
  if (cell.rounds == 1) return AskBetweenLabels(index, cell.points, requests);

  const double distance = search_.settings.border_distance;
  if (!cell.tried_threshold) {
    std::optional<Line> line = LineAcrossThreshold(search_.space, space, cell.brackets, accuracy_,
                                                   kBorderErrorShare * distance);
    cell.tried_threshold = line.has_value();
    if (line) return requests.across_thresholds.push_back(std::move(*line));
  }

  FitBorders(index);
  const std::vector<int64_t>& degrees = fitter_.degrees();
  bool refines = false;
  for (const Border& border : cell.borders) {
    if (border.error <= accuracy_) continue;
    const int64_t lower = std::max<int64_t>(0, ComparisonLevel(degrees, border.level));
    const bool raises =
        border.level < FirstLevel(degrees) ||
        PredictedRatio({degrees[lower], border.error_at_lower_level},
                       {degrees[border.level], border.error}, degrees.back()) <= accuracy_;
    if (!raises && border.error > kAcceptedShare * distance) return Cut(index, requests);
    if (!raises) continue;
    refines = true;
    const int64_t next =
        std::min<int64_t>(std::max(border.level + 2, FirstLevel(degrees)), std::ssize(degrees) - 1);
    AskAround(index, border, kWidthOverError * border.error,
              fitter_.BracketsFor(next) - fitter_.BracketsFor(border.level), requests);
  }
  if (refines) return;

  if (const std::vector<int64_t> wrong = wrong_points(); !wrong.empty()) {
    return AskBetweenLabels(index, wrong, requests);
  }
  cell.state = Cell::kChecking;
  for (const Border& border : cell.borders) {
    AskAround(index, border, kCheckedShare * distance, 2 * fitter_.BracketsFor(border.level),
              requests);
  }
}

void Borders::AskBetweenLabels(int32_t index, std::span<const int64_t> from, Requests& requests) {
  const int64_t count =
      fitter_.BracketsFor(std::min<int64_t>(1, std::ssize(fitter_.degrees()) - 1));
  Append(requests.lines, LinesBetweenLabels(search_.space.Part(tree_[index].box), search_.labels,
                                            from, cells_[index].points, count, search_.random));
}

void Borders::AskAround(int32_t index, const Border& border, double width, int64_t count,
                        Requests& requests) {
  LinesNearBorder lines = LinesAcross(border, search_.space, search_.space.Part(tree_[index].box),
                                      width, count, search_.random);
  Append(requests.lines, lines.within);
  if (cells_[index].state != Cell::kChecking) return;
  // Where the next cell has no border, a cap of this region may have slipped between its points.
  std::erase_if(lines.beyond, [&](const Line& line) {
    return line[0] == line[1] || LabelOf(line[0]) != LabelOf(line[1]) ||
           !cells_[tree_.Locate(line[0])].borders.empty();
  });
  lines.beyond.resize(std::min<size_t>(lines.beyond.size(), kMostLinesBeyond));
  for (const Line& line : lines.beyond) Append(requests.points, line);
}

void Borders::Cut(int32_t index, Requests& requests) {
  const Box box = tree_[index].box;
  const bool tiny = std::ranges::all_of(search_.space.free(), [&](int64_t input) {
    return box.upper[input] - box.lower[input] < kTinyCellShare * search_.settings.border_distance *
                                                     search_.space.SideAt(input, box.upper[input]);
  });
  const CutChoice cut =
      ChooseBorderCut(search_.space, search_.space.Part(box), cells_[index].brackets);
  if (tiny || !tree_.CanCut(index, cut.input, cut.threshold)) {
    cells_[index].rule = MakeLabelRule({}, search_.labels, cells_[index].points);
    cells_[index].borders.clear();
    cells_[index].state = Cell::kGivenUp;
    return;
  }
  CutAt(index, cut);
  for (const int32_t child : {tree_.size() - 2, tree_.size() - 1}) Advance(child, requests);
}

// Brackets across the cut have served their purpose.
void Borders::CutAt(int32_t index, CutChoice cut) {
  tree_.Cut(index, cut.input, cut.threshold);
  Cell parent = std::exchange(cells_[index], {Cell::kDone, {}});
  cells_.resize(tree_.size(), {Cell::kUnsampled, parent.rule});
  for (const int64_t point : parent.points) {
    cells_[tree_.Locate(search_.labels.x().Row(point))].points.push_back(point);
  }
  for (Bracket& bracket : parent.brackets) {
    const int32_t child = tree_.Locate(bracket.first);
    if (child == tree_.Locate(bracket.second)) cells_[child].brackets.push_back(std::move(bracket));
  }
}

}  // namespace uat
