// Comparing candidates on held-out rows, with as little training as tells them apart.
//
// The cheap candidates train first, on one or two folds. The costly ones then train on the same
// folds, and each gives up once it cannot catch up with the best of those (Trial::rival_loss). The
// few that are still promising go on to the other folds, with one costly one at most. This is
// successive halving (Jamieson and Talwalkar, 2016) with one cut, and a margin in place of a count.
// The risk is to drop a slow starter.
#pragma once

#include <vector>

#include "fit/folds.h"
#include "fit/training/trainer.h"

namespace uat {

// One candidate's runs, a fold each.
using Runs = std::vector<Trial>;

class Comparison {
 public:
  Comparison(Trainer& trainer, std::vector<Fold> folds)
      : trainer_(trainer), folds_(std::move(folds)) {}

  const Samples& training_rows() const { return folds_.front().training; }
  int64_t held_out_rows() const { return HeldOutRows(folds_.size()); }

  // The promising candidates, trained on every fold. The winner is first, and the others follow by
  // their scores. The candidates share their columns, and come simplest first.
  std::vector<Runs> Finalists(const std::vector<Trial>& candidates, Random& random) const;

  // The candidate's loss, as a share of the loss of a constant. Lower is better.
  double ScoreOf(std::span<const Trial> runs) const;

  // The first of the finalists, and each other that makes their mean better on the held-out rows
  // (Caruana, Niculescu-Mizil, Crew and Ksikes, 2004).
  std::vector<Runs> WorthAveraging(std::vector<Runs> finalists) const;

 private:
  int64_t HeldOutRows(size_t folds) const;
  std::vector<double> LossesOf(std::span<const Trial> runs) const;
  std::vector<double> Scores(const std::vector<Runs>& candidates, size_t folds) const;
  void TrainOnFirstFolds(std::vector<Runs>& candidates, size_t folds) const;
  void KeepBestCostly(std::vector<Runs>& candidates, size_t folds) const;
  double LossOfMean(const std::vector<Runs>& candidates) const;

  Trainer& trainer_;
  std::vector<Fold> folds_;
};

}  // namespace uat
