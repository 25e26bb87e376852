// A sample of a table's distinct rows, as points in a support's coordinates.
//
// It holds the points with the lowest hashes, so it does not depend on the order of the rows, nor
// on how they are divided among ranks.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "fit/data.h"
#include "fit/support/support_shapes.h"
#include "model/encoding.h"
#include "model/support.h"
#include "optimize/team.h"

namespace uat {

struct SampledRow {
  uint64_t group;
  std::vector<float> point;
};
// The key is a hash of the point.
using SupportSample = std::map<uint64_t, SampledRow>;

// Writes one row's coordinates. `encoding` may be null.
void FillPoint(const Observations& data, int64_t row, const Encoding* encoding,
               std::span<const SupportCoordinate> coordinates, std::span<float> point);

// Up to `most` points from these rows of each rank. Every rank gets the same.
SupportSample SampleForSupport(const Observations& data, std::span<const uint32_t> rows,
                               const Encoding* encoding,
                               std::span<const SupportCoordinate> coordinates, int64_t most,
                               const Team& team);

// They point into the sample.
SupportPoints PointsOfSample(const SupportSample& sample);

}  // namespace uat
