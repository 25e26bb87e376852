#include "fit/code_posteriors.h"

#include "base/vectors.h"
#include "kernels/lapack.h"

namespace uat {
namespace {

constexpr int64_t kRightSide = kLearntCodeWidth * kLearntCodeWidth;
constexpr int64_t kEquationsSize = kRightSide + kLearntCodeWidth;

// `equations` are those of one level's parts, of which `left_out` is skipped.
Code PosteriorMean(Matrix<const double> equations, int64_t left_out) {
  std::array<double, kEquationsSize> sum{};
  for (int64_t part = 0; part < equations.rows; ++part) {
    if (part != left_out) AddScaled(sum, 1, equations.Row(part));
  }
  const Matrix matrix(sum.data(), kLearntCodeWidth, kLearntCodeWidth);
  for (int64_t index = 0; index < kLearntCodeWidth; ++index) matrix[index][index] += 1;
  Code code{};
  if (!AllFinite(sum) || !Factorize(matrix)) return code;
  std::copy_n(&sum[kRightSide], kLearntCodeWidth, code.begin());
  Solve(matrix, code);
  return code;
}

}  // namespace

CodePosteriors::CodePosteriors(int64_t levels, int64_t parts)
    : levels_(levels), parts_(parts), sums_(levels * parts * kEquationsSize) {}

void CodePosteriors::Observe(int64_t level, int64_t part, const Code& slopes, double value,
                             double precision) {
  double* sums = &sums_[(level * parts_ + part) * kEquationsSize];
  for (int64_t row = 0; row < kLearntCodeWidth; ++row) {
    for (int64_t column = row; column < kLearntCodeWidth; ++column) {
      sums[row * kLearntCodeWidth + column] += precision * slopes[row] * slopes[column];
    }
    sums[kRightSide + row] += precision * slopes[row] * value;
  }
}

std::vector<Code> CodePosteriors::Means(const Team& team) && {
  team.Sum(sums_);
  const Matrix<const double> all(sums_.data(), levels_ * parts_, kEquationsSize);
  std::vector<Code> means;
  for (int64_t level = 0; level < levels_; ++level) {
    for (int64_t left_out = 0; left_out <= parts_; ++left_out) {
      means.push_back(PosteriorMean(all.Rows(level * parts_, parts_), left_out));
    }
  }
  return means;
}

}  // namespace uat
