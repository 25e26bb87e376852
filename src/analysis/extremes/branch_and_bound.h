// Closing in on one signed output's maximum, by halving the boxes that may hold it.
//
// This is the search for one network. Unlike box_search.h it has no borders to respect, so it can
// work in the scaled inputs, trim each box by its plane, and try a round's points as one batch.
#pragma once

#include <span>
#include <vector>

#include "analysis/enclosures/enclosure.h"
#include "analysis/extremes/best_point.h"
#include "analysis/extremes/search_budget.h"

namespace uat {

class BranchAndBound {
 public:
  // `bound` is the output's over the whole box.
  BranchAndBound(const Network& network, const Sides& box, SignedOutput output,
                 const UpperBound& bound);

  // The output is nowhere higher.
  double limit() const;
  BestPoint& best() { return best_; }
  double best_value() const { return best_.value(); }

  // Halves the highest boxes whose limits are above `enough`, with one thread for each enclosure.
  void Round(double enough, SearchBudget& budget, Enclosures enclosures);

 private:
  struct Subbox {
    double limit;
    Sides box;
    int64_t split = 0;  // the input to halve

    bool operator<(const Subbox& other) const { return limit < other.limit; }
  };

  void Admit(std::span<Subbox> subboxes, std::span<const UpperBound> bounds);
  void Queue(Subbox subbox, const UpperBound& bound);

  SignedOutput output_;
  BestPoint best_;
  // Every point of the box is in a subbox of the heap, or its output is at most the best value or
  // `settled_`, the highest limit of the boxes that halving would not help.
  std::vector<Subbox> heap_;
  double settled_ = -kUnbounded;
};

}  // namespace uat
