#include "approximate/pieces/cell_sampler.h"

#include <algorithm>

#include "approximate/pieces/cell_design.h"
#include "approximate/pieces/region_points.h"
#include "base/vectors.h"

namespace uat {
namespace {

// Where a design could be solved at once, samples stand in for it only if they are from before the
// refinement, as a caller's are, and leave less than this share of it.
constexpr double kMostlyCovered = 0.25;
// Fresh points for each of a piece's units, and a few more.
constexpr double kProbesForUnit = 0.5;
constexpr int64_t kSpareProbes = 8;
// Slopes by differences are measured at all of those, but at only this many points of a design for
// each unit, beside its corners. That tells the degree or the cut that is needed.
constexpr double kChordedPointsForUnit = 0.25;
// In several inputs, only chords that start this near a face and lead away from it are sampled,
// since the slope of a piece's error peaks there. A border is such a face too, but lies anywhere.
constexpr double kLeastPlaceOfChord = 0.95;
// Up to this degree a piece cannot bend to meet a corner, so it needs no probes near those.
constexpr int64_t kMostDegreeWithoutCornerProbes = 2;

// A region's extent in a cell is found from this many points for each input, and widened by this
// share.
constexpr int64_t kExtentPointsForInput = 48;
constexpr double kExtentMargin = 0.03;
// In unit coordinates. The extent must stay far above rounding, even for a single point.
constexpr double kLeastExtentMargin = 1e-6;
// Points are pulled into a region toward its samples. Its outline serves too while those are fewer
// than this, but a pull toward the outline finds room only in a thin region.
constexpr size_t kFewestAnchors = 24;

}  // namespace

std::vector<Point> CellSampler::SamplePoints(const RegionCell& cell) const {
  std::vector<Point> points;
  points.reserve(cell.samples.size());
  for (const int64_t sample : cell.samples)
    points.push_back(ToPoint(search_.samples.x().Row(sample)));
  return points;
}

// Points that are known to be in the region's part of the cell.
std::vector<Point> CellSampler::Anchors(int32_t label, const Box& whole,
                                        const RegionCell& cell) const {
  std::vector<Point> points = SamplePoints(cell);
  Append(points, borders_.Outline(label, whole));
  return points;
}

// Empty if the region seems to have no part in the cell.
Box CellSampler::FindExtent(int32_t label, const Box& whole, const RegionCell& cell, uint64_t seed,
                            Random& random) const {
  if (!search_.regional()) return whole;
  const Space space = search_.space.Part(whole);
  const std::vector<Point> design =
      ChebyshevDesign(space.dimensions(), kExtentPointsForInput * space.dimensions(), seed);
  std::vector<Point> points = Anchors(label, whole, cell);
  bool partial = false;
  Append(points, PointsInRegion(borders_, label, space, design, points, random, &partial));
  if (!partial || points.empty()) return points.empty() ? Box{} : whole;
  for (Point& point : points) point = space.ToUnit(point);
  Box extent = BoundingBox(points);
  for (int64_t index = 0; index < space.dimensions(); ++index) {
    const double margin =
        std::max(kExtentMargin * (extent.upper[index] - extent.lower[index]), kLeastExtentMargin);
    extent.lower[index] -= margin;
    extent.upper[index] += margin;
  }
  extent = {space.FromUnit(extent.lower), space.FromUnit(extent.upper)};
  for (const int64_t input : space.free()) {
    if (extent.lower[input] >= extent.upper[input]) return whole;
  }
  return extent;
}

std::vector<Point> CellSampler::Probes(int32_t label, const RegionCell& cell,
                                       const std::vector<Point>& anchors, Random& random) const {
  const Space space = search_.space.Part(cell.extent);
  const auto units = static_cast<double>(cell.network->basis->architecture.outputs());
  const int64_t count = static_cast<int64_t>(kProbesForUnit * units) + kSpareProbes;
  std::vector<Point> probes = CellProbes(space.dimensions(), count, random);
  if (fitter_.degrees()[cell.level] > kMostDegreeWithoutCornerProbes)
    Append(probes, CornerProbes(space.dimensions()));
  // Errors peak at a border as they do at a face.
  const std::vector<Point> outline = borders_.Outline(label, cell.extent);
  for (int64_t probe = 0;
       search_.HasBorders() && probe < std::min<int64_t>(count, 2 * std::ssize(outline)); ++probe) {
    probes.push_back(space.ToUnit(outline[random.Below(std::ssize(outline))]));
  }
  return PointsInRegion(borders_, label, space, probes, anchors, random);
}

std::vector<Point> CellSampler::MissingDesign(int32_t label, const RegionCell& cell,
                                              const std::vector<Point>& anchors,
                                              Random& random) const {
  const Space space = search_.space.Part(cell.extent);
  bool partial = false;
  std::vector<Point> design =
      PointsInRegion(borders_, label, space, fitter_.Design(cell.level), anchors, random, &partial);
  const auto in_units = [&](std::vector<Point> points) {
    for (Point& point : points) point = space.ToUnit(point);
    return points;
  };
  const std::vector<int64_t> uncovered =
      UncoveredPoints(in_units(design), in_units(SamplePoints(cell)));
  const int64_t earlier = std::ranges::count_if(
      cell.samples, [&](int64_t sample) { return sample < earlier_samples_; });
  const bool mostly_covered =
      static_cast<double>(uncovered.size()) < kMostlyCovered * static_cast<double>(design.size());
  const bool reuses_earlier = 2 * earlier > std::ssize(design) && mostly_covered;
  if (fitter_.PrefersWholeDesign() && !partial && !reuses_earlier) return design;
  std::vector<Point> points;
  points.reserve(uncovered.size());
  for (const int64_t index : uncovered) points.push_back(design[index]);
  return points;
}

std::vector<Point> CellSampler::ChoosePoints(int32_t label, const Box& whole, RegionCell& cell,
                                             uint64_t seed) const {
  Random random(seed);
  if (cell.extent.lower.empty()) cell.extent = FindExtent(label, whole, cell, seed, random);
  if (cell.extent.lower.empty()) return {};
  const std::vector<Point> anchors =
      cell.samples.size() < kFewestAnchors ? Anchors(label, whole, cell) : SamplePoints(cell);
  return cell.state == RegionCell::kFitted ? Probes(label, cell, anchors, random)
                                           : MissingDesign(label, cell, anchors, random);
}

std::vector<WantedChord> CellSampler::ChooseChords(const RegionCell& cell,
                                                   std::span<const Point> points) const {
  if (points.empty() || !search_.slope_goal.by_differences()) return {};
  if (cell.state != RegionCell::kFitted) {
    const double of_design = std::exp2(static_cast<double>(search_.space.dimensions())) +
                             kChordedPointsForUnit * static_cast<double>(fitter_.Units(cell.level));
    points =
        points.first(static_cast<size_t>(std::min(static_cast<double>(points.size()), of_design)));
  }
  const Space space = search_.space.Part(cell.extent);
  std::vector<WantedChord> chords = WantedChords(search_, points, space);
  if (space.dimensions() == 1 || search_.HasBorders()) return chords;
  std::erase_if(chords, [&](const WantedChord& chord) {
    const double x = search_.samples.x()[chord.sample][chord.input];
    return std::abs(space.scaling()[chord.input].Scaled(x)) < kLeastPlaceOfChord;
  });
  return chords;
}

}  // namespace uat
