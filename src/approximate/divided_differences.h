// Divided differences, which show how far values are from a polynomial.
#pragma once

#include <array>
#include <span>
#include <vector>

namespace uat {

// The sum of weight times value over these distinct places is their highest divided difference. It
// is 0 for a polynomial of a degree that is two less than their count.
inline std::vector<double> DividedDifferenceWeights(std::span<const double> places) {
  std::vector<double> weights(places.size(), 1);
  for (size_t index = 0; index < places.size(); ++index) {
    for (size_t other = 0; other < places.size(); ++other) {
      if (other != index) weights[index] /= places[index] - places[other];
    }
  }
  return weights;
}

// Of values at even steps.
inline double FourthDifference(const std::array<double, 5>& f) {
  return f[0] - 4 * f[1] + 6 * f[2] - 4 * f[3] + f[4];
}

}  // namespace uat
