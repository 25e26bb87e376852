#include "fit/levels/level_inputs.h"

#include <limits>
#include <map>
#include <set>

#include "fit/folds.h"
#include "fit/levels/clusters.h"
#include "kernels/lapack.h"
#include "optimize/join_ranks.h"

namespace uat {
namespace {

// With more than kFewLevelsOfNumber, a network of the usual sizes has too few units to swing
// between the levels. It can still cut a corner there, so an input is tested up to kMostLevels if
// it has more distinct rows on each.
constexpr size_t kFewLevelsOfNumber = 32;
constexpr size_t kMostLevels = 100;
constexpr double kRowsOnEachOfFewLevels = 1.5;  // under 2, as hashing may merge a few distinct rows
constexpr double kRowsOnEachOfManyLevels = 4;

// An input is crossed with the others if a linear function of them leaves this share of its
// variance. The axes of a table with a slanted edge do, and quantities derived from a design do
// not.
constexpr double kLeastOwnVariance = 0.25;
constexpr int64_t kRowsForCrossing = 4000;
constexpr int64_t kMostInputsForCrossing = 256;
constexpr double kCrossingRidge = 1e-6;

// A level is stray if it has less than this share of the rows of the fullest, and all such levels
// together have less than this share of the table's.
constexpr double kStrayShare = 0.1;

// A row is between two levels if it is at least kOffLevel of their distance from both. Rows test
// the space between levels if kShareBetweenLevels of them are there.
constexpr double kOffLevel = 0.1;
constexpr double kShareBetweenLevels = 0.1;

// Whether this column stands for an angle, as its first feature does.
bool StandsForAngle(const Observations& data, int64_t column) {
  return data.encoding != nullptr && column == data.encoding->offset(data.Source(column)) &&
         (*data.encoding)[data.Source(column)].kind == InputEncoding::kAngle;
}

// An angle's own phase, since two of them can share a cosine.
double ValueOfLevel(const Observations& data, int64_t row, int64_t column) {
  if (!StandsForAngle(data, column)) return data.inputs(row, column);
  const int64_t input = data.Source(column);
  return Phase(data.unencoded(row, input), 0, (*data.encoding)[input].period);
}

// Each column's distinct values, of which at most kMostLevels + 1 are found. Ranks agree on them
// one at a time, from the largest down.
std::vector<std::vector<double>> DistinctValues(const Samples& samples) {
  std::vector<std::set<double>> mine(samples.inputs());
  for (int64_t index = 0; index < samples.inputs(); ++index) {
    for (int64_t at = 0; at < samples.size() && mine[index].size() <= kMostLevels; ++at) {
      const double value =
          ValueOfLevel(samples.observations(), samples.Row(at), samples.columns()[index]);
      if (!std::isnan(value)) mine[index].insert(value);
    }
  }
  std::vector<std::vector<double>> all(samples.inputs());
  for (size_t round = 0; round <= kMostLevels; ++round) {
    std::vector<double> largest;
    for (const std::set<double>& values : mine) {
      largest.push_back(values.empty() ? -std::numeric_limits<double>::infinity()
                                       : *values.rbegin());
    }
    samples.team().Max(largest);
    for (size_t index = 0; index < mine.size(); ++index) {
      if (std::isfinite(largest[index])) all[index].push_back(largest[index]);
      mine[index].erase(largest[index]);
    }
  }
  return all;
}

// This rank's values of a column, in the layers' coordinates.
std::vector<double> ScaledValues(const Samples& samples, int64_t column) {
  std::vector<double> values;
  for (int64_t at = 0; at < samples.size(); ++at) {
    const double value = ValueOfLevel(samples.observations(), samples.Row(at), column);
    if (!std::isnan(value)) values.push_back(samples.coordinates().inputs[column].Scaled(value));
  }
  return values;
}

// If some of the values are stray, the levels of the rest. A few extra runs along one edge of a
// table say nothing of its middle.
std::vector<double> LevelsBesideStrays(std::span<const double> values) {
  std::map<double, double> counts;
  double fullest = 0;
  for (const double value : values) fullest = std::max(fullest, ++counts[value]);
  std::vector<double> levels;
  double strays = 0;
  for (const auto& [value, count] : counts) {
    if (count < kStrayShare * fullest) {
      strays += count;
    } else {
      levels.push_back(value);
    }
  }
  const bool few = strays > 0 && strays < kStrayShare * static_cast<double>(values.size());
  return few && levels.size() >= 2 && levels.size() <= kMostLevels ? levels : std::vector<double>();
}

// The levels of a number that its distinct values would not show, or else nothing.
std::vector<double> InexactLevels(const Samples& samples, int64_t column) {
  std::vector<double> values = ScaledValues(samples, column);
  JoinRanks(values, samples.team());
  const std::vector<double> clusters = NarrowClusters(values, kMostLevels);
  return clusters.empty() ? LevelsBesideStrays(values) : clusters;
}

// The share of each column's variance that the others do not explain, which is one over its
// variance inflation factor.
std::vector<double> OwnVariances(const Samples& samples) {
  const int64_t size = samples.inputs();
  std::vector<double> shares(size);
  if (size > kMostInputsForCrossing) return shares;
  std::vector<double> storage = samples.AllInputs();
  const Matrix x(storage.data(), samples.size(), size);
  std::vector<double> means(size);
  for (int64_t at = 0; at < std::ssize(storage); ++at) means[at % size] += storage[at];
  samples.team().Sum(means);
  for (int64_t at = 0; at < std::ssize(storage); ++at) {
    storage[at] -= means[at % size] / static_cast<double>(samples.total_rows());
  }
  std::vector<double> sums(size * size);
  const Matrix gram(sums.data(), size, size);
  if (x.rows > 0) Syrk(x, gram, false);
  samples.team().Sum(sums);
  std::vector<double> variances;
  for (int64_t index = 0; index < size; ++index) {
    gram[index][index] += kCrossingRidge * (1 + gram[index][index]);
    variances.push_back(gram[index][index]);
  }
  if (!Factorize(gram)) return shares;
  for (int64_t index = 0; index < size; ++index) {
    std::vector<double> unit(size);
    unit[index] = 1;
    Solve(gram, unit);
    shares[index] = 1 / (unit[index] * variances[index]);
  }
  return shares;
}

}  // namespace

bool FallBetweenLevels(const Samples& samples, const LevelInput& input) {
  double between = 0;
  for (const double value : ScaledValues(samples, samples.columns()[input.index])) {
    const auto above = std::ranges::upper_bound(input.levels, value);
    if (above == input.levels.begin() || above == input.levels.end()) continue;
    const double part = (value - above[-1]) / (*above - above[-1]);
    if (std::min(part, 1 - part) > kOffLevel) ++between;
  }
  return samples.team().Total(between) >=
         kShareBetweenLevels * static_cast<double>(samples.total_rows());
}

std::vector<LevelInput> LevelInputs(const Samples& samples) {
  const std::vector<std::vector<double>> values = DistinctValues(samples);
  const Samples some = Thinned(samples, kRowsForCrossing, 0);
  const int64_t distinct_rows = DistinctInputs(some);
  std::vector<LevelInput> found;
  for (int64_t index = 0; index < samples.inputs(); ++index) {
    const int64_t column = samples.columns()[index];
    const bool is_angle = StandsForAngle(samples.observations(), column);
    if (!is_angle && !samples.observations().IsPlainNumber(column)) continue;
    const std::vector<double> inexact =
        is_angle ? std::vector<double>() : InexactLevels(some, column);
    std::set<double> levels(inexact.begin(), inexact.end());
    if (levels.empty() && values[index].size() <= kMostLevels) {
      for (const double value : values[index]) {
        levels.insert(samples.coordinates().inputs[column].Scaled(value));
      }
    }
    const double rows_on_each =
        levels.size() <= kFewLevelsOfNumber ? kRowsOnEachOfFewLevels : kRowsOnEachOfManyLevels;
    const auto count = static_cast<double>(levels.size());
    if (count < 2 || static_cast<double>(distinct_rows) < rows_on_each * count) continue;
    found.push_back({index, {levels.begin(), levels.end()}, false});
  }
  if (found.empty()) return found;
  const std::vector<double> shares = OwnVariances(some);
  for (LevelInput& input : found) {
    input.crossed = shares[input.index] >= kLeastOwnVariance &&
                    !StandsForAngle(samples.observations(), samples.columns()[input.index]);
  }
  return found;
}

}  // namespace uat
