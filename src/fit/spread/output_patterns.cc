#include "fit/spread/output_patterns.h"

#include <map>
#include <numeric>

#include "base/indices.h"
#include "base/vectors.h"

namespace uat {
namespace {

// Each adds about as much to the time of making the error bars as the first.
constexpr int64_t kMostPatterns = 4;
constexpr int kClusteringRounds = 8;
// One error counts for at most this many times the mean, so that outliers hide no pattern.
constexpr double kMostSizeInProfile = 4;
// The chance, at most, that outputs with one pattern get several.
constexpr double kChanceOfNeedlessPattern = 0.05;

using SizeProfile = std::vector<double>;

void Centre(std::vector<double>& values) {
  const double mean =
      std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
}

// Each has a value for each row.
std::vector<std::vector<double>> Contrasts(Matrix<const double> covariates) {
  std::vector<std::vector<double>> contrasts;
  for (int64_t column = 0; column < covariates.columns; ++column) {
    std::vector<double> values(covariates.rows);
    for (int64_t row = 0; row < covariates.rows; ++row) values[row] = covariates[row][column];
    Centre(values);
    contrasts.push_back(values);
    for (double& value : values) value = std::abs(value);
    Centre(values);
    contrasts.push_back(std::move(values));
  }
  return contrasts;
}

SizeProfile ProfileOf(const RegressionRows& rows, int64_t output,
                      const std::vector<std::vector<double>>& contrasts) {
  std::vector<double> excess(rows.targets.rows);
  double sum = 0;
  double total = 0;
  for (int64_t row = 0; row < rows.targets.rows; ++row) {
    excess[row] = std::min(rows.targets[row][output], kMostSizeInProfile);
    sum += rows.weights[row][output] * excess[row];
    total += rows.weights[row][output];
  }
  for (int64_t row = 0; row < rows.targets.rows; ++row) {
    excess[row] = rows.weights[row][output] * (excess[row] - sum / total);
  }
  SizeProfile profile;
  for (const std::vector<double>& contrast : contrasts) {
    double variance = 0;
    for (size_t row = 0; row < excess.size(); ++row) {
      variance += std::pow(excess[row] * contrast[row], 2);
    }
    profile.push_back(variance > 0 ? Dot(excess, contrast) / std::sqrt(variance) : 0);
  }
  return profile;
}

double SquaredDistanceBetween(const SizeProfile& left, const SizeProfile& right) {
  return std::pow(Norm(Moved(left, -1, right)), 2);
}

// The mean of each cluster that has members.
std::map<int64_t, SizeProfile> CentresOf(const std::vector<SizeProfile>& profiles,
                                         const std::vector<int64_t>& clusters) {
  std::map<int64_t, SizeProfile> centres;
  std::map<int64_t, double> counts;
  for (const int64_t cluster : clusters) ++counts[cluster];
  for (size_t output = 0; output < profiles.size(); ++output) {
    SizeProfile& centre = centres[clusters[output]];
    centre.resize(profiles[output].size());
    AddScaled(centre, 1 / counts[clusters[output]], profiles[output]);
  }
  return centres;
}

void MoveToNearestCentres(const std::vector<SizeProfile>& profiles,
                          std::vector<int64_t>& clusters) {
  const std::map<int64_t, SizeProfile> centres = CentresOf(profiles, clusters);
  for (size_t output = 0; output < profiles.size(); ++output) {
    clusters[output] = std::ranges::min_element(centres, {}, [&](const auto& centre) {
                         return SquaredDistanceBetween(profiles[output], centre.second);
                       })->first;
  }
}

// A bound on the largest of `count` chi-squared values (Laurent and Massart, 2000).
double SquaredDistanceByChance(size_t degrees, size_t count) {
  const double surprise = std::log(static_cast<double>(count) / kChanceOfNeedlessPattern);
  const auto mean = static_cast<double>(degrees);
  return mean + 2 * std::sqrt(mean * surprise) + 2 * surprise;
}

}  // namespace

std::vector<int64_t> PatternsOfOutputs(const RegressionRows& rows) {
  if (rows.targets.columns <= kMostPatterns) return Consecutive(rows.targets.columns);
  std::vector<int64_t> clusters(rows.targets.columns);
  const std::vector<std::vector<double>> contrasts = Contrasts(rows.inputs);
  std::vector<SizeProfile> profiles;
  for (int64_t output = 0; output < rows.targets.columns; ++output) {
    profiles.push_back(ProfileOf(rows, output, contrasts));
  }
  for (int64_t next = 1; next < kMostPatterns; ++next) {
    const std::map<int64_t, SizeProfile> centres = CentresOf(profiles, clusters);
    std::vector<double> distances(profiles.size());
    for (size_t output = 0; output < profiles.size(); ++output) {
      distances[output] = SquaredDistanceBetween(profiles[output], centres.at(clusters[output]));
    }
    const auto farthest = std::ranges::max_element(distances);
    if (*farthest <= SquaredDistanceByChance(contrasts.size(), profiles.size())) break;
    clusters[farthest - distances.begin()] = next;
    for (int round = 0; round < kClusteringRounds; ++round) {
      MoveToNearestCentres(profiles, clusters);
    }
  }
  std::map<int64_t, int64_t> numbers;
  for (int64_t& cluster : clusters) {
    cluster = numbers.try_emplace(cluster, std::ssize(numbers)).first->second;
  }
  return clusters;
}

}  // namespace uat
