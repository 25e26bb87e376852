// A straight line in one variable.
#pragma once

namespace uat {

struct Line {
  double slope = 0;
  double intercept = 0;
};

// How far the second line is above the first, at z.
inline double Distance(Line from, Line to, double z) {
  return (to.slope - from.slope) * z + (to.intercept - from.intercept);
}

}  // namespace uat
