// Borders that are a threshold on one input, such as Re ≥ 2300.
//
// These are common, and callers do land exactly on them. So a threshold is found to the last bit,
// and becomes a cut of the tree. That is exact, costs a call next to nothing, and makes short work
// of regions that are boxes, whose corners no height could follow.
#pragma once

#include <optional>

#include "approximate/borders/border_lines.h"

namespace uat {

// A short line along one input, across the plane on which most of these narrow brackets lie, to
// within `accuracy` of the box. Nothing if too few do, or the plane is within `margin` of the box
// from the cell's face.
std::optional<Line> LineAcrossThreshold(const Space& space, const Space& cell,
                                        std::span<const Bracket> brackets, double accuracy,
                                        double margin);

// Bisecting a bracket on such a line to this share of the box leaves two neighbouring numbers.
constexpr double kThresholdShare = 1e-30;

// The cut between the ends of a bracket that lies along one input.
CutChoice CutThrough(const Bracket& bracket);

}  // namespace uat
