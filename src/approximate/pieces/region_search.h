// The plain search of one region, which gets its values through the search of the whole box.
#pragma once

#include <deque>
#include <vector>

#include "approximate/borders/borders.h"

namespace uat {

class RegionSearch {
 public:
  // The region has one of this many `shares` of the caps.
  RegionSearch(Search& whole, const Borders& borders, int32_t label, int64_t shares,
               const Scaling& outputs);

  // False for a region that is thinner than the border distance.
  bool HasSamples() const { return !anchors_.empty(); }
  bool CanHold(const Network& network) const {
    return network.architecture().parameter_count() <= search_.MaxParameters();
  }
  void SetStart(const Model& start) { search_.SetStart(start); }
  Model Best() const { return search_.Best(); }

  Resumable<StopReason> Run();

 private:
  ApproximationSettings SettingsFor(int64_t shares) const;
  bool IsInside(std::span<const double> x) const;
  std::vector<Point> MovedIntoRegion(const std::deque<Point>& wanted);
  void TakeSamples();
  // Takes the chords on which the whole model may have failed its check.
  void TakeChords();

  Search& whole_;
  const Borders& borders_;
  int32_t label_;
  Search search_;
  int64_t taken_ = 0;           // of the whole search's samples
  std::vector<Point> anchors_;  // points that are known to be inside
};

}  // namespace uat
