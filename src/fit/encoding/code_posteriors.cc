#include "fit/encoding/code_posteriors.h"

#include "base/vectors.h"
#include "kernels/lapack.h"

namespace uat {
namespace {

constexpr int64_t kRightSide = kLearntCodeWidth * kLearntCodeWidth;
constexpr int64_t kEquationsSize = kRightSide + kLearntCodeWidth;

class Posterior {
 public:
  // `equations` are those of one level's parts, of which `left_out` is skipped.
  Posterior(Matrix<const double> equations, int64_t left_out) {
    for (int64_t part = 0; part < equations.rows; ++part) {
      if (part != left_out) AddScaled(sum_, 1, equations.Row(part));
    }
    const Matrix matrix(sum_.data(), kLearntCodeWidth, kLearntCodeWidth);
    for (int64_t index = 0; index < kLearntCodeWidth; ++index) matrix[index][index] += 1;
    sound_ = AllFinite(sum_) && Factorize(matrix);
  }

  // With the precision UᵀU, a standard normal `noise` z gives the draw mean + U⁻¹·z.
  Code At(const Code& noise) const {
    Code code{};
    if (!sound_) return code;
    const Matrix factor(sum_.data(), kLearntCodeWidth, kLearntCodeWidth);
    for (int64_t column = 0; column < kLearntCodeWidth; ++column) {
      code[column] = sum_[kRightSide + column];
      for (int64_t row = 0; row <= column; ++row) code[column] += factor[row][column] * noise[row];
    }
    Solve(factor, code);
    return code;
  }
  Code Mean() const { return At({}); }

 private:
  std::array<double, kEquationsSize> sum_{};
  bool sound_;
};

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

Matrix<const double> CodePosteriors::EquationsOf(int64_t level) const {
  return {&sums_[level * parts_ * kEquationsSize], parts_, kEquationsSize};
}

std::vector<Code> CodePosteriors::CrossFittedMeans() const {
  std::vector<Code> means;
  for (int64_t level = 0; level < levels_; ++level) {
    for (int64_t left_out = 0; left_out <= parts_; ++left_out) {
      means.push_back(Posterior(EquationsOf(level), left_out).Mean());
    }
  }
  return means;
}

std::vector<Code> CodePosteriors::Draws(Random& random) const {
  std::vector<Code> draws;
  for (int64_t level = 0; level < levels_; ++level) {
    const Posterior posterior(EquationsOf(level), parts_);
    for (int64_t part = 0; part < parts_; ++part) {
      Code noise{};
      for (double& entry : noise) entry = random.Normal();
      draws.push_back(posterior.At(noise));
    }
    draws.push_back(posterior.Mean());
  }
  return draws;
}

}  // namespace uat
