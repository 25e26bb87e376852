#include "approximate/pieces/error_floor.h"

#include <algorithm>

#include "approximate/pieces/refinement_rules.h"

namespace uat {
namespace {

// In units in the last place of a value: what the function, its inputs and the solve together lose.
constexpr double kLastPlacesLost = 30;
// The largest of a cell's noisy residuals, beside their median second difference.
constexpr double kResidualOverNoise = 2.5;

}  // namespace

double FloorOfValues(const Search& search, const Coordinates& cell, const FitPoints& points,
                     double noise_ratio) {
  double magnification = 0;
  for (const int64_t input : search.space.free()) {
    const Scaling::Column& column = cell.inputs[input];
    const double size = std::abs(column.shift) + (column.logarithmic ? 1 : 0);
    magnification = std::max(magnification, size / column.scale);
  }
  double floor = kResidualOverNoise * noise_ratio;
  for (int64_t output = 0; output < points.outputs; ++output) {
    const Scaling::Column& column = cell.outputs[output];
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    double allowed = least;
    for (int64_t entry = output; entry < std::ssize(points.y); entry += points.outputs) {
      least = std::min(least, points.y[entry]);
      most = std::max(most, points.y[entry]);
      allowed = std::min(allowed, points.allowed[entry]);
    }
    const double offset = (std::abs(column.shift) + (column.logarithmic ? 1 : 0)) / column.scale;
    const double size = std::max(-least, most) + offset + (most - least) * magnification / 2;
    floor =
        std::max(floor, kLastPlacesLost * std::numeric_limits<double>::epsilon() * size / allowed);
  }
  return floor;
}

double FloorOfSlopes(const Search& search, const Space& cell, std::span<const int64_t> samples,
                     int64_t degree) {
  if (!search.slope_goal.any()) return 0;
  const SampleStore& store = search.samples;
  const double reach = 1 / SlopeOverValue(degree);
  double floor = 0;
  for (const int64_t sample : samples) {
    const double allowed = search.slope_goal.ErrorOver(reach, cell, store.x().Row(sample));
    for (int64_t output = 0; output < store.outputs(); ++output) {
      const double noise = search.slope_goal.Noise(output, store.y()[sample][output]);
      floor = std::max(floor, kResidualOverNoise * noise / allowed);
    }
  }
  return floor;
}

}  // namespace uat
