#include "optimize/join_ranks.h"

#include <numeric>

namespace uat {

// A rank's values travel as a sum to which the others add zeros.
void JoinRanks(std::vector<double>& values, const Team& team) {
  if (team.alone()) return;
  std::vector<double> sizes(team.size());
  sizes[team.rank()] = static_cast<double>(values.size());
  team.Sum(sizes);
  const auto before = static_cast<size_t>(std::reduce(sizes.begin(), sizes.begin() + team.rank()));
  values.insert(values.begin(), before, 0);
  values.resize(static_cast<size_t>(std::reduce(sizes.begin(), sizes.end())));
  team.Sum(values);
}

}  // namespace uat
