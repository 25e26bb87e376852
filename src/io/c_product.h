// A vector times a matrix, in C that compilers vectorise without reordering a sum.
//
// Every innermost loop has a constant count and computes independent elements, each a written-out
// sum of a few products. A matrix is laid out in one of two ways to allow that:
//
//   A line for each input    The result is a combination of the lines.
//   A line for each output   Each element is a dot product, kept as a vector of partial sums that
//                            is then folded in halves. This suits a few outputs of many inputs.
//
// Lines are padded to whole vectors, which trades some memory for loops with no remainder. Code in
// float_only is for processors that have little memory and no vectors, so it has no padding.
#pragma once

#include <string>
#include <vector>

#include "base/matrix.h"
#include "io/c_text.h"

namespace uat {

struct CMatrix {
  std::string table;  // an expression for its first line; the bias follows the last
  int64_t inputs = 0;
  int64_t outputs = 0;
  bool line_for_each_output = false;

  // The same table, for a product from the other side.
  CMatrix Transposed() const { return {table, outputs, inputs, !line_for_each_output}; }
};

// The matrix in the layout that makes its product faster.
CMatrix FasterLayout(std::string table, int64_t inputs, int64_t outputs);

// The length of a line, and of an array that holds so many values.
int64_t PaddedLength(const CText& text, int64_t count);

// The start of a statement for each j up to count, with the hint that has it vectorised.
std::string VectorLoop(const CText& text, int64_t count);

// What a line of outputs is padded with. Zero times an infinite input is NaN, so a layer's spare
// units repeat its last one; they then meet weights of zero. A gradient's are zero themselves.
enum class CPadding { kLastUnit, kZero };

// The rows of the matrix's table, for weights[inputs, outputs] and a bias that may be empty.
std::vector<std::vector<double>> TableRows(const CText& text, const CMatrix& matrix,
                                           Matrix<const double> weights,
                                           std::span<const double> bias, CPadding padding);

struct CProduct {
  std::string_view in;  // the names of two arrays of padded length, which must not overlap
  std::string_view out;
  bool with_bias = false;
  std::string_view indent;
};

// A block that sets all of `out`, padding included. With a line for each output, it reads the
// padding of `in`.
void AddProduct(CText& text, const CMatrix& matrix, CProduct product);

// Sets an array's padding to zero.
void AddZeroPadding(CText& text, std::string_view array, int64_t count, std::string_view indent);

}  // namespace uat
