// A fixed first layer that turns each input into a row of soft steps, placed at its quantiles.
//
// Each unit is the tanh of one input, and rises across one bin of that input's values. This is the
// piecewise-linear encoding of Gorishniy, Rubachev and Babenko (2022) with rounded corners, and it
// is an ordinary dense layer. It gives a network what boosted trees have: fine resolution where the
// rows are dense, however skewed the input, and a bounded response to a wild value. The price is a
// rougher function, so it loses on smooth laws.
#pragma once

#include <vector>

#include "base/random.h"
#include "fit/samples.h"
#include "network/architecture.h"

namespace uat {

class QuantileSteps {
 public:
  // Every rank of a team gets the same.
  explicit QuantileSteps(const Samples& samples);

  // The layer's width if no input has more than `most_steps`. An input of few levels has one step
  // between each two.
  int64_t Units(int64_t most_steps) const;

  // Writes the first layer, whose width is one that Units gave. The bins' edges are shifted at
  // random, so that the mean of several networks is finer than any of them.
  void Write(const Architecture& layers, Random& random, std::span<double> parameters) const;

 private:
  // A sample of each input's distinct values, rising, and the share of the rows that lie below
  // each.
  struct Levels {
    std::vector<double> values;
    std::vector<double> shares;

    int64_t Steps(int64_t most) const { return std::min<int64_t>(most, std::ssize(values) - 1); }
    std::vector<double> Edges(int64_t steps, double shift) const;
  };

  std::vector<Levels> inputs_;
};

}  // namespace uat
