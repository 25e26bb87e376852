// Interpolation between the levels of one input.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace uat {

struct LevelRule {
  int64_t points;  // the nearest levels that it reads, if there are that many
  // A cubic that never overshoots (Fritsch and Butland, 1984), and not the polynomial through them.
  bool keeps_shape = false;
};

constexpr LevelRule kStraightLines{2};
// The safest is first.
constexpr std::array<LevelRule, 4> kLevelRules = {{{4, true}, {4}, {6}, {8}}};

// Of `count` levels, those that the rule reads for a point between level `below` and the next.
struct Stencil {
  int64_t first;
  int64_t count;
};
Stencil StencilOf(LevelRule rule, int64_t below, int64_t count);

// The rule's value at x, between level `below` and the next. The levels rise.
double Interpolate(LevelRule rule, std::span<const double> levels, std::span<const double> values,
                   int64_t below, double x);

}  // namespace uat
