// The race that picks a network's logarithms, activation and depth under form="any".
//
// No one kind of network suits all functions: the best is often ten times as accurate as another of
// the same size, and logarithms can gain a thousand times or lose ten. So several kinds are trained
// at the small sizes that growth passes through anyway, where a run takes a fraction of a second.
// One size compares logarithms, and the next compares layers. After each size only the best third
// goes on, as in successive halving (Karnin, Koren and Somekh, 2013). One unlucky start can drop
// the kind that would have won.
#pragma once

#include <span>
#include <vector>

#include "approximate/logarithms/logarithms.h"

namespace uat {

// A kind of network. Its hidden layers all have the same width.
struct Contender {
  Activation activation;
  int64_t depth;  // hidden layers
  LogarithmChoice logarithms;
};

class Race {
 public:
  // Unless the search may take any form, there is only ever the usual kind.
  explicit Race(const Search& search);

  // Those to train at this size, from the most promising down.
  const std::vector<Contender>& contenders() const { return contenders_; }

  // Before a size: lets in the next group, if networks of this width can tell its members apart or
  // there will be none wider. Then keeps the leader, and at most `rivals` others.
  void Enter(const Search& search, int64_t width, bool is_widest, double rivals);
  // After it: keeps the best, given the error of each. Returns the index that the winner had.
  int64_t KeepBest(std::span<const double> errors);

 private:
  enum class Group { kLogarithms, kLayers, kNone };

  std::vector<Contender> contenders_;
  Group next_;
};

// The indices of those that go on, from the least error up.
std::vector<int64_t> RaceSurvivors(std::span<const double> errors);

}  // namespace uat
