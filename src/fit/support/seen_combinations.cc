#include "fit/support/seen_combinations.h"

#include <algorithm>

namespace uat {
namespace {

// The share of new rows that all the tables together may be expected to refuse.
constexpr double kShareRefusedByCombinations = 0.01;

// Each pair costs a pass over the rows, and each table that is kept a search in every call.
constexpr size_t kMostPairedCategories = 12;
constexpr size_t kMostCombinationTables = 8;

struct CountedCombinations {
  LabelCombinations table;
  double lone_rows = 0;
  bool refuses_any = false;
};

}  // namespace

std::vector<LabelCombinations> SeenCombinations(const Encoding& encoding,
                                                const std::vector<int64_t>& categories,
                                                const Table& inputs,
                                                const std::vector<uint32_t>& rows,
                                                const Team& team) {
  std::vector<CountedCombinations> candidates;
  const auto consider = [&](std::vector<int64_t> chosen) {
    CountedCombinations counted{{std::move(chosen)}};
    if (counted.table.Possible(encoding) > kMaxCombinations) return;
    std::vector<double> counts(counted.table.Possible(encoding));
    for (const int64_t row : rows) {
      ++counts[counted.table.KeyOf(encoding, [&](int64_t input) { return inputs(row, input); })];
    }
    team.Sum(counts);
    for (int32_t key = 0; key < std::ssize(counts); ++key) {
      if (counts[key] > 0) counted.table.keys.push_back(key);
    }
    counted.lone_rows = static_cast<double>(std::ranges::count(counts, 1));
    counted.refuses_any = counted.table.keys.size() < counts.size();
    candidates.push_back(std::move(counted));
  };

  double allowed = kShareRefusedByCombinations * team.Total(static_cast<double>(rows.size()));
  consider(categories);
  if (candidates.empty() || candidates.front().lone_rows > allowed) {
    for (size_t second = 1; second < std::min(categories.size(), kMostPairedCategories); ++second) {
      for (size_t first = 0; first < second; ++first) {
        consider({categories[first], categories[second]});
      }
    }
  }
  std::ranges::stable_sort(candidates, {}, &CountedCombinations::lone_rows);
  std::vector<LabelCombinations> tables;
  for (CountedCombinations& candidate : candidates) {
    if (candidate.lone_rows > allowed || tables.size() == kMostCombinationTables) break;
    if (!candidate.refuses_any) continue;
    allowed -= candidate.lone_rows;
    tables.push_back(std::move(candidate.table));
  }
  return tables;
}

}  // namespace uat
