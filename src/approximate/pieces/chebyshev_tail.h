// The terms of highest degree in a piece's Chebyshev series, which tell where to halve its cell.
//
// Halving the cell along an input shrinks a term by about 2 to its degree in that input. So the
// input to halve is the one that has most of the degree of the largest terms. A sine's coefficients
// are products of Bessel functions (the Jacobi-Anger expansion), so those of a piece are one fixed
// matrix times its weights. Derivatives along one input would miss the mixed terms, which are most
// of them in more than two inputs.
#pragma once

#include <vector>

#include "fit/sine_basis.h"

namespace uat {

class ChebyshevTail {
 public:
  // `inputs` are those that the basis reads, among all of its inputs, and `resolution` is its own.
  ChebyshevTail(const SineBasis& basis, std::span<const int64_t> inputs, double resolution);

  // For each of all the inputs: the sum, over the terms of the two highest total degrees, of the
  // squared coefficient times the term's degree in that input. There is a weight for each unit.
  std::vector<double> Roughness(std::span<const double> weights) const;

 private:
  struct Term {
    std::vector<int64_t> degrees;  // in each input
    std::vector<double> of_units;  // its coefficient in each
  };
  std::vector<Term> terms_;
};

}  // namespace uat
