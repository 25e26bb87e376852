// What the searches for bounds may still spend, all together.
#pragma once

#include <algorithm>
#include <cstdint>

namespace uat {

struct SearchBudget {
  // The boxes of one round. It is fixed, so that results do not depend on the threads.
  static constexpr int64_t kRoundBoxes = 32;

  int64_t boxes;
  // In multiply-adds' time. Large boxes of sines take several times the usual work, so the default
  // number of boxes alone would not bound the time.
  double work;

  int64_t BoxesForRound() const { return work > 0 ? std::min(boxes, kRoundBoxes) : 0; }
  void SpendBox(double box_work) {
    --boxes;
    work -= box_work;
  }
};

}  // namespace uat
