#include "approximate/pieces/level_choice.h"

#include <algorithm>

#include "approximate/pieces/refinement_rules.h"

namespace uat {
namespace {

class LevelChooser {
 public:
  LevelChooser(std::span<const int64_t> degrees, double aim, double floor,
               FunctionRef<LevelRatios(int64_t)> ratios_at)
      : degrees_(degrees), aim_(aim), floor_(floor), ratios_at_(ratios_at) {}

  LevelChoice Choose(int64_t level) const {
    if (Passes(level)) {
      while (level > 0 && Passes(level - 1)) --level;
      return {LevelChoice::kPassed, level, ShareOfAimAt(level)};
    }
    if (IsAtFloor(level)) return {LevelChoice::kAtFloor, level};
    const double at_top = RatioAtTopDegree(level);
    const bool raises = at_top < std::min(aim_, Ratio(level));
    return {raises ? LevelChoice::kRaiseDegree : LevelChoice::kHalve, level, 1, at_top};
  }

 private:
  double Ratio(int64_t level) const { return ratios_at_(level).worst; }
  bool IsTop(int64_t level) const { return level + 1 == std::ssize(degrees_); }
  Attempt AttemptAt(int64_t level) const { return {degrees_[level], Ratio(level)}; }

  // Only the error of the values falls geometrically with the degree. So for the rate of
  // convergence, each slope counts as it would if that error were magnified as at the top degree.
  Attempt AttemptForRate(int64_t level) const {
    const double magnified = SlopeOverValue(degrees_.back()) / SlopeOverValue(degrees_[level]);
    return {degrees_[level], std::max(Ratio(level), magnified * ratios_at_(level).of_slopes)};
  }

  double ShareOfAimAt(int64_t level) const {
    const int64_t lower = ComparisonLevel(degrees_, level);
    if (lower < 0 || Ratio(level) <= floor_) return 1;
    return ShareOfAim(AttemptForRate(lower), AttemptForRate(level));
  }

  bool Passes(int64_t level) const {
    return Ratio(level) <= aim_ && Ratio(level) <= ShareOfAimAt(level) * aim_;
  }

  bool IsAtFloor(int64_t level) const {
    const int64_t lower = ComparisonLevel(degrees_, level);
    return Ratio(level) <= floor_ &&
           (lower < 0 ? IsTop(level) : Stagnates(AttemptAt(lower), AttemptAt(level)));
  }

  double RatioAtTopDegree(int64_t level) const {
    if (IsTop(level)) return Ratio(level);
    const int64_t lower = ComparisonLevel(degrees_, level);
    if (lower < 0) return 0;
    return PredictedRatio(AttemptForRate(lower), AttemptForRate(level), degrees_.back());
  }

  std::span<const int64_t> degrees_;
  double aim_;
  double floor_;
  FunctionRef<LevelRatios(int64_t)> ratios_at_;
};

}  // namespace

LevelChoice ChooseLevel(std::span<const int64_t> degrees, int64_t level, double aim, double floor,
                        FunctionRef<LevelRatios(int64_t level)> ratios_at) {
  return LevelChooser(degrees, aim, floor, ratios_at).Choose(level);
}

}  // namespace uat
