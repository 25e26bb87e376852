#include "approximate/growth/growth_rules.h"

#include <cmath>
#include <limits>

namespace uat {
namespace {

// The largest error falls in fits and starts, so its rate of convergence is taken over this many
// segments.
constexpr size_t kSegmentsForRate = 3;
// A segment of the next width costs about five of this one, but the rate nearly always slows. With
// more patience models are smaller and take longer (franke, ishigami). The widest has no successor
// to leave its work to.
constexpr double kPatience = 12;
constexpr double kPatienceOfWidest = 60;

// This nearly doubles the parameters of a deep network, so all the narrower ones together cost a
// fraction of the last.
constexpr double kWidening = 1.35;
// A width that is within this factor of the widest is passed over for that.
constexpr double kNearlyWidest = 7.0 / 6;

// Doubling the parameters gains a smooth function a factor of 3 or more, and a jump nothing. But
// until a network can resolve the function at all, as one of a few hundred parameters may not, it
// need not gain anything.
constexpr double kLeastGainFromWidening = 1.3;
constexpr int64_t kFewestParametersToJudge = 250;

}  // namespace

double SegmentsToAim(std::span<const double> least_ratios, double aim) {
  if (least_ratios.size() <= kSegmentsForRate) return 0;
  const double gain =
      least_ratios[least_ratios.size() - 1 - kSegmentsForRate] / least_ratios.back();
  const double rate = std::log(gain) / kSegmentsForRate;
  return rate > 0 ? std::log(least_ratios.back() / aim) / rate
                  : std::numeric_limits<double>::infinity();
}

bool ShouldLeaveWidth(std::span<const double> least_ratios, double aim, bool converged,
                      bool is_widest) {
  // After the first segment new samples join the training set, so it may move again.
  if (least_ratios.size() <= kSegmentsForRate) return converged && least_ratios.size() > 1;
  return SegmentsToAim(least_ratios, aim) >= (is_widest ? kPatienceOfWidest : kPatience);
}

int64_t NextWidth(int64_t width, FunctionRef<bool(int64_t)> allowed) {
  auto next = static_cast<int64_t>(std::ceil(kWidening * static_cast<double>(width)));
  const auto further = static_cast<int64_t>(kNearlyWidest * static_cast<double>(next));
  if (!allowed(further + 1)) next = further;
  while (next > width && !allowed(next)) --next;
  return next;
}

bool WideningFailed(double ratio, double least_before, int64_t parameters) {
  return parameters > kFewestParametersToJudge && ratio * kLeastGainFromWidening >= least_before;
}

}  // namespace uat
