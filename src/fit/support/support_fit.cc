#include "fit/support/support_fit.h"

#include <algorithm>
#include <bit>
#include <map>

#include "base/random.h"
#include "fit/folds.h"
#include "fit/support/seen_combinations.h"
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

// The share of held-out rows that the reach leaves out, and likewise the margin. A few wild rows
// must not set either, so each is also at most twice what leaves out kShareOfWildRows.
constexpr double kShareOutOfReach = 0.004;
constexpr double kShareOfWildRows = 0.03;
// However well the shapes hold the rows, a row this near them is supported.
constexpr double kLeastReach = 0.02;

constexpr int64_t kSupportFolds = 4;
// With fewer groups, one that is held out is less like a new group than like a new region.
constexpr size_t kLeastGroupsToHoldOut = 16;

// Labels of small categories are coordinates, so that the boxes see which numbers go with which
// label. A change of label is a short step, or the cuts would all be spent on labels.
constexpr int64_t kMostLabelCoordinates = 12;
constexpr double kLabelStep = 0.25;

// Principal components cost the cube of the inputs, and are noise without a few rows for each.
constexpr int64_t kMostInputsForSlabs = 128;
constexpr int64_t kRowsPerInputForSlabs = 4;

// An input that was constant has this share of its size for a span. The reach then leaves room for
// rounding to float, and for no other value. A 0 has no size, so it is taken to have a small one.
constexpr double kSpanOfConstant = 1e-4;
constexpr double kSizeOfZero = 1e-6;
constexpr double kLeastSizeOfConstant = 1e-30;  // the inverse span must fit in a float

constexpr int64_t kRowsInStrayTask = 8192;

bool WasConstant(const Model& model, int64_t input) {
  return model.domain().lower[input] == model.domain().upper[input];
}

SupportCoordinate NumberCoordinate(const Model& model, int64_t input) {
  double lower = model.domain().lower[input];
  double upper = model.domain().upper[input];
  const double period = model.encoding() != nullptr ? (*model.encoding())[input].period : 0;
  SupportCoordinate coordinate{input, SupportCoordinate::kNumber};
  double size = std::max(std::abs(lower), period);  // to which rounding is in proportion
  if (period > 0) {  // the seam goes in the middle of the arc that the rows leave out
    coordinate.kind = SupportCoordinate::kAngle;
    coordinate.start = (lower + upper - period) / 2;
    lower -= coordinate.start;
    upper -= coordinate.start;
  } else if (model.IsLogarithmicInput(input)) {
    coordinate.kind = SupportCoordinate::kLogarithm;
    lower = std::log(lower);
    upper = std::log(upper);
    size = std::max(std::abs(lower), 1.0);
  }
  coordinate.shift = lower;
  if (size < kLeastSizeOfConstant) size = kSizeOfZero;
  const double inverse = 1 / (WasConstant(model, input) ? kSpanOfConstant * size : upper - lower);
  coordinate.inverse_scale = std::isnormal(inverse) ? inverse : 1 / std::max(std::abs(lower), 1.0);
  return coordinate;
}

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

struct SampledRow {
  uint64_t group;
  std::vector<float> point;
};
// By a hash of the point. Hashes and groups have few enough bits to be exact as doubles.
using SupportSample = std::map<uint64_t, SampledRow>;

SupportPoints PointsOfSample(const SupportSample& sample) {
  SupportPoints points;
  for (const auto& [key, row] : sample) points.push_back(row.point.data());
  return points;
}

class SupportLearner {
 public:
  SupportLearner(const Observations& data, const TableFit& fit, const Monitor& monitor)
      : data_(data), model_(fit.model), team_(monitor.team()), threads_(monitor.threads()) {
    rows_.reserve(data_.inputs.rows());
    for (int64_t row = 0; row < data.inputs.rows(); ++row) {
      if (data.Counts(row)) rows_.push_back(static_cast<uint32_t>(row));
    }
    ChooseCoordinates(fit.summary.unused_inputs);
  }

