// Recognising the levels of a table whose inputs were measured or rounded, and not set exactly.
#pragma once

#include <cstddef>
#include <vector>

namespace uat {

// If the values lie in at most `most` clusters, each far narrower than the gaps between them, and
// most of those hold more than one distinct value, returns the clusters' medians, rising. Otherwise
// the result is empty.
std::vector<double> NarrowClusters(std::vector<double> values, size_t most);

}  // namespace uat
