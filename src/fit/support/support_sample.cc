#include "fit/support/support_sample.h"

#include <bit>

#include "base/random.h"
#include "base/vectors.h"
#include "fit/folds.h"

namespace uat {
namespace {

// A gap is hashed as this, which is beyond any coordinate's span, since NaN has many bit patterns.
constexpr float kGapInHash = -2;

uint64_t KeyOfPoint(std::span<const float> point) {
  uint64_t hash = 0;
  for (const float value : point) {
    const float plain = std::isnan(value) ? kGapInHash : value + 0.0F;  // -0 becomes 0
    hash = Random(hash ^ std::bit_cast<uint32_t>(plain)).Bits();
  }
  return Shortened(hash);
}

void OfferPoint(uint64_t key, uint64_t group, const std::vector<float>& point, int64_t most,
                SupportSample& sample) {
  if (std::ssize(sample) == most && key > sample.rbegin()->first) return;
  SampledRow& kept = sample.try_emplace(key, SampledRow{group, point}).first->second;
  kept.group = std::min(kept.group, group);
  if (std::ssize(sample) > most) sample.erase(std::prev(sample.end()));
}

// Each rank in turn sends its own sample, as a sum to which the others add zeros. Unlike JoinRanks,
// this needs room for only one of them at a time.
void MergeSamplesOfRanks(int64_t coordinates, int64_t most, const Team& team,
                         SupportSample& sample) {
  std::vector<double> own;
  for (const auto& [key, row] : sample) {
    own.push_back(static_cast<double>(key));
    own.push_back(static_cast<double>(row.group));
    Append(own, row.point);
  }
  for (int64_t rank = 0; rank < team.size(); ++rank) {
    std::vector<double> sent = rank == team.rank() ? own : std::vector<double>();
    sent.resize(static_cast<size_t>(team.Total(static_cast<double>(sent.size()))));
    if (!sent.empty()) team.Sum(sent);
    for (auto row = sent.begin(); row != sent.end(); row += 2 + coordinates) {
      OfferPoint(static_cast<uint64_t>(row[0]), static_cast<uint64_t>(row[1]),
                 {row + 2, row + 2 + coordinates}, most, sample);
    }
  }
}

}  // namespace

void FillPoint(const Observations& data, int64_t row, const Encoding* encoding,
               std::span<const SupportCoordinate> coordinates, std::span<float> point) {
  for (size_t index = 0; index < coordinates.size(); ++index) {
    point[index] = coordinates[index].At(encoding, data.inputs(row, coordinates[index].input));
  }
}

SupportSample SampleForSupport(const Observations& data, std::span<const uint32_t> rows,
                               const Encoding* encoding,
                               std::span<const SupportCoordinate> coordinates, int64_t most,
                               const Team& team) {
  SupportSample sample;
  std::vector<float> point(coordinates.size());
  for (const int64_t row : rows) {
    FillPoint(data, row, encoding, coordinates, point);
    const uint64_t group = data.groups.given() ? Shortened(GroupKey(data, row, 0)) : 0;
    OfferPoint(KeyOfPoint(point), group, point, most, sample);
  }
  if (!team.alone()) MergeSamplesOfRanks(std::ssize(coordinates), most, team, sample);
  return sample;
}

SupportPoints PointsOfSample(const SupportSample& sample) {
  SupportPoints points;
  for (const auto& [key, row] : sample) points.push_back(row.point.data());
  return points;
}

}  // namespace uat
