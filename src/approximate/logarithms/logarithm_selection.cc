#include "approximate/logarithms/logarithm_selection.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "base/vectors.h"

namespace uat {
namespace {

// Factors on the error. Each logarithm must gain the first, and all together the second: lower ones
// take logarithms by chance (any_franke), and higher ones miss some that pay (any_borehole). A
// region has lost if its error rises by the third (the liquid in any_water).
constexpr double kGainOfEach = 1.02;
constexpr double kGainOfAll = 2;
constexpr double kClearLoss = 1.2;

double MeanError(ErrorsWithFlags errors, const Flags& flags) {
  const std::vector<double> each = errors(flags);
  return std::reduce(each.begin(), each.end()) / static_cast<double>(each.size());
}

// Flips one allowed flag at a time while that pays. Returns the mean error with the prices added.
double FlipWhileItPays(ErrorsWithFlags errors, const Flags& allowed, Flags& flags) {
  const auto cost = [&] {
    return MeanError(errors, flags) +
           std::log(kGainOfEach) * static_cast<double>(std::ranges::count(flags, true));
  };
  double least = cost();
  for (bool improved = true; std::exchange(improved, false);) {
    for (size_t index = 0; index < flags.size(); ++index) {
      if (!allowed[index]) continue;
      flags[index].flip();
      if (const double flipped = cost(); flipped < least) {
        least = flipped;
        improved = true;
      } else {
        flags[index].flip();
      }
    }
  }
  return least;
}

// The flag that raises one of the errors the most, if that is a clear loss.
std::optional<size_t> MostHarmful(ErrorsWithFlags errors, Flags flags) {
  const std::vector<double> with = errors(flags);
  std::optional<size_t> harmful;
  double most = std::log(kClearLoss);
  for (size_t index = 0; index < flags.size(); ++index) {
    if (!flags[index]) continue;
    flags[index] = false;
    const double loss = std::ranges::max(Moved(with, -1, errors(flags)));
    flags[index] = true;
    if (loss > most) harmful = index;
    most = std::max(most, loss);
  }
  return harmful;
}

}  // namespace

Flags SelectLogarithms(int64_t candidates, ErrorsWithFlags errors, bool none_may_lose) {
  const Flags none(candidates);
  Flags allowed(candidates, true);
  while (true) {
    // The logarithms of a product pay only together, so the descent starts from both ends.
    Flags from_none = none;
    Flags from_all = allowed;
    const double cost_from_none = FlipWhileItPays(errors, allowed, from_none);
    const double cost_from_all = FlipWhileItPays(errors, allowed, from_all);
    const Flags& best = cost_from_all < cost_from_none ? from_all : from_none;
    const std::optional<size_t> harmful = none_may_lose ? MostHarmful(errors, best) : std::nullopt;
    if (!harmful) {
      const double gain = MeanError(errors, none) - MeanError(errors, best);
      return gain > std::log(kGainOfAll) ? best : none;
    }
    allowed[*harmful] = false;
  }
}

}  // namespace uat
