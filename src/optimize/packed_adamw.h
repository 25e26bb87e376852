// AdamW for small problems, with everything in float and in the kernels' layout.
//
// The general stepper scales each batch's rows anew, and takes the parameters to double and back.
// On a few thousand parameters that costs half as much as the gradient does. This one scales the
// rows once, updates the packed weights in place, and takes no gradient for a fixed first layer. It
// pays with a copy of the rows and uses one thread, so it takes only small tables and small steps.
#pragma once

#include <optional>
#include <vector>

#include "base/random.h"
#include "network/backward.h"
#include "optimize/optimizer.h"

namespace uat {

class PackedAdamW {
 public:
  // The answer depends on the shapes and the team, and never on the threads.
  static bool Suits(const Problem& problem, const Method& method);

  PackedAdamW(const Problem& problem, const Method& method, std::span<const double> start);
  PackedAdamW(const PackedAdamW&) = delete;
  PackedAdamW& operator=(const PackedAdamW&) = delete;

  // Returns the batch's loss before the step.
  double Step(double rate);
  std::span<const double> Parameters();

 private:
  Matrix<const float> Features(std::span<const int64_t> positions);
  double AddGradient(std::span<const int64_t> positions);
  void Update(double rate, int64_t rows);

  const Problem& problem_;
  const MiniBatches& method_;
  int64_t rows_;
  int64_t batches_in_epoch_;
  int64_t steps_ = 0;
  Random random_;
  std::vector<int64_t> order_;

  std::vector<double> parameters_;
  Architecture layers_;  // those that are trained, whose parameters come last
  Packed<float> packed_;
  Tape<float> tape_;
  GradientSum<float> gradient_;
  GradientSum<float> first_moments_;
  GradientSum<float> second_moments_;

  // If there are limits on signs: the least and the most that each weight may be.
  std::optional<Packed<float>> least_;
  std::optional<Packed<float>> most_;

  std::optional<Packed<float>> first_layer_;  // if it is fixed
  std::vector<float> batch_inputs_;

  std::vector<float> inputs_;
  std::vector<double> targets_;
  std::vector<double> weights_;
};

}  // namespace uat
