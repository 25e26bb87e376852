// A few linear combinations of many outputs, from which all of them can be recovered.
//
// Outputs that sample one curve or field move together, so a model need only follow their leading
// principal components (proper orthogonal decomposition; Sirovich, 1987). Each output is first
// divided by its goal, so that the goal counts alike in all. What the other components held is lost
// for good, and is known only at the samples, so it may take only a small share of the goal. Find
// the combinations again when many more samples have arrived.
//
// In a plain network, the matrix that restores the outputs is folded into the last layer, so the
// model has no further part.
#pragma once

#include <optional>
#include <vector>

#include "approximate/search.h"

namespace uat {

// For a row y of outputs, y·reducing() holds the combinations, and y·reducing()·restoring() is
// nearly y. The first combination has a root mean square of 1, and the others less. Errors of the
// same size in any of them do about the same harm.
struct Combinations {
  int64_t outputs;
  int64_t count;
  std::vector<double> to_combinations;
  std::vector<double> to_outputs;

  Matrix<const double> reducing() const { return {to_combinations.data(), outputs, count}; }
  Matrix<const double> restoring() const { return {to_outputs.data(), count, outputs}; }
};

// The fewest that restore each of the `values` to within its entry of `allowed`, or nothing if they
// would save too little. Both are [samples, outputs].
std::optional<Combinations> PrincipalCombinations(Matrix<const double> values,
                                                  Matrix<const double> allowed);

// Those of the search's samples in these coordinates, within a small share of the goal.
std::optional<Combinations> FindCombinations(const Search& search, const Coordinates& coordinates);

// The first `count` of them.
Combinations Leading(const Combinations& all, int64_t count);

// The stack whose outputs are those of `stack` times `matrix`. Its last layer must be linear, with
// a bias.
Stack WithOutputsTimes(const Stack& stack, Matrix<const double> matrix);

// A table with combinations in place of its outputs, which `outputs` scales first. It borrows the
// inputs and weights. A row's emphasis is the same for all its combinations.
class CombinedTable {
 public:
  CombinedTable(const Observations& all, const Scaling& outputs, const Combinations& combinations);
  CombinedTable(const CombinedTable&) = delete;
  CombinedTable& operator=(const CombinedTable&) = delete;

  const Observations& table() const { return table_; }

 private:
  std::vector<double> targets_;
  std::vector<double> jacobians_;
  std::vector<double> emphasis_;
  Observations table_;
};

}  // namespace uat
