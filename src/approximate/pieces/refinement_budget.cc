#include "approximate/pieces/refinement_budget.h"

#include <algorithm>

#include "base/limits.h"

namespace uat {
namespace {

// The defaults at an effort of 1: eight megabytes, and about half a minute on two cores.
constexpr double kDefaultPieceParameters = 1e6;
constexpr double kWorkOfPieces = 4e11;

}  // namespace

double RefinementBudget::DefaultParameters() const {
  const double usual = kDefaultPieceParameters * std::max(1.0, search_.settings.effort);
  const double reduction =
      static_cast<double>(search_.samples.outputs()) / static_cast<double>(width_);
  return std::min(usual * reduction, 0.5 * kMaxParameters);
}

bool RefinementBudget::Replace(const LocalNetwork& old, const LocalNetwork& next) {
  const int64_t most = search_.settings.max_parameters.value_or(std::llround(DefaultParameters()));
  tally_.Add(next);
  tally_.Remove(old);
  if (tally_.total() + borders_.parameter_count() <= most) return true;
  tally_.Add(old);
  tally_.Remove(next);
  out_of_parameters_ = true;
  return false;
}

bool RefinementBudget::IsWorkSpent() const {
  return work_ >= kWorkOfPieces * search_.settings.effort;
}

double RefinementBudget::ShareSpent() const {
  const double effort = search_.settings.effort;
  const auto evaluations = static_cast<double>(search_.samples.evaluations());
  const auto parameters = static_cast<double>(tally_.total());
  return std::max({work_ / (kWorkOfPieces * effort),
                   evaluations / static_cast<double>(search_.MaxLabels()) / std::min(1.0, effort),
                   parameters / std::max<double>(DefaultParameters() * std::min(1.0, effort),
                                                 search_.settings.max_parameters.value_or(0))});
}

}  // namespace uat
