// Where to look for a border: lines of points, between some two of which it is expected.
#pragma once

#include <vector>

#include "approximate/borders/border_fit.h"

namespace uat {

using Line = std::vector<Point>;

// Up to `count` pairs of labelled points in a cell: one of `from`, and one of `among` that has
// another label. Pairs on a common face are preferred, since they find where the border leaves the
// cell.
std::vector<Line> LinesBetweenLabels(const Space& cell, const LabelStore& labels,
                                     std::span<const int64_t> from, std::span<const int64_t> among,
                                     int64_t count, Random& random);

constexpr size_t kPointsAcrossBorder = 4;  // in each line that is `within`

struct LinesNearBorder {
  // Along its axis: the cell's face, a point to either side of the border, and the other face.
  std::vector<Line> within;
  // The two points alone, where the border's continuation is just beyond the cell but in the box.
  std::vector<Line> beyond;
};

// About `count` lines within the cell, spread over the part of it that the border crosses. The
// points are `width` from the border, as a share of the box's side.
LinesNearBorder LinesAcross(const Border& border, const Space& space, const Space& cell,
                            double width, int64_t count, Random& random);

struct CutChoice {
  int64_t input;
  double threshold;
};

// The cut that leaves these brackets flattest on both sides. If none helps, the longest side is
// cut.
CutChoice ChooseBorderCut(const Space& space, const Space& cell, std::span<const Bracket> brackets);

}  // namespace uat
