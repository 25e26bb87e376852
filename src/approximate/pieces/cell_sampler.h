// Chooses the points at which a region's cell is sampled next: what it lacks of its design
// (cell_design.h), or fresh ones that check its piece. All are moved into the region.
#pragma once

#include <vector>

#include "approximate/borders/borders.h"
#include "approximate/pieces/cell_fit.h"
#include "approximate/pieces/region_cells.h"
#include "approximate/slopes/differences.h"

namespace uat {

class CellSampler {
 public:
  CellSampler(const Search& search, const Borders& borders, const CellFitter& fitter)
      : search_(search), borders_(borders), fitter_(fitter) {}

  // For the cell whose box is `whole`. It finds the cell's extent, if that is not known yet. Any
  // number of threads may call this at once, on different cells.
  std::vector<Point> ChoosePoints(int32_t label, const Box& whole, RegionCell& cell,
                                  uint64_t seed) const;
  // Once those points have samples.
  std::vector<WantedChord> ChooseChords(const RegionCell& cell,
                                        std::span<const Point> points) const;

 private:
  std::vector<Point> SamplePoints(const RegionCell& cell) const;
  std::vector<Point> Anchors(int32_t label, const Box& whole, const RegionCell& cell) const;
  Box FindExtent(int32_t label, const Box& whole, const RegionCell& cell, uint64_t seed,
                 Random& random) const;
  std::vector<Point> Probes(int32_t label, const RegionCell& cell,
                            const std::vector<Point>& anchors, Random& random) const;
  std::vector<Point> MissingDesign(int32_t label, const RegionCell& cell,
                                   const std::vector<Point>& anchors, Random& random) const;

  const Search& search_;
  const Borders& borders_;
  const CellFitter& fitter_;
  int64_t earlier_samples_ = search_.samples.size();
};

}  // namespace uat
