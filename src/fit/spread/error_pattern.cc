#include "fit/spread/error_pattern.h"

#include <limits>

#include "base/random.h"
#include "base/vectors.h"

namespace uat {
namespace {

constexpr uint64_t kPatternParts = 3;
constexpr int kScoringRounds = 3;
constexpr int64_t kStepsInScoringRound = 16;  // past the first change of the penalty

// A hidden unit for every so many rows, up to the most.
constexpr int64_t kRowsForPatternUnit = 50;
constexpr int64_t kMostPatternUnits = 6;
constexpr int64_t kMostPatternWeights = 150;

// One error counts for at most this many times its expected size, so that an outlier moves little.
constexpr double kMostErrorOverSize = 6;
// The pattern is kept within this factor of the mean, as a logarithm.
constexpr double kMostLogSize = 5;
constexpr int kShrinkageSteps = 10;

SmallRegression ScoredMember(const RegressionRows& rows, uint64_t seed, int threads) {
  const auto [inputs, sizes, weights] = rows;
  const int64_t width = std::min({inputs.rows / kRowsForPatternUnit, kMostPatternUnits,
                                  kMostPatternWeights / (inputs.columns + sizes.columns)});
  SmallRegression member(inputs.columns, width < 2 ? 0 : width, sizes.columns, true, seed);
  std::vector<double> working(sizes.rows * sizes.columns);
  for (int round = 0; round < kScoringRounds; ++round) {
    if (round > 0) working = member.At(inputs);
    for (size_t at = 0; at < working.size(); ++at) {
      working[at] += std::min(sizes.data[at] * std::exp(-working[at]), kMostErrorOverSize) - 1;
    }
    member.Train({inputs, Matrix(working.data(), sizes.rows, sizes.columns), weights},
                 kStepsInScoringRound, threads);
  }
  return member;
}

// The factor on the logarithms with the greatest likelihood, for Laplace errors of the best scale.
double BestShrinkage(const RegressionRows& rows, Matrix<const double> pattern, int64_t target) {
  double best = 0;
  double least = std::numeric_limits<double>::infinity();
  for (int step = 0; step <= kShrinkageSteps; ++step) {
    const double shrinkage = static_cast<double>(step) / kShrinkageSteps;
    double total = 0;
    double logarithms = 0;
    double ratios = 0;
    for (int64_t row = 0; row < pattern.rows; ++row) {
      const double weight = rows.weights[row][target];
      total += weight;
      logarithms += weight * shrinkage * pattern[row][target];
      ratios += weight * rows.targets[row][target] * std::exp(-shrinkage * pattern[row][target]);
    }
    const double cost = logarithms / total + std::log(ratios / total);
    if (cost < least) best = shrinkage;
    least = std::min(least, cost);
  }
  return best;
}

}  // namespace

ErrorPattern::ErrorPattern(const RegressionRows& rows, std::span<const double> groups,
                           uint64_t seed, int threads)
    : cross_fitted_(rows.targets.rows * rows.targets.columns) {
  const int64_t targets = rows.targets.columns;
  const Matrix pattern(cross_fitted_.data(), rows.targets.rows, targets);
  for (uint64_t part = 0; part < kPatternParts; ++part) {
    const auto is_held = [&](int64_t row) {
      return Random::Mix(static_cast<uint64_t>(groups[row])) % kPatternParts == part;
    };
    std::array<std::vector<double>, 3> kept;
    for (int64_t row = 0; row < pattern.rows; ++row) {
      if (is_held(row)) continue;
      Append(kept[0], rows.inputs.Row(row));
      Append(kept[1], rows.targets.Row(row));
      Append(kept[2], rows.weights.Row(row));
    }
    const int64_t count = std::ssize(kept[1]) / targets;
    if (count == 0) continue;
    members_.push_back(ScoredMember(
        {Matrix(kept[0].data(), count, rows.inputs.columns), Matrix(kept[1].data(), count, targets),
         Matrix(kept[2].data(), count, targets)},
        seed + part, threads));
    const std::vector<double> all = members_.back().At(rows.inputs);
    for (int64_t at = 0; at < std::ssize(all); ++at) {
      if (is_held(at / targets)) {
        cross_fitted_[at] = std::clamp(all[at], -kMostLogSize, kMostLogSize);
      }
    }
  }
  for (int64_t target = 0; target < targets; ++target) {
    shrinkage_.push_back(BestShrinkage(rows, pattern, target));
  }
  for (size_t at = 0; at < cross_fitted_.size(); ++at) {
    cross_fitted_[at] *= shrinkage_[at % targets];
  }
}

std::vector<double> ErrorPattern::At(Matrix<const double> covariates) const {
  std::vector<double> mean(covariates.rows * shrinkage_.size());
  for (const SmallRegression& member : members_) {
    const std::vector<double> own = member.At(covariates);
    for (size_t at = 0; at < mean.size(); ++at) {
      mean[at] += shrinkage_[at % shrinkage_.size()] *
                  std::clamp(own[at], -kMostLogSize, kMostLogSize) /
                  static_cast<double>(members_.size());
    }
  }
  return mean;
}

}  // namespace uat
