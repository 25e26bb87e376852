#include "analysis/extremes/extremes.h"

#include "platform/parallel.h"

namespace uat {
namespace {

// Every piece of a wave may hold an extreme, and takes about this many boxes to meet the default
// gap. So the default work grows with the leaves, up to a limit.
constexpr double kBoxesForLeaf = 100;
constexpr double kMostWorkForLeaves = 5 * kDefaultWork;

// Any search's best point.
std::vector<double> PointInDomain(std::span<const Extremes<BoxSearch>> quantities) {
  bool empty = false;
  for (const Extremes<BoxSearch>& extremes : quantities) {
    for (const BoxSearch* search : {&extremes.least, &extremes.greatest}) {
      if (!search->best_point().empty()) return search->best_point();
      empty |= search->limit() == -kUnbounded;
    }
  }
  if (empty) Fail(Fault::kInvalidArgument, "the box is wholly outside the model's domain");
  Fail(Fault::kLimitExceeded,
       "no point of the box was found in the model's domain; the box may only graze it, or "
       "max_boxes may be too low");
}

}  // namespace

void RequireAffordable(std::string_view what, double least_work) {
  if (least_work <= kMostWorkForWholeBox) return;
  Fail(Fault::kLimitExceeded, "the ", what, " is too large to bound: the undivided box would take ",
       Rounded(least_work / kDefaultWork), " times the default work, and the limit is ",
       kMostWorkForWholeBox / kDefaultWork);
}

int ThreadsForRound(double box_work, const Settings& settings) {
  return ThreadsFor(SearchBudget::kRoundBoxes, SearchBudget::kRoundBoxes * box_work,
                    settings.threads);
}

double WorkForLeaves(double total_box_work) {
  return std::clamp(kBoxesForLeaf * total_box_work, kDefaultWork, kMostWorkForLeaves);
}

SearchBudget BudgetFor(BoundsSettings settings, double default_work, double box_work) {
  if (settings.max_boxes) return {*settings.max_boxes - 1, kUnbounded};
  return {static_cast<int64_t>(default_work / box_work), default_work};
}

void AdmitLeaves(std::vector<Extremes<BoxSearch>>& quantities, std::span<const LeafBox> leaves,
                 int threads, FunctionRef<std::vector<BoxBound>(const LeafBox&)> bound_leaf) {
  std::vector<std::vector<BoxBound>> bounds(threads);
  ParallelInOrder(
      std::ssize(leaves), threads,
      [&](int64_t index, int worker) { bounds[worker] = bound_leaf(leaves[index]); },
      [&](int worker) {
        for (size_t index = 0; 2 * index < bounds[worker].size(); ++index) {
          quantities[index].least.Admit(std::move(bounds[worker][2 * index]));
          quantities[index].greatest.Admit(std::move(bounds[worker][2 * index + 1]));
        }
      });
}

std::vector<ExtremesFound> Conclude(std::span<const Extremes<BoxSearch>> quantities) {
  const std::vector<double> any = PointInDomain(quantities);
  const auto point = [&](const BoxSearch& search) {
    return search.best_point().empty() ? any : search.best_point();
  };
  std::vector<ExtremesFound> found;
  for (const Extremes<BoxSearch>& extremes : quantities) {
    found.push_back({extremes.Proved(), point(extremes.least), point(extremes.greatest)});
  }
  return found;
}

}  // namespace uat
