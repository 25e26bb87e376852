#include "fit/levels/level_rules.h"

#include <algorithm>
#include <cmath>

namespace uat {
namespace {

double Lagrange(std::span<const double> levels, std::span<const double> values, double x) {
  double sum = 0;
  for (size_t index = 0; index < levels.size(); ++index) {
    double term = values[index];
    for (size_t other = 0; other < levels.size(); ++other) {
      if (other != index) term *= (x - levels[other]) / (levels[index] - levels[other]);
    }
    sum += term;
  }
  return sum;
}

// Inside, a harmonic mean of the two chords' slopes, or 0 at a peak. At an end, the slope of the
// parabola through three levels, held to what keeps the cubic monotone.
double ShapeKeepingSlope(std::span<const double> levels, std::span<const double> values,
                         int64_t at) {
  const auto width = [&](int64_t below) { return levels[below + 1] - levels[below]; };
  const auto chord = [&](int64_t below) {
    return (values[below + 1] - values[below]) / width(below);
  };
  const int64_t last = std::ssize(levels) - 1;
  if (at == 0 || at == last) {
    const int64_t near = at == 0 ? 0 : last - 1;
    const int64_t far = at == 0 ? 1 : last - 2;
    const double slope =
        chord(near) + (chord(near) - chord(far)) * width(near) / (width(near) + width(far));
    return std::clamp(slope, std::min(0.0, 3 * chord(near)), std::max(0.0, 3 * chord(near)));
  }
  if (chord(at - 1) * chord(at) <= 0) return 0;
  const double left = width(at - 1) + 2 * width(at);
  const double right = 2 * width(at - 1) + width(at);
  return (left + right) / (left / chord(at - 1) + right / chord(at));
}

double ShapeKeepingCubic(std::span<const double> levels, std::span<const double> values,
                         int64_t below, double x) {
  const double width = levels[below + 1] - levels[below];
  const double rise = values[below + 1] - values[below];
  const double t = (x - levels[below]) / width;
  const double start = width * ShapeKeepingSlope(levels, values, below) - rise;
  const double end = width * ShapeKeepingSlope(levels, values, below + 1) - rise;
  return values[below] + t * rise + t * (1 - t) * ((1 - t) * start - t * end);
}

}  // namespace

Stencil StencilOf(LevelRule rule, int64_t below, int64_t count) {
  const int64_t points = std::min(rule.points, count);
  return {std::clamp<int64_t>(below + 1 - points / 2, 0, count - points), points};
}

double Interpolate(LevelRule rule, std::span<const double> levels, std::span<const double> values,
                   int64_t below, double x) {
  const auto [first, count] = StencilOf(rule, below, std::ssize(levels));
  levels = levels.subspan(first, count);
  values = values.subspan(first, count);
  return rule.keeps_shape && count > 2 ? ShapeKeepingCubic(levels, values, below - first, x)
                                       : Lagrange(levels, values, x);
}

}  // namespace uat
