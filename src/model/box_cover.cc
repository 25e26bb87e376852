#include "model/box_cover.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace uat {

BoxCover::BoxCover(const std::vector<Box>& boxes)
    : boxes_(std::ssize(boxes)), coordinates_(std::ssize(boxes.front().lower)) {
  for (int64_t first = 0; first < boxes_; first += kBlock) {
    for (int64_t index = 0; index < coordinates_; ++index) {
      Faces& faces = faces_.emplace_back();
      for (int64_t lane = 0; lane < kBlock; ++lane) {
        const Box& box = boxes[std::min(first + lane, boxes_ - 1)];
        faces.lower[lane] = static_cast<float>(box.lower[index]);
        faces.upper[lane] = static_cast<float>(box.upper[index]);
      }
    }
  }
}

inline BoxCover::Block BoxCover::SquaredDistances(const float* point,
                                                  int64_t first) const noexcept {
  Block squares{};
  const Faces* faces = &faces_[first / kBlock * coordinates_];
  for (int64_t index = 0; index < coordinates_; ++index) {
    const float value = point[index];
    if (std::isnan(value)) continue;
      // GCC vectorizes this only if it has not been unrolled whole, and has no std::clamp.
#pragma GCC unroll 4
    for (int64_t lane = 0; lane < kBlock; ++lane) {
      const float lower = faces[index].lower[lane];
      const float upper = faces[index].upper[lane];
      const float raised = lower > value ? lower : value;
      const float outside = (raised < upper ? raised : upper) - value;
      squares[lane] += outside * outside;
    }
  }
  return squares;
}

bool BoxCover::HasWithin(const float* point, float squared_distance) const noexcept {
  for (int64_t first = 0; first < boxes_; first += kBlock) {
    const Block squares = SquaredDistances(point, first);
    int32_t near = 0;
#pragma GCC unroll 4
    for (int64_t lane = 0; lane < kBlock; ++lane) near += squares[lane] <= squared_distance ? 1 : 0;
    if (near > 0) return true;
  }
  return false;
}

BoxCover::Nearest BoxCover::NearestTo(const float* point) const noexcept {
  int64_t box = 0;
  float least = std::numeric_limits<float>::infinity();
  for (int64_t first = 0; first < boxes_; first += kBlock) {
    const Block squares = SquaredDistances(point, first);
    const float* found = &*std::ranges::min_element(squares);  // the first, so never padding
    if (*found >= least) continue;
    least = *found;
    box = first + (found - squares.data());
  }
  return {box, std::sqrt(least)};
}

}  // namespace uat
