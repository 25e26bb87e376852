// Closing in on the maximum of one quantity over the boxes of some leaves, by branch and bound.
//
// The boxes of all leaves wait in one queue, highest limit first, so a piece that cannot hold the
// maximum is bounded once and never divided.
#pragma once

#include <functional>
#include <vector>

#include "analysis/extremes/bordered_box.h"
#include "analysis/extremes/search_budget.h"

namespace uat {

class BoxSearch {
 public:
  // Bounds a box anew, unless none of its points is in the domain, and says what work that took.
  using Bounder = std::function<std::optional<BoxBound>(const BoxBound& box, double& work)>;

  explicit BoxSearch(Bounder bounder) : bounder_(std::move(bounder)) {}

  // The quantity is nowhere higher. This is -∞ if no point of the boxes is in the domain.
  double limit() const;
  double best_value() const { return best_.value; }
  // Empty until a point in the domain is found.
  const std::vector<double>& best_point() const { return best_.point; }

  // Takes a box into the search.
  void Admit(BoxBound bound);

  // Halves the highest boxes whose limits are above `enough`, or any while it has no point.
  void Round(double enough, SearchBudget& budget, int threads);

 private:
  bool WantsDividing(double limit, double enough) const;
  bool OnlyRoundingLeft(const BoxBound& bound) const;

  Bounder bounder_;
  AttainedValue best_;
  // Every point in the domain is in a box of the heap, or its value is at most the best value or
  // `settled_`, the highest limit of the boxes that halving would not help.
  std::vector<BoxBound> heap_;
  double settled_ = -kUnbounded;
};

// The search for one of the quantities that an enclosure of the subject can bound. The subject must
// outlast it.
template <class BoxEnclosure, class Subject, class Quantity>
BoxSearch SearchBy(const Subject& subject, Quantity quantity) {
  return BoxSearch([&subject, quantity](const BoxBound& box, double& work) {
    BoxEnclosure enclosure(subject, *box.leaf, box.box, box.borders);
    std::optional<BoxBound> bound;
    if (!enclosure.empty()) bound = enclosure.Bound(quantity);
    work = enclosure.work();
    return bound;
  });
}

}  // namespace uat
