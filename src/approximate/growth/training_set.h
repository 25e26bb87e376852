// The samples that a network is trained on, and their weights.
//
// Least squares lowers the mean error, but the goal is on the largest. Two old remedies steer it
// there. As in the exchange method of Remez, most samples are held out, and join the training set
// when they are among the worst. And near the goal, Lawson's (1961) weights move effort to the
// largest errors. A step costs time in step with the training set, which this keeps to a third of
// the samples.
#pragma once

#include <vector>

#include "approximate/misfit.h"
#include "base/random.h"

namespace uat {

class TrainingSet {
 public:
  // Adds samples at random until the set has about `wanted` of the `samples`, and resets the
  // weights.
  void Draw(int64_t samples, double wanted, Random& random);

  // The weight of each of the `samples`, which is 0 for one that is held out.
  std::vector<double> Weights(int64_t samples);

  // After training: adds up to `most` of the worst samples, if they are about as bad as any in the
  // set.
  void AddWorst(const Misfit& misfit, int64_t most);
  void Reweigh(const Misfit& misfit);

 private:
  std::vector<double> members_;  // 1 for each sample in the set, and else 0
  std::vector<double> lawson_;
};

}  // namespace uat
