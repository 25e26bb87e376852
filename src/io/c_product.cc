#include "io/c_product.h"

#include <algorithm>
#include <numeric>

namespace uat {
namespace {

// These were chosen with tests/bench/exported_c.py.
//
// The widest vectors that compilers use. Padding is to half of one: GCC finishes a loop with one
// vector of half the width, and processors with narrower vectors have less padding to compute.
constexpr int64_t kVectorBytes = 64;
// The products in one statement. More would run out of registers for the inputs, and fewer would
// load and store the sums more often.
constexpr int64_t kTermsInStatement = 8;
// They are added in two chains, which halves the wait for the sum.
constexpr int64_t kTermsInChain = 4;
// A dot product ends in a fold that costs as much as several vectors of products, so it pays only
// for so few outputs, with so many inputs for each.
constexpr int64_t kMostDotProducts = 8;
constexpr int64_t kInputsForDotProduct = 4;
// Loops of more vectors than this gain nothing from being written out.
constexpr int64_t kMostUnrolled = 4;

int64_t Lanes(const CText& text) {
  if (text.float_only()) return 1;
  return kVectorBytes / static_cast<int64_t>(text.in_float() ? sizeof(float) : sizeof(double));
}

std::string AtJ(std::string_view array, int64_t offset) {
  return offset == 0 ? Join(array, "[j]") : Join(array, "[", offset, " + j]");
}

// target[j] = start + the sum over i < count of u[i] * w[i][j], for j < length.
struct LaneSums {
  std::string_view target;
  int64_t length;
  std::string start;  // may be empty
  int64_t count;
  std::string_view u;
  bool u_has_lanes;  // whether it is u[i][j]
};

// The lines that end a statement with start + the first `count` terms.
std::string SumOf(const LaneSums& sums, const std::string& start, std::string_view u,
                  std::string_view w, int64_t count, std::string_view indent) {
  std::string sum = start;
  for (int64_t i = 0; i < count; ++i) {
    if (i == kTermsInChain) {
      sum += Join(" +\n", indent, "(");
    } else if (!sum.empty()) {
      sum += " + ";
    }
    sum += Join(sums.u_has_lanes ? AtJ(u, i * sums.length) : Join(u, "[", i, "]"), " * ",
                AtJ(w, i * sums.length));
  }
  return Join(indent, sum, count > kTermsInChain ? ");\n" : ";\n");
}

// The first statement takes the terms that are left over, and a loop takes the others.
void AddLaneSums(CText& text, const LaneSums& sums, const std::string& indent) {
  const int64_t first = (sums.count - 1) % kTermsInStatement + 1;
  const std::string loop = Join(VectorLoop(text, sums.length), sums.target, "[j] =\n");
  text.Add(indent, loop, SumOf(sums, sums.start, sums.u, "w", first, indent + "    "));
  if (first == sums.count) return;
  const std::string inner = indent + "  ";
  text.Add(indent, "for (int i = ", first, "; i < ", sums.count, "; i += ", kTermsInStatement,
           ") {\n", inner, "const $T *u = ", sums.u, " + i",
           sums.u_has_lanes ? Join(" * ", sums.length) : "", ", *v = w + i * ", sums.length, ";\n");
  text.Add(inner, loop,
           SumOf(sums, AtJ(sums.target, 0), "u", "v", kTermsInStatement, inner + "    "), indent,
           "}\n");
}

void AddCombination(CText& text, const CMatrix& matrix, CProduct product) {
  const int64_t length = PaddedLength(text, matrix.outputs);
  const std::string inner = Join(product.indent, "  ");
  text.Add(product.indent, "{\n", inner, "const $T* const w = ", matrix.table, ";\n");
  AddLaneSums(text,
              {product.out, length, product.with_bias ? AtJ("w", matrix.inputs * length) : "",
               matrix.inputs, product.in, false},
              inner);
  text.Add(product.indent, "}\n");
}

void AddDotProducts(CText& text, const CMatrix& matrix, CProduct product) {
  const int64_t length = PaddedLength(text, matrix.inputs);
  int64_t lanes = std::gcd(length, Lanes(text));
  const std::string inner = Join(product.indent, "  ");
  text.Add(product.indent, "for (int m = 0; m < ", matrix.outputs, "; ++m) {\n", inner,
           "const $T* const w = ", matrix.table, " + m * ", length, ";\n", inner,
           "UAT_ALIGNED $T part[", lanes, "];\n");
  AddLaneSums(text, {"part", lanes, "", length / lanes, product.in, true}, inner);
  while (lanes > 2) {
    lanes /= 2;
    text.Add(inner, VectorLoop(text, lanes), "part[j] += ", AtJ("part", lanes), ";\n");
  }
  text.Add(
      inner, product.out, "[m] = part[0]", lanes == 2 ? " + part[1]" : "",
      product.with_bias ? Join(" + ", matrix.table, "[", matrix.outputs * length, " + m]") : "",
      ";\n", product.indent, "}\n");
  AddZeroPadding(text, product.out, matrix.outputs, product.indent);
}

}  // namespace

CMatrix FasterLayout(std::string table, int64_t inputs, int64_t outputs) {
  const bool dot_products =
      outputs == 1 ? inputs > 1
                   : outputs <= kMostDotProducts && inputs >= kInputsForDotProduct * outputs;
  return {std::move(table), inputs, outputs, dot_products};
}

int64_t PaddedLength(const CText& text, int64_t count) {
  if (text.float_only() || count <= 2) return count;
  return count <= 4 ? 4 : RoundUp(count, Lanes(text) / 2);
}

std::string VectorLoop(const CText& text, int64_t count) {
  const int64_t vectors = std::clamp<int64_t>(count / Lanes(text), 1, kMostUnrolled);
  return Join(count > 2 ? Join("UAT_LOOP(", text.float_only() ? 1 : vectors, ") ") : "",
              "for (int j = 0; j < ", count, "; ++j) ");
}

std::vector<std::vector<double>> TableRows(const CText& text, const CMatrix& matrix,
                                           Matrix<const double> weights,
                                           std::span<const double> bias, CPadding padding) {
  std::vector<std::vector<double>> rows;
  if (matrix.line_for_each_output) {
    for (int64_t output = 0; output < matrix.outputs; ++output) {
      std::vector<double>& row = rows.emplace_back(PaddedLength(text, matrix.inputs));
      for (int64_t input = 0; input < matrix.inputs; ++input) row[input] = weights[input][output];
    }
    if (!bias.empty()) rows.emplace_back(bias.begin(), bias.end());
    return rows;
  }
  const auto add_line = [&](std::span<const double> line) {
    rows.emplace_back(line.begin(), line.end())
        .resize(PaddedLength(text, matrix.outputs), padding == CPadding::kZero ? 0 : line.back());
  };
  for (int64_t input = 0; input < matrix.inputs; ++input) add_line(weights.Row(input));
  if (!bias.empty()) add_line(bias);
  return rows;
}

void AddProduct(CText& text, const CMatrix& matrix, CProduct product) {
  if (matrix.line_for_each_output) return AddDotProducts(text, matrix, product);
  AddCombination(text, matrix, product);
}

void AddZeroPadding(CText& text, std::string_view array, int64_t count, std::string_view indent) {
  const int64_t length = PaddedLength(text, count);
  if (length == count) return;
  text.Add(indent, "for (int j = ", count, "; j < ", length, "; ++j) ", array, "[j] = 0;\n");
}

}  // namespace uat
