// A piece or a border while the search holds it: a last layer, on hidden layers that others may
// share.
#pragma once

#include <map>
#include <memory>
#include <span>

#include "model/model.h"
#include "model/piece_tree.h"

namespace uat {

struct LocalNetwork {
  std::shared_ptr<const Stack> basis;
  Scaling inputs;
  std::vector<double> weights;  // [units + 1, outputs]; the last row is the bias

  // The first output, for a basis that is one layer of sines.
  double SumOfSines(std::span<const double> x) const;
  // The piece alone, for one thread.
  Model AsModel(const Scaling& outputs) const;
};

// Counts the parameters of a changing set of networks, with each shared one and each basis once.
class ParameterTally {
 public:
  int64_t total() const { return total_; }
  void Add(const LocalNetwork& network) { Change(network, 1); }
  void Remove(const LocalNetwork& network) { Change(network, -1); }

 private:
  void Change(const LocalNetwork& network, int64_t change);

  std::map<const void*, int64_t> uses_;
  int64_t total_ = 0;
};

}  // namespace uat
