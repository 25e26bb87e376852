#include "fit/encoding/label_counts.h"

#include <numeric>

namespace uat {
namespace {

// A flag for each level lets the network treat each as it likes, and so reach many digits. But each
// costs a row of weights, which need rows of data to fix them, and which soon put the network
// beyond Levenberg-Marquardt. The accuracy benchmark's tables of labels lie on both sides.
constexpr int64_t kFewLevels = 16;
constexpr int64_t kMostOneHotLevels = 48;
constexpr double kRowsForEachLevel = 60;

// With this many labels for each row, hardly any row says anything of another.
constexpr double kIdentifierShare = 0.9;

constexpr double kMostRowsOfRareLevel = 4;
constexpr double kMostShareOfRareLevels = 0.05;

int64_t LevelsWithRows(std::span<const double> counts) {
  return std::ssize(counts) - std::ranges::count(counts, 0.0);
}

double RowsOfAllLevels(std::span<const double> counts) {
  return std::reduce(counts.begin(), counts.end());
}

}  // namespace

std::vector<double> LevelCounts(const Samples& samples, int64_t input,
                                const InputEncoding& category) {
  const Table& inputs = samples.observations().callers_inputs();
  std::vector<double> counts(category.levels());
  for (int64_t position = 0; position < samples.size(); ++position) {
    ++counts[CheckedLevel(category, inputs(samples.Row(position), input))];
  }
  samples.team().Sum(counts);
  return counts;
}

void RequireNotIdentifiers(int64_t input, std::span<const double> counts) {
  const int64_t levels = LevelsWithRows(counts);
  const double rows = RowsOfAllLevels(counts);
  if (levels <= kFewLevels || static_cast<double>(levels) < kIdentifierShare * rows) return;
  Fail(
      Fault::kInvalidData, "input ", input, " has ", levels, " labels in ",
      static_cast<int64_t>(rows),
      " rows, so it looks like a column of identifiers, from which nothing can be learnt; leave it "
      "out");
}

bool SuitsOneHot(std::span<const double> counts) {
  const int64_t levels = LevelsWithRows(counts);
  return levels <= kFewLevels ||
         (levels <= kMostOneHotLevels &&
          RowsOfAllLevels(counts) >= kRowsForEachLevel * static_cast<double>(levels));
}

void SetOneHotCodes(std::span<const double> counts, InputEncoding& category) {
  std::vector<int64_t> flagged;
  for (int64_t level = 0; level < std::ssize(counts); ++level) {
    if (counts[level] > 0) flagged.push_back(level);
  }
  if (flagged.size() == 2) flagged.erase(flagged.begin());
  category.width = std::ssize(flagged);
  category.codes.assign(category.levels() * category.width, 0);
  const Matrix codes(category.codes.data(), category.levels(), category.width);
  const double rows = RowsOfAllLevels(counts);
  for (int64_t feature = 0; feature < codes.columns; ++feature) {
    for (int64_t level = 0; level < codes.rows; ++level) {
      if (counts[level] == 0) codes[level][feature] = counts[flagged[feature]] / rows;
    }
    codes[flagged[feature]][feature] = 1;
  }
}

std::vector<int64_t> RareLevels(std::span<const double> counts) {
  std::vector<int64_t> rare;
  double rows = 0;
  for (int64_t level = 0; level < std::ssize(counts); ++level) {
    if (counts[level] == 0 || counts[level] > kMostRowsOfRareLevel) continue;
    rare.push_back(level);
    rows += counts[level];
  }
  if (rows > kMostShareOfRareLevels * RowsOfAllLevels(counts)) rare.clear();
  return rare;
}

}  // namespace uat
