#include "fit/folds.h"

#include <algorithm>
#include <bit>

#include "base/random.h"
#include "fit/default/selection.h"

namespace uat {
namespace {

constexpr uint64_t kBuckets = 4096;
constexpr int64_t kFewGroups = 200;
constexpr uint64_t kGapBits = ~uint64_t{0};  // for a NaN of any sign and payload

uint64_t Hash(const Table& table, int64_t row, uint64_t hash) {
  for (int64_t column = 0; column < table.columns(); ++column) {
    const double value = table(row, column) + 0.0;  // -0 becomes 0
    hash = Random(hash ^ (std::isnan(value) ? kGapBits : std::bit_cast<uint64_t>(value))).Bits();
  }
  return hash;
}

}  // namespace

uint64_t RowKey(const Observations& data, int64_t row, uint64_t seed) {
  return Hash(data.callers_inputs(), row, Hash(data.targets, row, seed));
}

uint64_t GroupKey(const Observations& data, int64_t row, uint64_t seed) {
  if (data.groups.given()) return Hash(data.groups, row, seed);
  return data.only_categories ? RowKey(data, row, seed) : Hash(data.callers_inputs(), row, seed);
}

Samples Thinned(const Samples& samples, int64_t rows, uint64_t seed) {
  if (samples.total_rows() <= rows) return samples;
  const double share = static_cast<double>(rows) / static_cast<double>(samples.total_rows());
  const Observations& data = samples.observations();
  const auto within_twice = [&](const Samples& thinned) {
    return thinned.total_rows() >= rows / 2 && thinned.total_rows() <= 2 * rows;
  };
  const auto thin = [&](bool by_number) {
    return samples.Where([&](int64_t row) {
      return Random(RowKey(data, row, by_number ? seed + row : seed)).Uniform() < share;
    });
  };
  // A few rows repeated many times would be taken or left wholesale.
  const Samples thinned = thin(false);
  return within_twice(thinned) ? thinned : thin(true);
}

Groups::Groups(const Samples& samples, uint64_t seed, bool exact)
    : samples_(samples), seed_(seed), exact_(exact) {
  std::vector<double> used(exact ? 0 : kBuckets);
  for (int64_t position = 0; position < samples.size(); ++position) {
    const uint64_t bucket = Bucket(samples.Row(position));
    if (exact) {
      buckets_.push_back(bucket);
    } else {
      used[bucket] = 1;
    }
  }
  samples.team().Sum(used);
  for (uint64_t bucket = 0; bucket < used.size(); ++bucket) {
    if (used[bucket] > 0) buckets_.push_back(bucket);
  }
  std::ranges::sort(buckets_);
  buckets_.erase(std::unique(buckets_.begin(), buckets_.end()), buckets_.end());
}

uint64_t Groups::Bucket(int64_t row) const {
  const uint64_t hash = GroupKey(samples_.observations(), row, seed_);
  return exact_ ? hash : hash % kBuckets;
}

int64_t Groups::PartOf(int64_t row, int64_t parts) const {
  return (std::ranges::lower_bound(buckets_, Bucket(row)) - buckets_.begin()) % parts;
}

Fold Groups::HoldOut(int64_t part, int64_t parts) const {
  const std::span<const uint8_t> irreplaceable = samples_.observations().irreplaceable;
  const auto held = [&](int64_t row) {
    return PartOf(row, parts) == part && (irreplaceable.empty() || irreplaceable[row] == 0);
  };
  return {samples_.Where([&](int64_t row) { return !held(row); }), samples_.Where(held)};
}

int64_t DistinctInputs(const Samples& samples) {
  Observations by_inputs = samples.observations();
  by_inputs.groups = {};
  by_inputs.only_categories = false;
  return Groups(samples.Over(by_inputs), 0).count();
}

// The error of a few large groups depends on which are held out, so then all folds are run.
std::vector<Fold> FoldsToChooseOn(const Samples& samples, uint64_t seed) {
  const Groups groups(samples, seed);
  const bool given = samples.observations().groups.given();
  if (given ? groups.count() < 2 : !CanHoldOut(groups.count())) return {};
  const int64_t parts = std::min(kFolds, groups.count());
  const int64_t count = std::min(
      parts, FoldsToRun(groups.count() < kFewGroups ? groups.count() : samples.total_rows()));
  std::vector<Fold> folds;
  for (int64_t part = 0; part < count; ++part) folds.push_back(groups.HoldOut(part, parts));
  return folds;
}

}  // namespace uat
