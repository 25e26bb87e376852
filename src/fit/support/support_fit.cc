#include "fit/support/support_fit.h"

#include <algorithm>
#include <map>

#include "base/vectors.h"
#include "fit/support/seen_combinations.h"
#include "fit/support/support_coordinates.h"
#include "fit/support/support_sample.h"
#include "fit/support/support_shapes.h"
#include "platform/parallel.h"

namespace uat {
namespace {

// More rows than this hardly move a hundred boxes. Wide tables get fewer, to bound the work.
constexpr int64_t kSupportSampleRows = 4096;
constexpr int64_t kSupportSampleValues = 1 << 18;

// A call's time is in proportion to the boxes' sides; see tests/bench/error_bars_speed.cc. With
// several rows to each box, the boxes summarize the rows and do not list them.
constexpr int64_t kSidesOfAllBoxes = 512;
constexpr int64_t kFewestBoxesAllowed = 16;
constexpr int64_t kMostBoxesAllowed = 128;
constexpr int64_t kRowsInBox = 6;

// The reach leaves out this share of the held-out rows, and so does the slabs' margin. A few wild
// rows must not set either, so each is also at most twice the distance that leaves out
// kShareOfWildRows.
constexpr double kShareOutOfReach = 0.004;
constexpr double kShareOfWildRows = 0.03;
// However well the shapes hold the rows, a row this near them is supported.
constexpr double kLeastReach = 0.02;

constexpr int64_t kSupportFolds = 4;
// With fewer groups, one that is held out is less like a new group than like a new region.
constexpr size_t kLeastGroupsToHoldOut = 16;

// Principal components cost the cube of the inputs, and are noise without a few rows for each.
constexpr int64_t kMostInputsForSlabs = 128;
constexpr int64_t kRowsPerInputForSlabs = 4;

// Rows that the sample's shapes leave out get one more box for this many of the others.
constexpr int64_t kBoxesForStrayBox = 4;
constexpr int64_t kRowsInStrayTask = 8192;

// The distance that nearly all of these are within.
double AllowanceFor(std::vector<double> distances) {
  if (distances.empty()) return 0;
  std::ranges::sort(distances, std::greater());
  const auto leaving_out = [&](double share) {
    return distances[static_cast<size_t>(share * static_cast<double>(distances.size()))];
  };
  return std::min(leaving_out(kShareOutOfReach), 2 * leaving_out(kShareOfWildRows) + kLeastReach);
}

// The unit of a slab's margin.
double PaddedWidth(const Slab& slab) { return slab.upper - slab.lower + kLeastReach; }

class SupportLearner {
 public:
  SupportLearner(const Observations& data, const TableFit& fit, const Monitor& monitor)
      : data_(data),
        model_(fit.model),
        team_(monitor.team()),
        threads_(monitor.threads()),
        axes_(ChooseSupportAxes(model_, fit.summary.unused_inputs)) {
    rows_.reserve(data_.inputs.rows());
    for (int64_t row = 0; row < data.inputs.rows(); ++row) {
      if (data.Counts(row)) rows_.push_back(static_cast<uint32_t>(row));
    }
    parts_.coordinates = axes_.coordinates;
  }

  std::shared_ptr<const Support> Learn() {
    if (size() > kMaxSupportCoordinates) return nullptr;
    NoteGaps();
    const SupportSample sample = Sampled(rows_);
    const SupportPoints points = PointsOfSample(sample);
    box_count_ = std::clamp<int64_t>(std::ssize(points) / kRowsInBox, 1, BoxesAllowed());
    parts_.boxes = CoveringBoxes(points, size(), box_count_);
    if (axes_.numbers >= 2 && axes_.numbers <= kMostInputsForSlabs &&
        WholeRows(points) >= kRowsPerInputForSlabs * axes_.numbers) {
      parts_.slabs = ThinSlabs(points, size(), axes_.numbers);
    }
    for (int64_t index = 0; index < axes_.numbers; ++index) {
      const SupportCoordinate& coordinate = parts_.coordinates[index];
      WidenBetweenLevels(points, index, coordinate, IsWholeCircle(model_, coordinate),
                         parts_.boxes);
    }
    Calibrate(sample);
    if (std::ssize(sample) == SampleRows()) CoverStrays(Strays(rows_));
    if (!axes_.categories.empty()) {
      parts_.combinations =
          SeenCombinations(*model_.encoding(), axes_.categories, data_.inputs, rows_, team_);
    }
    return std::make_shared<Support>(std::move(parts_), model_);
  }

 private:
  int64_t size() const { return std::ssize(parts_.coordinates); }
  int64_t SampleRows() const { return std::min(kSupportSampleRows, kSupportSampleValues / size()); }

  // Constant inputs may double a call's time before they cost the others any boxes.
  int64_t BoxesAllowed() const {
    const int64_t sides = std::max(size() - axes_.constants, CeilDivide(size(), 2));
    return std::clamp(kSidesOfAllBoxes / sides, kFewestBoxesAllowed, kMostBoxesAllowed);
  }

  int64_t WholeRows(const SupportPoints& points) const {
    return std::ranges::count_if(
        points, [&](const float* point) { return AllFinite(std::span(point, size())); });
  }

  void NoteGaps() {
    if (model_.encoding() == nullptr) return;
    std::vector<double> gaps(size());
    for (const int64_t row : rows_) {
      for (int64_t index = 0; index < size(); ++index) {
        const SupportCoordinate& coordinate = parts_.coordinates[index];
        if (coordinate.kind == SupportCoordinate::kLabel) continue;
        if (std::isnan(data_.inputs(row, coordinate.input))) gaps[index] = 1;
      }
    }
    team_.Max(gaps);
    for (int64_t index = 0; index < size(); ++index) {
      parts_.coordinates[index].has_gaps = gaps[index] > 0;
    }
  }

