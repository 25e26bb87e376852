#include "analysis/jacobian_bounds.h"

#include "analysis/extremes/extremes.h"
#include "analysis/extremes/slope_enclosure.h"
#include "platform/interrupt.h"
#include "platform/parallel.h"

namespace uat {
namespace {

// The limits that would do: within the gap, and of the same sign as the slopes that were reached,
// since it is the sign that shows a model to be monotone.
Interval SlopesCloseEnough(Interval reached, double relative_gap) {
  if (!(reached.Width() > 0)) return reached;
  const Interval signs{reached.low > 0 ? kUnderflow : -kUnbounded,
                       reached.high < 0 ? -kUnderflow : kUnbounded};
  return reached.Widened(relative_gap * reached.Width()).Within(signs);
}

// The least and the greatest of each slope, with those along one input together.
std::vector<SignedSlope> SlopesOf(const ModelPart& part) {
  std::vector<SignedSlope> slopes;
  for (int64_t input = 0; input < part.model.inputs(); ++input) {
    for (int64_t output = 0; output < std::ssize(part.outputs); ++output) {
      slopes.push_back({output, input, -1});
      slopes.push_back({output, input, 1});
    }
  }
  return slopes;
}

// In the order of SlopesOf.
std::vector<Extremes<BoxSearch>> SearchSlopes(const ModelPart& part, BoundsSettings settings,
                                              std::vector<LeafBox>& leaves) {
  const auto inputs = static_cast<double>(part.model.inputs());
  const double searches = 2 * inputs * static_cast<double>(part.outputs.size());
  double least_work = 0;
  double total_box_work = 0;
  ForEachLeafOf(part, [&](LeafBox leaf) {
    const SlopeEnclosure::Costs costs = SlopeEnclosure::Work(part, leaf);
    least_work += costs.enclose + inputs * costs.follow + searches * costs.bound;
    total_box_work += costs.Total();
    if (least_work <= kMostWorkForWholeBox) leaves.push_back(std::move(leaf));
  });
  RequireAffordable("model's Jacobian", least_work);

  const std::vector<SignedSlope> slopes = SlopesOf(part);
  std::vector<Extremes<BoxSearch>> extremes;
  for (size_t index = 0; index < slopes.size(); index += 2) {
    extremes.push_back({SearchBy<SlopeEnclosure>(part, slopes[index]),
                        SearchBy<SlopeEnclosure>(part, slopes[index + 1])});
  }
  if (leaves.empty()) return extremes;
  const Settings& computing = part.model.settings();
  AdmitLeaves(extremes, leaves, ThreadsFor(std::ssize(leaves), least_work, computing.threads),
              [&](const LeafBox& leaf) {
                SlopeEnclosure enclosure(part, leaf, leaf.sides, leaf.borders);
                std::vector<BoxBound> bounds;
                if (enclosure.empty()) return bounds;
                for (const SignedSlope& slope : slopes) {
                  CheckForInterrupt();  // with hundreds of inputs, one leaf takes seconds
                  bounds.push_back(enclosure.Bound(slope));
                }
                return bounds;
              });
  const double box_work = total_box_work / static_cast<double>(leaves.size());
  const double work = part.pieces != nullptr ? WorkForLeaves(total_box_work) : kDefaultWork;
  Narrow(
      extremes,
      [&](int64_t, Interval reached) { return SlopesCloseEnough(reached, settings.relative_gap); },
      BudgetFor(settings, work, box_work), ThreadsForRound(box_work, computing));
  return extremes;
}

void WritePart(const ModelPart& part, std::span<const Extremes<BoxSearch>> extremes,
               Bounds& bounds) {
  const int64_t inputs = part.model.inputs();
  const std::vector<ExtremesFound> found = Conclude(extremes);
  for (size_t index = 0; index < found.size(); ++index) {
    const auto& [proved, least, greatest] = found[index];
    const size_t entry =
        part.outputs[index % part.outputs.size()] * inputs + index / part.outputs.size();
    const Interval reached = extremes[index].Reached();
    const double below = reached.low - proved.low;
    const double above = proved.high - reached.high;
    bounds.low[entry] = proved.low + 0.0;  // -0 becomes 0
    bounds.high[entry] = proved.high + 0.0;
    bounds.gap[entry] = std::isfinite(below + above) ? std::max(below, above) : kUnbounded;
    std::ranges::copy(least, &bounds.lowest_point[entry * inputs]);
    std::ranges::copy(greatest, &bounds.highest_point[entry * inputs]);
  }
}

}  // namespace

Bounds JacobianBounds(const Model& model, const Box& box, BoundsSettings settings) {
  const Sides sides = CheckedSides(model, box);
  Bounds bounds;
  for (const ModelPart& part : PartsOf(model, sides)) {
    std::vector<LeafBox> leaves;
    const std::vector<Extremes<BoxSearch>> extremes = SearchSlopes(part, settings, leaves);
    // Only now is it known that these are of a size that can be afforded.
    const int64_t entries = model.outputs() * model.inputs();
    for (auto* values : {&bounds.low, &bounds.high, &bounds.gap}) values->resize(entries);
    for (auto* points : {&bounds.lowest_point, &bounds.highest_point}) {
      points->resize(entries * model.inputs());
    }
    WritePart(part, extremes, bounds);
  }
  return bounds;
}

}  // namespace uat
