// What a search for bounds maximises. A minimum is the maximum of the negative.
#pragma once

#include <cstdint>

namespace uat {

// sign·(the output of this index).
struct SignedOutput {
  int64_t index;
  double sign;
};

}  // namespace uat
