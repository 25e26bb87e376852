// Limits on the signs of a network's parameters, which is how training keeps a shape.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace uat {

// The first bit forbids negative values, and the second positive ones.
enum class Sign : uint8_t { kAny = 0, kNonNegative = 1, kNonPositive = 2, kZero = 3 };

// One for each parameter, or none if all are free.
using Signs = std::vector<Sign>;

// Both limits at once.
inline Sign operator|(Sign left, Sign right) {
  return static_cast<Sign>(static_cast<uint8_t>(left) | static_cast<uint8_t>(right));
}

inline bool Forbids(Sign sign, double value) {
  return (value < 0 && (sign | Sign::kNonNegative) == sign) ||
         (value > 0 && (sign | Sign::kNonPositive) == sign);
}

inline bool HaveSigns(std::span<const Sign> signs, std::span<const double> parameters) {
  for (size_t index = 0; index < signs.size(); ++index) {
    if (Forbids(signs[index], parameters[index])) return false;
  }
  return true;
}

// Sets each parameter that has a forbidden sign to 0.
inline void Project(std::span<const Sign> signs, std::span<double> parameters) {
  for (size_t index = 0; index < signs.size(); ++index) {
    parameters[index] = Forbids(signs[index], parameters[index]) ? 0 : parameters[index];
  }
}

// The gradient without its entries that only push a parameter at 0 against its limit.
inline std::vector<double> ProjectedGradient(std::span<const Sign> signs,
                                             std::span<const double> parameters,
                                             std::vector<double> gradient) {
  for (size_t index = 0; index < signs.size(); ++index) {
    if (parameters[index] == 0 && Forbids(signs[index], -gradient[index])) gradient[index] = 0;
  }
  return gradient;
}

}  // namespace uat
