// Looks for samples that no model of the wanted shape could fit.
//
// A model that misses its goal may only be too small, so the shape is blamed only on the function's
// own values. They are taken on lines through the model's worst points, along each input that has a
// shape, and slantwise among convex inputs. Two values in the wrong order, or one above the chord
// between two others, put a floor of half their difference under the error of any such model. A
// contradiction that none of these lines meets goes unseen.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "approximate/search.h"

namespace uat {

// The worst breach of a shape among values on a line, as indices that rise.
struct Breach {
  int64_t first = 0;
  int64_t middle = 0;  // for convexity, the value that is too high
  int64_t last = 0;
  double size = 0;
};

// The largest fall from one value to a later one.
Breach LargestFall(std::span<const double> values);
// The value that is furthest above the lower convex hull. The places rise.
Breach LargestBulge(std::span<const double> places, std::span<const double> values);

struct Counterexample {
  enum Kind { kFalls, kRises, kBulges };

  Kind kind;
  int64_t output;
  // Samples, in their order on the line. The middle one is for a bulge.
  int64_t first;
  int64_t middle;
  int64_t last;
  double size;   // of the breach
  double ratio;  // to the goal, which no model of the shape can be below
};

// For a best model that misses the goal. Nothing unless a breach rules the goal out, or makes up a
// fair share of the model's error. It takes at most half of the reserve.
Resumable<std::optional<Counterexample>> FindCounterexample(Search& search);

}  // namespace uat
