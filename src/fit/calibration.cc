#include "fit/calibration.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace uat {
namespace {

// The number of equal weights that would give a mean the same variance (Kish, 1965).
double EffectiveCount(const std::map<double, double>& weights) {
  double sum = 0;
  double squares = 0;
  for (const auto& [key, weight] : weights) {
    sum += weight;
    squares += weight * weight;
  }
  return sum * sum / squares;
}

}  // namespace

// Factors rise ever faster, so a straight line between two of them errs on the wide side.
std::vector<double> IntervalLevels() {
  std::vector<double> levels;
  for (int percent = 0; percent < 100; percent += percent < 80 ? 5 : 1) {
    levels.push_back(percent / 100.0);
  }
  levels.insert(levels.end(), {0.995, 0.998, 0.999, 0.9995});
  return levels;
}

double RootMeanSquare(const std::vector<HeldOutScore>& scores) {
  double squares = 0;
  double total = 0;
  for (const HeldOutScore& score : scores) {
    squares += score.weight * score.value * score.value;
    total += score.weight;
  }
  return std::sqrt(squares / total);
}

// Of n equal weights, the k-th score is above a new one with a chance of k / (n + 1).
std::vector<double> ConformalFactors(std::vector<HeldOutScore> scores) {
  std::ranges::sort(scores, {}, &HeldOutScore::value);
  std::map<double, double> of_groups;
  double total = 0;
  for (const HeldOutScore& score : scores) {
    of_groups[score.group] += score.weight;
    total += score.weight;
  }
  const auto rows = static_cast<double>(scores.size());
  const double widening = 1 + 1 / EffectiveCount(of_groups);

  std::vector<double> factors;
  size_t next = 0;
  double below = 0;  // the weight of the scores before the next
  for (const double level : IntervalLevels()) {
    const double wanted = level * widening * total;
    while (next + 1 < scores.size() && below + scores[next].weight < wanted) {
      below += scores[next++].weight;
    }
    const double part = std::min(1.0, (wanted - below) / scores[next].weight);
    const double factor =
        std::lerp(next > 0 ? scores[next - 1].value : 0, scores[next].value, part);
    const bool backed = level * (rows + 1) <= rows * (1 + std::numeric_limits<double>::epsilon());
    factors.push_back(backed ? factor : std::numeric_limits<double>::quiet_NaN());
  }
  return factors;
}

}  // namespace uat
