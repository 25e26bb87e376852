// The strategy of pieces: many small networks, each on a cell of its own.
//
// It finds the borders between any regions (borders/borders.h), refines each region's cells until
// they pass (refinement.h), and has the whole model checked. Points that the check finds wrong
// reopen their cells. In few inputs this reaches ten digits or more in a fraction of the time that
// one network takes for five. It takes more evaluations and more parameters, and leaves small steps
// at the seams.
#pragma once

#include "approximate/pieces/refinement.h"

namespace uat {

class PieceStrategy {
 public:
  // It continues from the search's start, if that has pieces and the same box.
  PieceStrategy(Search& search, double noise_ratio);

  // Works until every cell passes, and offers the model. Gives a reason if it had to stop before.
  Resumable<std::optional<StopReason>> Build();
  // After that: checks the model, and builds on for as long as that fails.
  Resumable<StopReason> Finish();

  // The pieces that the goal would take, if it gave up for that reason.
  std::optional<double> pieces_needed() const;

 private:
  void AbsorbSamples();
  std::optional<Misfit> Offer(bool regardless);

  Search& search_;
  double noise_ratio_;
  Borders borders_;
  std::optional<Refinement> refinement_;
  int64_t samples_at_offer_ = 0;
  bool combines_outputs_ = true;
};

// Gives the search the logarithms of its start, if a PieceStrategy would continue from that.
// Returns whether it would.
bool TakeLogarithmsOfStart(Search& search);

}  // namespace uat
