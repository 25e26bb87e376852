#include "approximate/slopes/slope_goal.h"

#include <algorithm>
#include <limits>

#include "fit/settings.h"

namespace uat {
namespace {

// A difference has two such errors, which together are then past four of its own deviations.
constexpr double kNoiseDeviations = 3;
// Of a value, in units in its last place. This covers values far larger than those at which the
// noise was measured.
constexpr double kLastPlacesOfValue = 2;

}  // namespace

SlopeGoal::SlopeGoal(std::span<const double> tolerances, const Box& box, bool has_jacobians)
    : tolerances_(ForEachColumn(tolerances, "slope_tolerance", std::ssize(box.lower))),
      has_jacobians_(has_jacobians) {
  for (int64_t input = 0; input < std::ssize(tolerances_); ++input) {
    if (tolerances_[input] == 0) continue;
    if (has_jacobians || box.lower[input] < box.upper[input]) {
      inputs_.push_back(input);
    } else if (tolerances.size() > 1) {
      Fail(Fault::kInvalidArgument, "option \"slope_tolerance\" is ", tolerances_[input],
           " for input ", input, ", which is fixed; without option \"jacobians\" it must be 0, ",
           "since differences would leave the box");
    } else {
      tolerances_[input] = 0;
    }
  }
}

double SlopeGoal::ErrorOver(double reach, const Space& space, std::span<const double> x) const {
  double least = std::numeric_limits<double>::infinity();
  for (const int64_t input : inputs_) {
    if (!std::ranges::binary_search(space.free(), input)) continue;
    least = std::min(least, tolerances_[input] * space.scaling()[input].UnscaledSlope(x[input]));
  }
  return reach * least;
}

double SlopeGoal::Noise(int64_t output, double value) const {
  return (deviations_.empty() ? 0 : kNoiseDeviations * deviations_[output]) +
         kLastPlacesOfValue * std::numeric_limits<double>::epsilon() * std::abs(value);
}

}  // namespace uat
