// Anderson's (1965) acceleration of an iteration x ← x + update(x).
//
// The next point mixes all earlier results, with the shares that make the same mix of their updates
// shortest. On a linear map this is GMRES, so it converges even where the plain iteration does not.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace uat {

class AndersonMixer {
 public:
  // The point to try next, or nothing if the updates have vanished or are not finite.
  std::optional<std::vector<double>> Next(std::span<const double> point,
                                          std::vector<double> update);

 private:
  std::vector<std::vector<double>> results_;  // each point plus its update
  std::vector<std::vector<double>> updates_;
  std::vector<std::vector<double>> products_;  // of each update with those up to itself
};

}  // namespace uat
