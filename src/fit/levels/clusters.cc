#include "fit/levels/clusters.h"

#include <algorithm>
#include <functional>

namespace uat {
namespace {

// In wider clusters the rows show the slope at each level, and that holds a network between them.
// Levels that rise by factors of ten must not pass for clusters.
constexpr double kLeastGapOverWidth = 20;

// The result for clusters that end at each gap of at least `least_gap`. The values rise.
std::vector<double> MediansIfNarrow(const std::vector<double>& values, double least_gap) {
  std::vector<double> medians;
  size_t blurred = 0;
  for (size_t first = 0, last = 0; last < values.size(); ++last) {
    const double width = values[last] - values[first];
    if (kLeastGapOverWidth * width > least_gap) return {};
    if (last + 1 < values.size() && values[last + 1] - values[last] < least_gap) continue;
    medians.push_back(values[(first + last) / 2]);
    if (width > 0) ++blurred;
    first = last + 1;
  }
  return 2 * blurred > medians.size() ? medians : std::vector<double>();
}

}  // namespace

// The finest clusters are taken, so that close levels stay apart from each other.
std::vector<double> NarrowClusters(std::vector<double> values, size_t most) {
  std::ranges::sort(values);
  std::vector<double> gaps;
  for (size_t at = 1; at < values.size(); ++at) {
    if (values[at] > values[at - 1]) gaps.push_back(values[at] - values[at - 1]);
  }
  std::ranges::sort(gaps, std::greater());
  for (size_t cuts = std::min(gaps.size(), most - 1); cuts > 0; --cuts) {
    std::vector<double> medians = MediansIfNarrow(values, gaps[cuts - 1]);
    if (!medians.empty() && medians.size() <= most) return medians;
  }
  return {};
}

}  // namespace uat