  void PointOf(int64_t row, std::span<float> point) const {
    FillPoint(data_, row, model_.encoding(), parts_.coordinates, point);
  }

  SupportSample Sampled(const std::vector<uint32_t>& rows) const {
    return SampleForSupport(data_, rows, model_.encoding(), parts_.coordinates, SampleRows(),
                            team_);
  }

  // Sets the boxes' reach and the slabs' margins, from how far held-out points fall outside them.
  void Calibrate(const SupportSample& sample) {
    std::map<uint64_t, int64_t> places;  // of the groups
    for (const auto& [key, row] : sample) places.try_emplace(row.group, std::ssize(places));
    const bool by_group = places.size() >= kLeastGroupsToHoldOut;
    std::vector<double> distances;
    std::vector<double> margins;
    for (int64_t fold = 0; fold < kSupportFolds && sample.size() > 1; ++fold) {
      SupportPoints kept;
      SupportPoints held_out;
      for (int64_t position = 0; const auto& [key, row] : sample) {
        const int64_t place = by_group ? places[row.group] : position++;
        (place % kSupportFolds == fold ? held_out : kept).push_back(row.point.data());
      }
      const std::vector<Box> boxes = CoveringBoxes(kept, size(), box_count_);
      const std::vector<Slab> slabs =
          parts_.slabs.empty() ? parts_.slabs : ThinSlabs(kept, size(), axes_.numbers);
      const BoxCover cover(boxes);
      for (const float* point : held_out) {
        distances.push_back(cover.NearestTo(point).distance);
        double& margin = margins.emplace_back(0);
        for (const Slab& slab : slabs) {
          const double along = slab.Along(point);
          const double outside = std::max(slab.lower - along, along - slab.upper);
          margin = std::max(margin, outside / PaddedWidth(slab));  // this passes over NaN
        }
      }
    }
    parts_.reach = std::max(kLeastReach, AllowanceFor(std::move(distances)));
    const double margin = AllowanceFor(std::move(margins));
    for (Slab& slab : parts_.slabs) {
      const double widening = std::max(kLeastReach, margin * PaddedWidth(slab));
      slab.lower -= widening;
      slab.upper += widening;
    }
  }

  // Those of the rows that the shapes do not support so far.
  std::vector<uint32_t> Strays(const std::vector<uint32_t>& rows) const {
    const Support support(parts_, model_);
    const int64_t tasks = CeilDivide(std::ssize(rows), kRowsInStrayTask);
    const auto work = static_cast<double>(std::ssize(rows) * size() * box_count_);
    std::vector<std::vector<uint32_t>> found(tasks);
    ParallelFor(tasks, ThreadsFor(tasks, work, threads_), [&](int64_t task, int /*worker*/) {
      std::vector<float> point(size());
      const int64_t end = std::min<int64_t>(std::ssize(rows), (task + 1) * kRowsInStrayTask);
      for (int64_t position = task * kRowsInStrayTask; position < end; ++position) {
        PointOf(rows[position], point);
        if (!support.IsNear(point.data())) found[task].push_back(rows[position]);
      }
    });
    std::vector<uint32_t> strays;
    for (const auto& some : found) Append(strays, some);
    return strays;
  }

  // The strays get boxes of their own, since stretching a box to a far row would support the way
  // there.
  void CoverStrays(const std::vector<uint32_t>& strays) {
    const SupportSample sample = Sampled(strays);
    if (sample.empty()) return;
    std::ranges::move(
        CoveringBoxes(PointsOfSample(sample), size(), CeilDivide(box_count_, kBoxesForStrayBox)),
        std::back_inserter(parts_.boxes));
    const BoxCover cover(parts_.boxes);
    std::vector<float> point(size());
    for (const int64_t row : strays) {
      PointOf(row, point);
      const auto [box, distance] = cover.NearestTo(point.data());
      if (distance > parts_.reach - kLeastReach / 2) Enclose(point.data(), parts_.boxes[box]);
      for (Slab& slab : parts_.slabs) {
        slab.lower = std::min(slab.lower, slab.Along(point.data()) - kLeastReach);
        slab.upper = std::max(slab.upper, slab.Along(point.data()) + kLeastReach);
      }
    }
    if (!team_.alone()) JoinShapesOfRanks();
  }

  // Takes the outermost of each limit.
  void JoinShapesOfRanks() {
    const auto for_each_limit = [&](const auto& visit) {
      for (Box& box : parts_.boxes) {
        for (double& lower : box.lower) visit(lower, -1);
        for (double& upper : box.upper) visit(upper, 1);
      }
      for (Slab& slab : parts_.slabs) {
        visit(slab.lower, -1);
        visit(slab.upper, 1);
      }
    };
    std::vector<double> outward;
    for_each_limit([&](double limit, double sign) { outward.push_back(sign * limit); });
    team_.Max(outward);
    auto next = outward.begin();
    for_each_limit([&](double& limit, double sign) { limit = sign * *next++ + 0.0; });  // not -0
  }

  const Observations& data_;
  const Model& model_;
  const Team& team_;
  int threads_;
  SupportAxes axes_;
  std::vector<uint32_t> rows_;  // those of this rank that were fitted
  int64_t box_count_ = 0;
  Support::Parts parts_{};
};

}  // namespace

std::shared_ptr<const Support> FitSupport(const Observations& data, const TableFit& fit,
                                          const Monitor& monitor) {
  return SupportLearner(data, fit, monitor).Learn();
}

}  // namespace uat
