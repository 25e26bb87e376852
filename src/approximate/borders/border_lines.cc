#include "approximate/borders/border_lines.h"

#include <algorithm>
#include <map>

#include "approximate/pieces/cell_design.h"

namespace uat {
namespace {

// A line's other end is the one that shares the most faces with its start, among this many.
constexpr int kPartnersTried = 24;

// The fit is scanned at this many places, which costs no labels, to see where it is in the cell. A
// cap of a region that pokes into the next cell between two of them is at most a millionth of the
// cell deep.
constexpr int64_t kScanPoints = 1000;
constexpr double kScanMargin = 0.05;
// In the cell's coordinates: as far beyond its face as the fit can be trusted to say anything.
constexpr double kJustBeyond = 0.05;

// Cuts are at this share of a side, a little off centre, so that none lies on a border at a round
// number.
constexpr double kCutPlace = 0.4775;
// A cut helps if it leaves less than this share of the squared distances from flat.
constexpr double kHelpfulCut = 0.8;

int64_t CommonFaces(const Point& one, const Point& other) {
  constexpr double kOnFace = 1 - 1e-9;
  int64_t count = 0;
  for (size_t index = 0; index < one.size(); ++index) count += one[index] * other[index] > kOnFace;
  return count;
}

// The box of the other coordinates over which the border is in the cell. Empty if there is none.
Box Footprint(const std::vector<Point>& inside) {
  if (inside.empty()) return {};
  Box box = BoundingBox(inside);
  for (size_t index = 0; index < box.lower.size(); ++index) {
    const double margin = kScanMargin * (box.upper[index] - box.lower[index]);
    box.lower[index] = std::max(-1.0, box.lower[index] - margin);
    box.upper[index] = std::min(1.0, box.upper[index] + margin);
  }
  return box;
}

// The sum over each pair of labels of the squared distances from its nearest plane.
double DistanceFromFlat(std::span<const Bracket> brackets, const std::vector<Point>& units,
                        FunctionRef<bool(const Point&)> counts) {
  std::map<std::pair<int32_t, int32_t>, std::vector<Point>> borders;
  for (size_t index = 0; index < brackets.size(); ++index) {
    if (!counts(units[index])) continue;
    borders[std::minmax(brackets[index].first_label, brackets[index].second_label)].push_back(
        units[index]);
  }
  double sum = 0;
  for (const auto& [labels, points] : borders) sum += NearestPlane(points).residual;
  return sum;
}

}  // namespace

std::vector<Line> LinesBetweenLabels(const Space& cell, const LabelStore& labels,
                                     std::span<const int64_t> from, std::span<const int64_t> among,
                                     int64_t count, Random& random) {
  // Each label starts as many lines as any other, however few of the points are its.
  std::map<int32_t, std::vector<int64_t>> starts;
  for (const int64_t point : from) starts[labels[point]].push_back(point);
  std::vector<Line> lines;
  for (const auto& [label, points] : starts) {
    std::vector<int64_t> others(among.begin(), among.end());
    std::erase_if(others, [&, own = label](int64_t point) { return labels[point] == own; });
    for (int64_t line = 0; !others.empty() && line * std::ssize(starts) < count; ++line) {
      const std::span<const double> start =
          labels.x().Row(points[random.Below(std::ssize(points))]);
      const Point unit = cell.ToUnit(start);
      std::span<const double> end;
      int64_t most_faces = -1;
      for (int attempt = 0; attempt < kPartnersTried; ++attempt) {
        const std::span<const double> other =
            labels.x().Row(others[random.Below(std::ssize(others))]);
        const int64_t faces = line % 2 == 0 ? CommonFaces(unit, cell.ToUnit(other)) : 0;
        if (faces > most_faces) std::tie(most_faces, end) = std::pair(faces, other);
      }
      lines.push_back({ToPoint(start), ToPoint(end)});
    }
  }
  return lines;
}

LinesNearBorder LinesAcross(const Border& border, const Space& space, const Space& cell,
                            double width, int64_t count, Random& random) {
  const int64_t input = space.free()[border.axis];
  const auto line_at = [&](const Point& unit, double height, const Box& box) {
    Line line(2, cell.FromUnit(unit));
    const double place = cell.scaling()[input].Unscaled(height);
    const double step = width * space.SideAt(input, place);
    line[0][input] = std::clamp(place - step, box.lower[input], box.upper[input]);
    line[1][input] = std::clamp(place + step, box.lower[input], box.upper[input]);
    return line;
  };

  LinesNearBorder lines;
  std::vector<Point> inside;
  const int64_t scanned = cell.dimensions() > 1 ? kScanPoints : 1;
  for (const Point& unit : CellProbes(cell.dimensions(), scanned, random)) {
    const double height = border.Height(cell, unit);
    if (std::abs(height) <= 1) {
      inside.push_back(unit);
    } else if (std::abs(height) < 1 + kJustBeyond) {
      lines.beyond.push_back(line_at(unit, height, space.box()));
    }
  }
  const Box footprint = Footprint(inside);
  if (inside.empty()) return lines;

  // In more than two inputs the border may cross only a corner of its footprint's box.
  constexpr int64_t kPlacesForLine = 4;
  for (Point unit : CellProbes(cell.dimensions(), kPlacesForLine * count, random)) {
    if (std::ssize(lines.within) == count) break;
    for (size_t index = 0; index < unit.size(); ++index) {
      unit[index] =
          std::lerp(footprint.lower[index], footprint.upper[index], (1 + unit[index]) / 2);
    }
    const double height = border.Height(cell, unit);
    if (!(std::abs(height) <= 1)) continue;
    const Line inner = line_at(unit, height, cell.box());
    Line line = {inner.front(), inner.front(), inner.back(), inner.back()};
    line.front()[input] = cell.box().lower[input];
    line.back()[input] = cell.box().upper[input];
    lines.within.push_back(std::move(line));
  }
  return lines;
}

CutChoice ChooseBorderCut(const Space& space, const Space& cell,
                          std::span<const Bracket> brackets) {
  const auto at = [&](int64_t axis, double unit) {
    const int64_t input = space.free()[axis];
    return CutChoice{input, cell.scaling()[input].Unscaled(unit)};
  };
  const auto length = [&](int64_t input) {
    return (cell.box().upper[input] - cell.box().lower[input]) /
           space.SideAt(input, cell.box().upper[input]);
  };
  const int64_t longest = std::ranges::max_element(space.free(), {}, length) - space.free().begin();
  CutChoice best = at(longest, 2 * kCutPlace - 1);
  if (brackets.empty()) return best;

  std::vector<Point> units;
  for (const Bracket& bracket : brackets) units.push_back(cell.ToUnit(bracket.Middle()));
  const Box extent = BoundingBox(units);
  double least =
      kHelpfulCut * DistanceFromFlat(brackets, units, [](const Point& /*unit*/) { return true; });
  for (int64_t axis = 0; axis < space.dimensions(); ++axis) {
    const double place = std::lerp(extent.lower[axis], extent.upper[axis], kCutPlace);
    const double distance =
        DistanceFromFlat(brackets, units, [&](const Point& unit) { return unit[axis] < place; }) +
        DistanceFromFlat(brackets, units, [&](const Point& unit) { return unit[axis] >= place; });
    if (distance < least) std::tie(least, best) = std::pair(distance, at(axis, place));
  }
  return best;
}

}  // namespace uat
