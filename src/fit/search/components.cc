#include "fit/search/components.h"

#include <numeric>

#include "base/random.h"
#include "base/vectors.h"
#include "fit/folds.h"
#include "fit/standardize.h"
#include "kernels/blas.h"
#include "kernels/lapack.h"

namespace uat {
namespace {

// More components than this are too many for Levenberg-Marquardt, as the outputs were. Half as many
// again are computed, which makes the first ones converge in a few passes, and shows where the
// noise begins.
constexpr int64_t kMostComponents = 32;
constexpr int64_t kAxesFound = 48;
constexpr int kSubspacePasses = 4;
constexpr int64_t kValuesForComponents = 2'000'000;
constexpr int64_t kLeastRowsForComponents = 200;
// A held-out row must not be able to claim a component for itself.
constexpr int64_t kRowsForEachComponent = 4;

// The leading variances of pure noise lie within about this factor of one another.
constexpr double kNoiseVarianceRatio = 2;

// Outputs form a series, and share a scale, if kLeastSeriesLength in a row each have a spread
// within kNeighbourSpreadRatio of the last. No output's weight in a series is below
// kLeastSeriesFactor, so that the fit gives up none.
constexpr int64_t kLeastSeriesLength = 8;
constexpr double kNeighbourSpreadRatio = 2;
constexpr double kLeastSeriesFactor = 0.05;

std::vector<double> SeriesFactors(const Samples& samples) {
  const Scaling& scaling = samples.coordinates().outputs;
  std::vector<double> factors = TargetSpreads(samples);
  std::vector<double> spreads;
  for (int64_t output = 0; output < samples.outputs(); ++output) {
    spreads.push_back(factors[output] * std::abs(scaling[output].scale));
    factors[output] = factors[output] > 0 ? 1 : 0;
  }
  const auto continues = [&](int64_t output) {
    const auto [least, most] = std::minmax(spreads[output - 1], spreads[output]);
    return most < kNeighbourSpreadRatio * least &&
           scaling[output - 1].logarithmic == scaling[output].logarithmic;
  };
  for (int64_t first = 0, end = 1; first < samples.outputs(); first = end++) {
    while (end < samples.outputs() && continues(end)) ++end;
    if (end - first < kLeastSeriesLength) continue;
    const double largest = MaxNorm(std::span(spreads).subspan(first, end - first));
    double mean_square = 0;
    for (int64_t output = first; output < end; ++output) {
      mean_square += std::pow(spreads[output] / largest, 2) / static_cast<double>(end - first);
    }
    for (int64_t output = first; output < end; ++output) {
      factors[output] =
          std::max(kLeastSeriesFactor, spreads[output] / largest / std::sqrt(mean_square));
    }
  }
  return factors;
}

// [outputs, rows], so that its product with its transpose, summed over the team, is the covariance.
std::vector<double> WeightedTargets(const Samples& samples, std::span<const double> factors) {
  std::vector<double> storage(samples.outputs() * samples.size());
  const Matrix table(storage.data(), samples.outputs(), samples.size());
  const Observations& data = samples.observations();
  for (int64_t position = 0; position < samples.size(); ++position) {
    const int64_t row = samples.Row(position);
    const double root = std::sqrt(data.Weight(row) / samples.total_weight());
    for (int64_t output = 0; output < table.rows; ++output) {
      table[output][position] =
          root * factors[output] * samples.coordinates().Target(data.targets(row, output), output);
    }
  }
  return storage;
}

}  // namespace

Components::Components(const Samples& samples)
    : factors_(SeriesFactors(samples)),
      most_(std::min(
          {kMostComponents, samples.outputs() / 2, samples.total_rows() / kRowsForEachComponent})) {
  const int64_t outputs = samples.outputs();
  const Samples some =
      Thinned(samples, std::max(kLeastRowsForComponents, kValuesForComponents / outputs), 0);
  const std::vector<double> storage = WeightedTargets(some, factors_);
  const Matrix targets(storage.data(), outputs, some.size());
  total_variance_ = samples.team().Total(Dot(storage, storage));

  const int64_t count = std::min(kAxesFound, outputs);
  axes_.resize(count * outputs);
  Random random(0);
  for (double& entry : axes_) entry = random.Normal();
  const Matrix axes(axes_.data(), count, outputs);
  std::vector<double> along(some.size() * count);
  std::vector<double> transposed(outputs * count);
  const Matrix scores(along.data(), some.size(), count);
  const Matrix columns(transposed.data(), outputs, count);
  const auto each_entry = [&](const auto& visit) {
    for (int64_t axis = 0; axis < count; ++axis) {
      for (int64_t output = 0; output < outputs; ++output) {
        visit(axes[axis][output], columns[output][axis]);
      }
    }
  };
  for (int pass = 0; pass < kSubspacePasses; ++pass) {
    each_entry([&](double axis, double& column) { column = some.size() > 0 ? axis : 0; });
    if (some.size() > 0) {
      Gemm<double>({targets, true}, columns, scores, Update::kOverwrite);
      Gemm<double>({targets}, scores, columns, Update::kOverwrite);
    }
    samples.team().Sum(transposed);
    each_entry([](double& axis, double column) { axis = column; });
    variances_ = RightSingularVectors(axes);
  }
}

double Components::ShareBeyond(int64_t count) const {
  const double kept = std::reduce(variances_.begin(), variances_.begin() + count);
  return std::max(0.0, 1 - kept / total_variance_);
}

// With fewer rows than axes the last variance is 0, and nothing can be told to be noise.
int64_t Components::CountAboveNoise() const {
  return std::ranges::count_if(variances_, [&](double variance) {
    return variance > kNoiseVarianceRatio * variances_.back();
  });
}

int64_t Components::CountFor(double share) const {
  const int64_t most = std::min(most_, CountAboveNoise());
  int64_t count = 1;
  while (count < most && ShareBeyond(count) > share) ++count;
  return count;
}

bool Components::Suffice() const {
  if (most_ < 1 || variances_.empty() || !std::isnormal(total_variance_)) return false;
  return CountAboveNoise() <= most_ || ShareBeyond(most_) <= kFirstShareBeyond;
}

bool Components::LookExact() const {
  const double of_noise = variances_.back() * static_cast<double>(factors_.size());
  return of_noise < kFirstShareBeyond / 10 * total_variance_;
}

double Components::Deviation(int64_t count) const {
  return std::sqrt(std::reduce(variances_.begin(), variances_.begin() + count) /
                   static_cast<double>(count));
}

double Components::Along(std::span<const double> targets, int64_t axis) const {
  double sum = 0;
  for (size_t output = 0; output < targets.size(); ++output) {
    sum += axes_[axis * targets.size() + output] * factors_[output] * targets[output];
  }
  return sum;
}

void Components::Project(std::span<const double> targets, std::span<double> values) const {
  const double deviation = Deviation(std::ssize(values));
  for (int64_t axis = 0; axis < std::ssize(values); ++axis) {
    values[axis] = Along(targets, axis) / deviation;
  }
}

double Components::Standardized(std::span<const double> targets, int64_t axis) const {
  return Along(targets, axis) / std::sqrt(variances_[axis]);
}

Stack Components::Restored(const Stack& stack) const {
  const Architecture& old = stack.architecture;
  const int64_t last = old.depth() - 1;
  const Matrix axes(axes_.data(), old.outputs(), std::ssize(factors_));
  std::vector<Layer> layers = old.layers();
  layers.back().outputs = axes.columns;
  Stack restored{Architecture(std::move(layers)), stack.parameters};
  restored.parameters.resize(restored.architecture.parameter_count());

  // The bias is one more row of the weights.
  const int64_t rows = old[last].inputs + (old[last].has_bias ? 1 : 0);
  const Matrix weights(&restored.parameters[old.offset(last)], rows, axes.columns);
  Gemm<double>({Matrix(&stack.parameters[old.offset(last)], rows, axes.rows)}, axes, weights,
               Update::kOverwrite);
  const double deviation = Deviation(axes.rows);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t output = 0; output < axes.columns; ++output) {
      weights[row][output] *= factors_[output] > 0 ? deviation / factors_[output] : 0;
    }
  }
  return restored;
}

}  // namespace uat
