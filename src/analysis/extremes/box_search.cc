#include "analysis/extremes/box_search.h"

#include <algorithm>

#include "platform/parallel.h"

namespace uat {
namespace {

// A box is not halved again once its gap is within this many allowances for rounding. The limit
// holds one, and a point that is tried stays inside a border by another. The other two are spare,
// as the allowance is only an estimate.
constexpr double kRoundingsInGap = 4;

bool HasLowerLimit(const BoxBound& left, const BoxBound& right) { return left.limit < right.limit; }

}  // namespace

double BoxSearch::limit() const {
  return std::max({best_.value, settled_, heap_.empty() ? -kUnbounded : heap_.front().limit});
}

void BoxSearch::Admit(BoxBound bound) {
  best_.KeepHigher(bound.attained);
  if (bound.limit <= best_.value) return;
  if (!bound.split) {
    settled_ = std::max(settled_, bound.limit);
    return;
  }
  heap_.push_back(std::move(bound));
  std::ranges::push_heap(heap_, HasLowerLimit);
}

bool BoxSearch::WantsDividing(double limit, double enough) const {
  return best_.point.empty() || limit > std::max({enough, settled_, best_.value});
}

// Without this, a piece that is level along a border would be divided until the budget is spent.
bool BoxSearch::OnlyRoundingLeft(const BoxBound& bound) const {
  return bound.limit - kRoundingsInGap * bound.rounding <= best_.value;
}

void BoxSearch::Round(double enough, SearchBudget& budget, int threads) {
  std::vector<BoxBound> halves;
  while (std::ssize(halves) + 2 <= budget.BoxesForRound() && !heap_.empty() &&
         WantsDividing(heap_.front().limit, enough)) {
    std::ranges::pop_heap(heap_, HasLowerLimit);
    BoxBound upper = std::move(heap_.back());
    heap_.pop_back();
    if (!upper.split || OnlyRoundingLeft(upper)) {
      settled_ = std::max(settled_, upper.limit);
      continue;
    }
    const int64_t input = *upper.split;
    BoxBound lower = upper;
    lower.box[input].high = upper.box[input].low = upper.middle;
    halves.push_back(std::move(lower));
    halves.push_back(std::move(upper));
  }

  std::vector<std::optional<BoxBound>> bounds(halves.size());
  std::vector<double> works(halves.size());
  ParallelFor(std::ssize(halves), threads, [&](int64_t index, int) {
    std::optional<BoxBound>& bound = bounds[index];
    bound = bounder_(halves[index], works[index]);
    if (bound) bound->limit = std::min(bound->limit, halves[index].limit);
  });
  for (std::optional<BoxBound>& bound : bounds) {
    if (bound) Admit(std::move(*bound));
  }
  for (const double work : works) budget.SpendBox(work);
}

}  // namespace uat
