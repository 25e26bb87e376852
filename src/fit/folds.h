// Choosing rows by a hash of their values, so that the choice does not depend on their order or on
// which rank holds them.
#pragma once

#include <vector>

#include "fit/samples.h"

namespace uat {

// A hash of a row's values.
uint64_t RowKey(const Observations& data, int64_t row, uint64_t seed);

// A hash that the rows of a group share; see Groups.
uint64_t GroupKey(const Observations& data, int64_t row, uint64_t seed);

// A hash with only as many bits as a double holds exactly, so that a team can exchange it.
inline uint64_t Shortened(uint64_t key) { return key >> 12U; }

// About `rows` of the samples, or all of them if there are no more.
Samples Thinned(const Samples& samples, int64_t rows, uint64_t seed);

struct Fold {
  Samples training;
  Samples held_out;
};

// Rows that are held out together, or a model could pass by remembering what they share. They are
// the caller's groups, or else rows with equal inputs. If all inputs are categories, there is
// nothing between them to predict, so only exact copies of a row stay together.
class Groups {
 public:
  // Keys are hashed into a few thousand buckets, so that a team can agree on them with one sum. If
  // `exact`, which only a process that is alone can ask for, distinct keys stay apart.
  Groups(const Samples& samples, uint64_t seed, bool exact = false);

  // The number of groups. Unless exact, it is right while that is below a few dozen.
  int64_t count() const { return std::ssize(buckets_); }

  // Which of `parts` parts holds this row of the caller's.
  int64_t PartOf(int64_t row, int64_t parts) const;
  // Holds out one of them.
  Fold HoldOut(int64_t part, int64_t parts) const;

 private:
  uint64_t Bucket(int64_t row) const;

  const Samples& samples_;
  uint64_t seed_;
  bool exact_;
  std::vector<uint64_t> buckets_;  // those in use, in rising order
};

// The number of distinct rows of inputs. It is right below a few dozen, and is never more than a
// few thousand.
int64_t DistinctInputs(const Samples& samples);

// The folds on which a fit makes its choices. There are none if the groups are too few.
std::vector<Fold> FoldsToChooseOn(const Samples& samples, uint64_t seed);

}  // namespace uat
