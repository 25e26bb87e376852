#include "approximate/pieces/refinement_rules.h"

#include <algorithm>
#include <cmath>

namespace uat {
namespace {

// Most functions converge faster as the degree rises, by about this factor. A smaller one halves
// cells needlessly (any_wave), and a larger one pays for a high degree's samples only to halve the
// cell after all (any_black_scholes).
constexpr double kSpeedingUp = 1.5;

// Below this degree, the fall of the error says little of how it will go on.
constexpr int64_t kLeastDegreeToJudge = 3;

// At a kink the error falls by less than this factor with each degree, and the peak between a
// cell's samples is up to five times the largest at them. Small cells of a low degree then do
// better than a higher degree, for fewer samples (any_crease).
constexpr double kLeastGainOfDegree = 1.5;
constexpr double kAimOfSlowFit = 0.6;

// The order of convergence is measured from the round that had this many times fewer cells.
constexpr int64_t kGrowthForOrder = 4;
// The error is taken to fall at least as this power of the cells, as it does at a kink in three
// inputs. Cells that pass leave the count, so the median of the rest can stand still when the end
// is near.
constexpr double kLeastOrder = 0.5;

// Until cells are small enough to resolve a function, halving them gains nothing, so a tenth of the
// budget is spent before giving up. Once they are, convergence is far quicker, so the projected
// cells must also be this many times more than can be afforded.
constexpr double kShareBeforeGivingUp = 0.1;
constexpr double kProjectionMargin = 30;

// The logarithm of the gain for each degree.
double RateOfConvergence(Attempt lower, Attempt current) {
  return std::log(lower.ratio / current.ratio) / static_cast<double>(current.degree - lower.degree);
}

}  // namespace

bool Stagnates(Attempt lower, Attempt current) {
  return !(RateOfConvergence(lower, current) >= std::log(kLeastGainOfDegree));
}

double PredictedRatio(Attempt lower, Attempt current, int64_t top_degree) {
  if (current.degree >= top_degree) return current.ratio;
  if (current.degree < kLeastDegreeToJudge) return 0;
  if (Stagnates(lower, current)) return current.ratio;
  const double rate = RateOfConvergence(lower, current);
  return current.ratio *
         std::exp(-kSpeedingUp * rate * static_cast<double>(top_degree - current.degree));
}

double ShareOfAim(Attempt lower, Attempt current) {
  return current.degree >= kLeastDegreeToJudge && Stagnates(lower, current) ? kAimOfSlowFit : 1;
}

// About half the top degree takes a small share of its samples and its time, and already shows how
// fast the error falls.
int64_t FirstLevel(std::span<const int64_t> degrees) {
  const int64_t wanted = std::max(kLeastDegreeToJudge, degrees.back() / 2);
  return std::ranges::upper_bound(degrees, wanted) - degrees.begin() - 1;
}

// Two degrees lower, since one may add nothing to an even or an odd function.
int64_t ComparisonLevel(std::span<const int64_t> degrees, int64_t level) {
  return std::ranges::upper_bound(degrees, degrees[level] - 2) - degrees.begin() - 1;
}

std::optional<double> ProjectedCells(std::span<const RoundRecord> rounds, double aim) {
  const RoundRecord& now = rounds.back();
  const auto earlier = std::find_if(rounds.rbegin(), rounds.rend(), [&](const RoundRecord& round) {
    return kGrowthForOrder * round.cells <= now.cells;
  });
  if (earlier == rounds.rend()) return std::nullopt;
  const double order =
      std::log(earlier->median_ratio / now.median_ratio) /
      std::log(static_cast<double>(now.cells) / static_cast<double>(earlier->cells));
  return static_cast<double>(now.cells) *
         std::pow(now.median_ratio / aim, 1 / std::max(kLeastOrder, order));
}

bool ShouldGiveUp(double projected_cells, int64_t cells, double share_spent) {
  const double affordable = static_cast<double>(cells) / share_spent;
  return share_spent >= kShareBeforeGivingUp && projected_cells > kProjectionMargin * affordable;
}

}  // namespace uat
