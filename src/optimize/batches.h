// The mini-batches of a problem's rows.
//
// Each rank cuts its own rows of each term into the same number of batches, so that every batch
// draws on all ranks and terms in proportion, however the rows are sorted.
#pragma once

#include <vector>

#include "base/random.h"
#include "optimize/objective.h"
#include "optimize/optimizer.h"

namespace uat {

class Batches {
 public:
  Batches(const Problem& problem, const Method& method);

  int64_t in_epoch() const { return CeilDivide(total_, batch_size_); }
  // For each term, the most rows that one batch can have.
  std::vector<int64_t> MostRows() const;

  // After an epoch's last batch, the next epoch begins.
  const Batch& Next();
  // The part of all rows that the last batch held.
  double LastShare() const;

 private:
  void Shuffle();
  int64_t Boundary(int64_t size, int64_t batch) const;

  int64_t total_;
  int64_t batch_size_;
  int64_t stagger_;  // so that the ranks do not all round the same way, and leave a batch empty
  bool shuffle_;
  Random random_;
  std::vector<int64_t> sizes_;
  std::vector<Permutation> orders_;
  int64_t next_ = 0;
  Batch batch_;
};

}  // namespace uat