  std::shared_ptr<const Support> Learn() {
    if (size() > kMaxSupportCoordinates) return nullptr;
    NoteGaps();
    const SupportSample sample = Sampled(rows_);
    const SupportPoints points = PointsOfSample(sample);
    box_count_ = std::clamp(std::ssize(points) / kRowsInBox, int64_t{1}, BoxesAllowed());
    parts_.boxes = CoveringBoxes(points, size(), box_count_);
    if (numbers_ >= 2 && numbers_ <= kMostInputsForSlabs &&
        WholeRows(points) >= kRowsPerInputForSlabs * numbers_) {
      parts_.slabs = ThinSlabs(points, size(), numbers_);
    }
    for (int64_t index = 0; index < numbers_; ++index) {
      const SupportCoordinate& coordinate = parts_.coordinates[index];
      WidenBetweenLevels(points, index, coordinate, IsWholeCircle(coordinate), parts_.boxes);
    }
    Calibrate(sample);
    if (std::ssize(sample) == SampleRows()) CoverStrays(Strays(rows_));
    if (!categories_.empty()) {
      parts_.combinations =
          SeenCombinations(*model_.encoding(), categories_, data_.inputs, rows_, team_);
    }
    return std::make_shared<Support>(std::move(parts_), model_);
  }

 private:
  int64_t size() const { return std::ssize(parts_.coordinates); }
  int64_t SampleRows() const { return std::min(kSupportSampleRows, kSupportSampleValues / size()); }

  // Constant inputs may double a call's time before they cost the others any boxes.
  int64_t BoxesAllowed() const {
    const int64_t sides = std::max(size() - constants_, CeilDivide(size(), 2));
    return std::clamp(kSidesOfAllBoxes / sides, kFewestBoxesAllowed, kMostBoxesAllowed);
  }

  int64_t WholeRows(const SupportPoints& points) const {
    return std::ranges::count_if(
        points, [&](const float* point) { return AllFinite(std::span(point, size())); });
  }

  bool IsWholeCircle(const SupportCoordinate& coordinate) const {
    const int64_t input = coordinate.input;
    return coordinate.kind == SupportCoordinate::kAngle &&
           model_.domain().upper[input] - model_.domain().lower[input] >=
               (*model_.encoding())[input].period;
  }

