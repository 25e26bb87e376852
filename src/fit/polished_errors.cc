#include "fit/polished_errors.h"

#include <array>
#include <map>

namespace uat {

double SignedError(double prediction, double target, bool relative) {
  return relative ? std::log(target / prediction) : target - prediction;
}

bool HasUnpolishedErrors(const FitSummary& summary, int64_t output) {
  return summary.unpolished_held_out && summary.unpolished_held_out->rmse[output] > 0;
}

double PolishingFactor(const Observations& data, const FitSummary& summary, int64_t output,
                       bool relative, const Team& team) {
  std::map<int64_t, double> unpolished;
  for (const auto [row, value] : summary.unpolished_held_out->predictions[output]) {
    unpolished[row] = value;
  }
  std::array<double, 2> sums{};
  auto& [after, before] = sums;
  for (const auto [row, value] : summary.held_out->predictions[output]) {
    if (!unpolished.contains(row)) continue;
    after += std::abs(SignedError(value, data.targets(row, output), relative));
    before += std::abs(SignedError(unpolished[row], data.targets(row, output), relative));
  }
  team.Sum(sums);
  return std::isnormal(after / before) ? after / before : 1;
}

std::vector<double> IncludeUnpolishedErrors(const Samples& samples, FitSummary& summary) {
  std::vector<double> raised(samples.outputs(), 1);
  if (!summary.unpolished_held_out) return raised;
  ErrorSummary& errors = *summary.held_out;
  const ErrorSummary& unpolished = *summary.unpolished_held_out;
  for (int64_t output = 0; output < samples.outputs(); ++output) {
    const double factor =
        PolishingFactor(samples.observations(), summary, output, false, samples.team());
    const double rmse = factor * unpolished.rmse[output];
    if (rmse > errors.rmse[output]) {
      raised[output] = rmse / errors.rmse[output];
      errors.rmse[output] = rmse;
    }
    errors.largest[output] = std::max(errors.largest[output], factor * unpolished.largest[output]);
  }
  return raised;
}

}  // namespace uat
