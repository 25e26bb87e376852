// Made-up rows near a table's, whose targets are the mean of some networks' predictions.
//
// A point is one of the rows, moved part of the way to another, with a few of its inputs taken from
// a third. So the points lie about where new rows will (Bucilă, Caruana and Niculescu-Mizil, 2006).
#pragma once

#include <vector>

#include "fit/training/trainer.h"

namespace uat {

class TeacherPoints final : public Examples {
 public:
  // Points to train on begin with the rows themselves. Those to test on are all new, and are only
  // moved, which keeps them more like the rows.
  enum Use { kTraining, kTesting };

  // About `count` points over the whole team, each rank's from its own rows. The members share
  // their samples.
  TeacherPoints(const Trainer& trainer, const std::vector<Trial>& members, int64_t count, Use use,
                uint64_t seed);

  int64_t size() const override { return size_; }
  int64_t total_rows() const override { return total_rows_; }
  void GatherInputs(std::span<const int64_t> positions, Matrix<float> inputs) const override;
  void GatherInputs(std::span<const int64_t> positions, Matrix<double> inputs) const override;
  void GatherTargets(std::span<const int64_t> positions, int64_t channel, Matrix<double> targets,
                     Matrix<double> weights) const override;

  Term Residuals(const std::vector<Loss>& losses) const { return {*this, {{kValues, 1, losses}}}; }

 private:
  void Place(const Samples& samples, Use use, Random& random);
  void Label(const Trainer& trainer, const std::vector<Trial>& members);

  int64_t size_;
  int64_t total_rows_;
  std::vector<float> inputs_;
  std::vector<double> targets_;
  std::vector<double> weights_;  // those of the rows that the points come from
};

}  // namespace uat