  // The numbers and angles come first. The unused inputs that were constant come last, as the rows
  // cannot show that those do not matter. There is always at least one coordinate.
  void ChooseCoordinates(const std::vector<int64_t>& unused) {
    const Encoding* encoding = model_.encoding();
    std::vector<int64_t> constants;
    for (int64_t input = 0; input < model_.inputs(); ++input) {
      const bool is_category =
          encoding != nullptr && (*encoding)[input].kind == InputEncoding::kCategory;
      if (std::ssize(unused) < model_.inputs() && std::ranges::count(unused, input) > 0) {
        if (!is_category && WasConstant(model_, input)) constants.push_back(input);
      } else if (is_category) {
        categories_.push_back(input);
      } else {
        parts_.coordinates.push_back(NumberCoordinate(model_, input));
      }
    }
    numbers_ = size();
    const auto add_label = [&](int64_t input, int64_t level) {
      parts_.coordinates.push_back({.input = input,
                                    .kind = SupportCoordinate::kLabel,
                                    .level = level,
                                    .inverse_scale = kLabelStep});
    };
    for (const int64_t input : categories_) {
      const int64_t levels = (*encoding)[input].levels();
      if (size() - numbers_ + levels > kMostLabelCoordinates) continue;
      for (int64_t level = 0; level < levels; ++level) add_label(input, level);
    }
    if (size() == 0) add_label(categories_.front(), 0);
    constants_ = std::clamp(kMaxSupportCoordinates - size(), int64_t{0}, std::ssize(constants));
    for (const int64_t input : std::span(constants).first(constants_)) {
      parts_.coordinates.push_back(NumberCoordinate(model_, input));
    }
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

  void FillPoint(int64_t row, std::vector<float>& point) const {
    for (int64_t index = 0; const SupportCoordinate& coordinate : parts_.coordinates) {
      point[index++] = coordinate.At(model_.encoding(), data_.inputs(row, coordinate.input));
    }
  }

  // The distinct points of the whole team that have the lowest hashes.
  SupportSample Sampled(const std::vector<uint32_t>& rows) const {
    SupportSample sample;
    const auto offer = [&](uint64_t key, uint64_t group, const std::vector<float>& point) {
      if (std::ssize(sample) == SampleRows() && key > sample.rbegin()->first) return;
      SampledRow& kept = sample.try_emplace(key, SampledRow{group, point}).first->second;
      kept.group = std::min(kept.group, group);
      if (std::ssize(sample) > SampleRows()) sample.erase(std::prev(sample.end()));
    };
    std::vector<float> point(size());
    for (const int64_t row : rows) {
      FillPoint(row, point);
      uint64_t hash = 0;
      for (const float value : point) {
        hash = Random(hash ^ std::bit_cast<uint32_t>(std::isnan(value) ? -2 : value + 0.0F)).Bits();
      }
      offer(hash >> 12U, data_.groups.given() ? GroupKey(data_, row, 0) >> 12U : 0, point);
    }
    // Each rank in turn sends its own, as a sum to which the others add zeros.
    const SupportSample own = team_.alone() ? SupportSample() : sample;
    for (int64_t rank = 0; !team_.alone() && rank < team_.size(); ++rank) {
      std::vector<double> sent;
      for (auto row = own.begin(); rank == team_.rank() && row != own.end(); ++row) {
        sent.push_back(static_cast<double>(row->first));
        sent.push_back(static_cast<double>(row->second.group));
        sent.insert(sent.end(), row->second.point.begin(), row->second.point.end());
      }
      sent.resize(static_cast<size_t>(team_.Total(static_cast<double>(sent.size()))));
      if (!sent.empty()) team_.Sum(sent);
      for (auto row = sent.begin(); row != sent.end(); row += 2 + size()) {
        offer(static_cast<uint64_t>(row[0]), static_cast<uint64_t>(row[1]),
              {row + 2, row + 2 + size()});
      }
    }
    return sample;
  }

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
          parts_.slabs.empty() ? parts_.slabs : ThinSlabs(kept, size(), numbers_);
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
      const int64_t end = std::min(std::ssize(rows), (task + 1) * kRowsInStrayTask);
      for (int64_t position = task * kRowsInStrayTask; position < end; ++position) {
        FillPoint(rows[position], point);
        if (!support.IsNear(point.data())) found[task].push_back(rows[position]);
      }
    });
    std::vector<uint32_t> strays;
    for (const auto& some : found) strays.insert(strays.end(), some.begin(), some.end());
    return strays;
  }

  // They get boxes of their own, since stretching a box to a far row would support the way there.
  void CoverStrays(const std::vector<uint32_t>& strays) {
    const SupportSample sample = Sampled(strays);
    if (sample.empty()) return;
    std::ranges::move(CoveringBoxes(PointsOfSample(sample), size(), CeilDivide(box_count_, 4)),
                      std::back_inserter(parts_.boxes));
    const BoxCover cover(parts_.boxes);
    std::vector<float> point(size());
    for (const int64_t row : strays) {
      FillPoint(row, point);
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
  std::vector<uint32_t> rows_;  // this rank's that were fitted
  std::vector<int64_t> categories_;
  int64_t numbers_ = 0;    // the coordinates before the labels
  int64_t constants_ = 0;  // those after them
  int64_t box_count_ = 0;
  Support::Parts parts_{};
};

}  // namespace

std::shared_ptr<const Support> FitSupport(const Observations& data, const TableFit& fit,
                                          const Monitor& monitor) {
  return SupportLearner(data, fit, monitor).Learn();
}

}  // namespace uat
