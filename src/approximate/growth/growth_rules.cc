#include "approximate/growth/growth_rules.h"

#include <cmath>
#include <limits>

namespace uat {
namespace {

// The largest error falls in fits and starts, so its pace is taken over this many segments.
constexpr size_t kPaceSegments = 3;
// A segment of the next width costs about five of this one, but the pace nearly always slows. With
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

double SegmentsToAim(std::span<const double> records, double aim) {
  if (records.size() <= kPaceSegments) return 0;
  const double gain = records[records.size() - 1 - kPaceSegments] / records.back();
  const double pace = std::log(gain) / kPaceSegments;
  return pace > 0 ? std::log(records.back() / aim) / pace : std::numeric_limits<double>::infinity();
}

bool ShouldLeaveWidth(std::span<const double> records, double aim, bool converged, bool is_widest) {
  // After the first segment new samples join the training set, so it may move again.
  if (records.size() <= kPaceSegments) return converged && records.size() > 1;
  return SegmentsToAim(records, aim) >= (is_widest ? kPatienceOfWidest : kPatience);
}

int64_t NextWidth(int64_t width, FunctionRef<bool(int64_t)> allowed) {
  auto next = static_cast<int64_t>(std::ceil(kWidening * static_cast<double>(width)));
  const auto further = static_cast<int64_t>(kNearlyWidest * static_cast<double>(next));
  if (!allowed(further + 1)) next = further;
  while (next > width && !allowed(next)) --next;
  return next;
}

bool WideningFailed(double ratio, double record, int64_t parameters) {
  return parameters > kFewestParametersToJudge && ratio * kLeastGainFromWidening >= record;
}

}  // namespace uat
