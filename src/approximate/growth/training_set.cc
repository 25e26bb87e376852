#include "approximate/growth/training_set.h"

#include <algorithm>
#include <numeric>

#include "base/vectors.h"

namespace uat {
namespace {

// Some samples are always held out, or nothing would show that a network had overfitted.
constexpr double kMostInSet = 0.9;
// Of the worst ratio in the set. Samples a little below it will be the worst after the next steps.
constexpr double kAboutAsBad = 0.8;
// Beside their mean. Unbounded, Lawson's weights end on a few samples, and the rest drift.
constexpr double kLeastLawsonWeight = 0.1;
constexpr double kMostLawsonWeight = 100;

}  // namespace

void TrainingSet::Draw(int64_t samples, double wanted, Random& random) {
  members_.resize(samples);
  lawson_.clear();
  const auto all = static_cast<double>(samples);
  const double size = std::reduce(members_.begin(), members_.end());
  const double chance = (std::min(wanted, kMostInSet * all) - size) / (all - size);
  for (double& member : members_) member = random.Uniform() < chance ? 1 : member;
  members_.front() = 1;
}

std::vector<double> TrainingSet::Weights(int64_t samples) {
  members_.resize(samples);
  lawson_.resize(samples, 1);
  std::vector<double> weights(samples);
  std::ranges::transform(members_, lawson_, weights.begin(), std::multiplies());
  return weights;
}

void TrainingSet::AddWorst(const Misfit& misfit, int64_t most) {
  double worst_member = 0;
  std::vector<double> others = misfit.ratios;
  for (size_t row = 0; row < members_.size(); ++row) {
    if (members_[row] != 0) worst_member = std::max(worst_member, std::exchange(others[row], 0));
  }
  for (const int64_t row : LargestFirst(others, most)) {
    if (others[row] > kAboutAsBad * worst_member) members_[row] = 1;
  }
}

void TrainingSet::Reweigh(const Misfit& misfit) {
  const double size = std::reduce(members_.begin(), members_.end());
  const double typical = Dot(misfit.ratios, members_) / size;
  for (size_t row = 0; row < lawson_.size(); ++row) {
    if (members_[row] != 0) lawson_[row] *= 1 + misfit.ratios[row] / typical;
  }
  const double mean = Dot(lawson_, members_) / size;
  for (size_t row = 0; row < lawson_.size(); ++row) {
    if (members_[row] == 0) continue;
    lawson_[row] = std::clamp(lawson_[row] / mean, kLeastLawsonWeight, kMostLawsonWeight);
  }
}

}  // namespace uat
