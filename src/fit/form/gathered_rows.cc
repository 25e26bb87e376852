#include "fit/form/gathered_rows.h"

#include "base/indices.h"
#include "base/random.h"
#include "base/vectors.h"
#include "fit/folds.h"
#include "optimize/join_ranks.h"

namespace uat {
namespace {

// 32 MB.
constexpr int64_t kMostGatheredValues = int64_t{1} << 22;

GatheredRows FromAllRanks(const Samples& samples) {
  const Observations& data = samples.observations();
  GatheredRows rows{data.inputs.columns(), data.targets.columns()};
  rows.values.resize(samples.size() * rows.width());
  double* next = rows.values.data();
  for (int64_t position = 0; position < samples.size(); ++position) {
    const int64_t row = samples.Row(position);
    for (int64_t input = 0; input < rows.inputs; ++input) *next++ = data.inputs(row, input);
    for (int64_t output = 0; output < rows.outputs; ++output) *next++ = data.targets(row, output);
    *next++ = data.Weight(row) / samples.total_weight();
  }
  JoinRanks(rows.values, samples.team());
  return rows;
}

// `into` and `row` are whole rows, with equal inputs. A gap in either's targets is filled from the
// other's.
void MergeRow(std::span<double> into, std::span<const double> row, int64_t inputs) {
  into.back() += row.back();
  for (int64_t column = inputs; column + 1 < std::ssize(into); ++column) {
    if (std::isnan(row[column])) continue;
    if (std::isnan(into[column])) into[column] = row[column];
    into[column] += (row[column] - into[column]) * (row.back() / into.back());
  }
}

GatheredRows WithEqualInputsMerged(const GatheredRows& rows) {
  std::vector<int64_t> order = Consecutive(rows.size());
  std::ranges::stable_sort(order, [x = rows.x()](int64_t left, int64_t right) {
    return std::ranges::lexicographical_compare(x.Row(left), x.Row(right));
  });
  GatheredRows merged{rows.inputs, rows.outputs};
  for (const int64_t row : order) {
    if (rows.Weight(row) == 0) continue;  // it has underflowed
    if (merged.size() > 0 &&
        std::ranges::equal(merged.x().Row(merged.size() - 1), rows.x().Row(row))) {
      MergeRow(std::span(merged.values).last(rows.width()), rows.all().Row(row), rows.inputs);
    } else {
      Append(merged.values, rows.all().Row(row));
    }
  }
  return merged;
}

}  // namespace

GatheredRows Gather(const Samples& samples, int64_t most_rows, uint64_t seed) {
  const int64_t width = samples.observations().inputs.columns() + samples.outputs() + 1;
  const int64_t count = std::min(most_rows, kMostGatheredValues / width);
  GatheredRows rows = WithEqualInputsMerged(FromAllRanks(Thinned(samples, count, seed)));
  const Matrix<double> all(rows.values.data(), rows.size(), width);
  Random random(seed);
  for (int64_t row = 1; row < all.rows; ++row) {
    const int64_t other = random.Below(row + 1);
    if (other != row) std::ranges::swap_ranges(all.Row(row), all.Row(other));
  }
  return rows;
}

}  // namespace uat
