// Compass searches (Kolda, Lewis and Torczon, 2003) that climb from the worst samples toward larger
// errors. They run side by side, so that each round is one batch of evaluations.
#pragma once

#include <span>
#include <vector>

#include "approximate/search.h"

namespace uat {

// Each round moves or shrinks, so this many locate a peak to well under a percent of its height.
constexpr int kCompassRounds = 16;

class CompassSearches {
 public:
  // From the worst samples that are apart. `ratios` has an entry for every sample, and all rounds
  // together may take `evaluations`.
  CompassSearches(Search& search, const Model& model, std::span<const double> ratios,
                  int64_t evaluations);

  // The points to try next, given the ratios of all the samples so far.
  std::vector<Point> Advance(std::span<const double> ratios);

 private:
  struct Climb {
    Space space;  // the box, or around one piece's cell
    int32_t piece;
    int64_t sample;  // the worst that it has found
    double radius;   // in the space's unit coordinates
    std::vector<Point> tried{};
  };

  Climb StartAt(const Model& model, int64_t sample) const;

  Search& search_;
  std::vector<Climb> climbs_;
};

}  // namespace uat
