// The parameters and the work that a refinement has used, beside its caps.
#pragma once

#include "approximate/borders/borders.h"
#include "approximate/pieces/local_network.h"

namespace uat {

class RefinementBudget {
 public:
  RefinementBudget(const Search& search, const Borders& borders)
      : search_(search), borders_(borders) {}

  // The model will keep this many combinations of the outputs, so the default cap on the parameters
  // counts only those.
  void ExpectWidth(int64_t width) { width_ = width; }

  // One more cell has this piece.
  void Add(const LocalNetwork& piece) { tally_.Add(piece); }
  // A cell's piece gives way to another. False if the cap on the parameters forbids that.
  bool Replace(const LocalNetwork& old, const LocalNetwork& next);
  void Spend(double work) { work_ += work; }

  // Whether a piece has been refused.
  bool out_of_parameters() const { return out_of_parameters_; }
  bool IsWorkSpent() const;
  // The largest share of any default budget, whatever caps the caller has set.
  double ShareSpent() const;

 private:
  double DefaultParameters() const;

  const Search& search_;
  const Borders& borders_;
  ParameterTally tally_;
  int64_t width_ = search_.samples.outputs();
  bool out_of_parameters_ = false;
  double work_ = 0;
};

}  // namespace uat
