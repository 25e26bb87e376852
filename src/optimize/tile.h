// One thread's view of a few rows of a term: their predictions, targets and weights.
#pragma once

#include <numeric>
#include <vector>

#include "optimize/problem.h"

namespace uat {

template <class T>
class Tile {
 public:
  Tile(const Term& term, const Packed<T>& packed, int64_t rows)
      : examples_(term.examples),
        sweep_(packed, rows, term.slope_blocks() > 0 ? Derivatives::kSecond : Derivatives::kFirst),
        positions_(rows),
        targets_(rows * packed.outputs()),
        weights_(rows * packed.outputs()) {}

  // Runs the layers on `count` rows from `first` on: those of `batch`, unless that is null.
  void Load(const int64_t* batch, int64_t first, int64_t count) {
    positions_.resize(count);
    if (batch != nullptr) {
      std::copy_n(batch + first, count, positions_.begin());
    } else {
      std::iota(positions_.begin(), positions_.end(), first);
    }
    const Matrix<T> inputs = sweep_.tape().Inputs(count);
    examples_.GatherInputs(positions_, inputs);
    sweep_.tape().Forward(inputs);
  }

  // Makes the predictions, targets and weights those of this block.
  void Select(const ResidualBlock& block) {
    directions_ = block.channel == kValues
                      ? Matrix<const double>()
                      : examples_.Directions(positions_, block.channel, room_for_directions_);
    predictions_ = sweep_.Select(block.channel, directions_);
    block_weight_ = block.weight;
    examples_.GatherTargets(positions_, block.channel, {targets_.data(), rows(), outputs()},
                            {weights_.data(), rows(), outputs()});
  }

  Sweep<T>& sweep() { return sweep_; }
  int64_t rows() const { return std::ssize(positions_); }
  int64_t outputs() const { return predictions_.columns; }
  Matrix<const T> predictions() const { return predictions_; }
  Matrix<const double> directions() const { return directions_; }
  double prediction(int64_t row, int64_t output) const { return predictions_[row][output]; }
  double target(int64_t row, int64_t output) const { return targets_[row * outputs() + output]; }
  double weight(int64_t row, int64_t output) const {
    return block_weight_ * weights_[row * outputs() + output];
  }

 private:
  const Examples& examples_;
  Sweep<T> sweep_;
  std::vector<int64_t> positions_;
  std::vector<double> targets_;
  std::vector<double> weights_;
  std::vector<double> room_for_directions_;
  Matrix<const double> directions_;
  double block_weight_ = 1;
  Matrix<const T> predictions_;
};

}  // namespace uat
