// Finding the input columns that help on held-out rows.
//
// The method is permutation importance (Breiman, 2001): shuffle one column of the held-out rows,
// and see whether the loss rises. It costs one evaluation a column and no training. It can miss an
// input with a weak effect, so the default fit keeps the smaller set only if that then does no
// worse.
#pragma once

#include <span>
#include <vector>

#include "fit/training/trainer.h"

namespace uat {

// What shuffling one column did to the rows' losses.
struct Rise {
  double sum;
  double sum_of_squares;
  double loss_before;
};

// Whether the rise is more than chance.
bool IsClear(const Rise& rise);

// The columns with a clear rise, and those along which the caller has supplied a slope that is not
// zero. The features of one input are shuffled and kept together. The trials share their columns.
std::vector<int64_t> UsefulColumns(const Trainer& trainer, std::span<const Trial> trials);

}  // namespace uat
