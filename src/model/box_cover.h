// The boxes of a support, laid out so that the distances to several are found together.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/box.h"

namespace uat {

class BoxCover {
 public:
  // There must be at least one box, and all must have the same number of sides.
  explicit BoxCover(const std::vector<Box>& boxes);

  // A coordinate that is NaN adds nothing to a distance.
  bool HasWithin(const float* point, float squared_distance) const noexcept;
  struct Nearest {
    int64_t box;
    double distance;
  };
  Nearest NearestTo(const float* point) const noexcept;

 private:
  // As many boxes as have their sums in registers. The last block is padded with the last box.
  static constexpr int64_t kBlock = 16;
  using Block = std::array<float, kBlock>;
  struct Faces {
    Block lower;
    Block upper;
  };

  Block SquaredDistances(const float* point, int64_t first) const noexcept;

  int64_t boxes_;
  int64_t coordinates_;
  std::vector<Faces> faces_;  // [blocks, coordinates]
};

}  // namespace uat
