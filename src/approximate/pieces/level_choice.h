// Chooses a cell's next step from its fits at a few degrees. A "level" is the index of a degree
// among those that a piece may have.
//
// A fit that passes takes the lowest level that does. One that fails is given a higher degree if
// its error falls quickly enough to pass by the top one, and otherwise its cell is halved.
#pragma once

#include <cstdint>
#include <span>

#include "base/function_ref.h"

namespace uat {

// Of a fit at one level, at the cell's samples.
struct LevelRatios {
  double worst;  // of the values and the slopes
  double of_slopes;
};

struct LevelChoice {
  enum Verdict {
    kPassed,
    kAtFloor,  // it misses the aim only by rounding or noise, so nothing will help
    kRaiseDegree,
    kHalve,
  };

  Verdict verdict;
  int64_t level;                   // of the fit to keep
  double share_of_aim = 1;         // see ShareOfAim
  double ratio_at_top_degree = 0;  // as predicted, if the fit failed
};

// For a cell at this level. `ratios_at` is called with it and with some lower ones, and more than
// once with each. `floor` is the least ratio that rounding and noise allow.
LevelChoice ChooseLevel(std::span<const int64_t> degrees, int64_t level, double aim, double floor,
                        FunctionRef<LevelRatios(int64_t level)> ratios_at);

}  // namespace uat
