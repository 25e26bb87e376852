// How often each level of a category occurs, and what follows from that.
#pragma once

#include <vector>

#include "fit/samples.h"

namespace uat {

// The level of a checked value: a label's index, or one more than the last for a gap.
inline int64_t CheckedLevel(const InputEncoding& category, double value) {
  return std::isnan(value) ? std::ssize(category.labels) : static_cast<int64_t>(value);
}

// The rows of each level, over the whole team.
std::vector<double> LevelCounts(const Samples& samples, int64_t input,
                                const InputEncoding& category);

// Fails if nearly every row has a label of its own.
void RequireNotIdentifiers(int64_t input, std::span<const double> counts);

// Whether each level should have a feature of its own. If not, codes are learnt.
bool SuitsOneHot(std::span<const double> counts);

// Gives each level that has rows a flag of its own, though two share one. A level without rows gets
// the mean of the rows' codes.
void SetOneHotCodes(std::span<const double> counts, InputEncoding& category);

// The levels that have rows, but too few to spare any for testing. It is empty if together they are
// more than a small part of the table, which then has too few rows in general.
std::vector<int64_t> RareLevels(std::span<const double> counts);

}  // namespace uat
