#include "analysis/extremes/branch_and_bound.h"

#include <algorithm>

#include "platform/parallel.h"

namespace uat {
namespace {

// The part of a side where a plane with this slope is within `drop` of its top.
Interval NearTop(Interval side, double slope, double drop) {
  const double reach = drop / std::abs(slope);
  if (!(reach < side.Width())) return side;
  const double end = slope > 0 ? side.high : side.low;
  return side.Within(
      Interval{end, end}.Widened(reach + 4 * kRounding * (reach + std::abs(end)) + kUnderflow));
}

}  // namespace

BranchAndBound::BranchAndBound(const Network& network, const Sides& box, SignedOutput output,
                               const UpperBound& bound)
    : output_(output), best_(network, box, output) {
  Subbox whole{kUnbounded, box};
  Admit({&whole, 1}, {&bound, 1});
}

double BranchAndBound::limit() const {
  return std::max({best_.value(), settled_, heap_.empty() ? -kUnbounded : heap_.front().limit});
}

void BranchAndBound::Round(double enough, SearchBudget& budget, Enclosures enclosures) {
  std::vector<Subbox> halves;
  while (std::ssize(halves) + 2 <= budget.BoxesForRound() && !heap_.empty() &&
         heap_.front().limit > std::max(enough, settled_)) {
    std::pop_heap(heap_.begin(), heap_.end());
    Subbox upper = std::move(heap_.back());
    heap_.pop_back();
    Subbox lower = upper;
    lower.box[upper.split].high = upper.box[upper.split].low = upper.box[upper.split].Middle();
    halves.push_back(std::move(lower));
    halves.push_back(std::move(upper));
  }
  if (halves.empty()) return;

  std::vector<UpperBound> bounds(halves.size());
  std::vector<double> works(halves.size());
  ParallelFor(std::ssize(halves), static_cast<int>(enclosures.size()),
              [&](int64_t half, int worker) {
                enclosures[worker]->Enclose(halves[half].box);
                bounds[half] = enclosures[worker]->Bound(output_);
                works[half] = enclosures[worker]->LastWork();
              });
  Admit(halves, bounds);
  for (const double work : works) budget.SpendBox(work);
}

// Tries each box's middle and the corner where its plane is highest, and then queues it.
void BranchAndBound::Admit(std::span<Subbox> subboxes, std::span<const UpperBound> bounds) {
  std::vector<double> points;
  for (size_t index = 0; index < subboxes.size(); ++index) {
    const Sides& box = subboxes[index].box;
    for (const Interval& side : box) points.push_back(side.Middle());
    for (size_t input = 0; input < box.size(); ++input) {
      points.push_back(bounds[index].slopes[input] > 0 ? box[input].high : box[input].low);
    }
  }
  best_.Try({points.data(), 2 * std::ssize(subboxes), std::ssize(subboxes.front().box)});
  for (size_t index = 0; index < subboxes.size(); ++index) {
    Queue(std::move(subboxes[index]), bounds[index]);
  }
}

// Trims the box to where its plane passes the best value, and picks the side most to blame.
void BranchAndBound::Queue(Subbox subbox, const UpperBound& bound) {
  subbox.limit = std::min(subbox.limit, bound.limit);
  if (subbox.limit <= best_.value()) return;
  double most_blame = 0;
  for (int64_t input = 0; input < std::ssize(subbox.box); ++input) {
    Interval& side = subbox.box[input];
    const double width = side.Width();
    side = NearTop(side, bound.slopes[input], bound.plane_top - best_.value());
    const double blame = bound.blame[input] * (side.Width() / width);
    if (blame > most_blame && side.low < side.Middle() && side.Middle() < side.high) {
      most_blame = blame;
      subbox.split = input;
    }
  }
  if (most_blame == 0) {
    settled_ = std::max(settled_, subbox.limit);
    return;
  }
  heap_.push_back(std::move(subbox));
  std::push_heap(heap_.begin(), heap_.end());
}

}  // namespace uat
