#include "analysis/roots/system_search.h"

#include <algorithm>

#include "analysis/roots/elimination.h"

namespace uat {
namespace {

// More starts find more roots of a folded map, and make a target out of reach cost more. Each is
// the best of a few random points. tests/bench/solving.py counts the failures.
constexpr int kRestarts = 32;
constexpr int kDrawsForStart = 4;

constexpr int kMostNewtonSteps = 20;
constexpr int kMostUphillSteps = 2;

// Damping is a share of the largest diagonal entry.
constexpr int kMostDampedSteps = 100;
constexpr double kFirstDamping = 1e-3;
constexpr double kDampingRise = 4;
constexpr double kDampingFall = 8;

// A start is given up when a step gains less than this share of the sum of squares.
constexpr double kLeastGainShare = 1e-4;

}  // namespace

SystemSearch::SystemSearch(Equations& equations, std::pmr::memory_resource* memory)
    : equations_(equations),
      count_(equations.count()),
      best_(count_, memory),
      latest_(count_, memory),
      trial_(count_, memory),
      matrix_(count_ * count_, memory),
      step_(count_, memory),
      scales_(count_, memory) {}

void SystemSearch::Run() {
  for (int64_t index = 0; index < count_; ++index) {
    best_.x[index] = equations_.unknown(index).start();
  }
  equations_.Evaluate(best_);
  Random random(0);
  for (int start = 0; start <= kRestarts && !equations_.solved(); ++start) {
    if (start > 0) DrawStart(random);
    if (!best_.has_value) continue;
    FollowNewton();
    equations_.Settle();
    Descend(kLeastGainShare);
    equations_.Settle();
  }
  if (equations_.solved() || !equations_.nearest().has_value) return;
  best_ = equations_.nearest();
  Descend(0);
  equations_.Settle();
}

void SystemSearch::DrawStart(Random& random) {
  best_.has_value = false;
  for (int draw = 0; draw < kDrawsForStart; ++draw) {
    for (int64_t index = 0; index < count_; ++index) {
      trial_.x[index] = equations_.unknown(index).Across(random.Uniform());
    }
    equations_.Evaluate(trial_);
    if (trial_.has_value && (!best_.has_value || equations_.Gain(best_, trial_) > 0)) {
      best_ = trial_;
    }
  }
}

void SystemSearch::FollowNewton() {
  latest_ = best_;
  int uphill = 0;
  for (int step = 0; step < kMostNewtonSteps && uphill <= kMostUphillSteps; ++step) {
    if (equations_.solved() || !equations_.NewtonStep(latest_, trial_)) return;
    equations_.Evaluate(trial_);
    if (!trial_.has_value) return;
    latest_ = trial_;
    if (equations_.Gain(best_, trial_) > 0) {
      best_ = trial_;
    } else {
      ++uphill;
    }
  }
}

// Solves (JᵀJ + damping·I)·step = -Jᵀr in units of each unknown's scale, and sets the trial's x.
// Returns false if that goes nowhere.
bool SystemSearch::DampedStep(double damping) {
  const Matrix<const double> slopes(best_.slopes.data(), count_, count_);
  for (int64_t column = 0; column < count_; ++column) {
    double downhill = 0;
    for (int64_t row = 0; row < count_; ++row) {
      downhill -= slopes[row][column] * equations_.Residual(best_, row);
    }
    const Unknown& unknown = equations_.unknown(column);
    const bool blocked = best_.x[column] == (downhill > 0 ? unknown.upper() : unknown.lower());
    scales_[column] = blocked ? 0 : unknown.scale();
    step_[column] = scales_[column] * downhill;
  }
  const Matrix<double> normal(matrix_.data(), count_, count_);
  double largest = 0;
  for (int64_t left = 0; left < count_; ++left) {
    for (int64_t right = 0; right < count_; ++right) {
      double sum = 0;
      for (int64_t row = 0; row < count_; ++row) sum += slopes[row][left] * slopes[row][right];
      normal[left][right] = sum * scales_[left] * scales_[right];
    }
    largest = std::max(largest, normal[left][left]);
  }
  for (int64_t index = 0; index < count_; ++index) normal[index][index] += damping * largest;
  if (!Eliminate(matrix_, step_)) return false;
  for (int64_t index = 0; index < count_; ++index) {
    trial_.x[index] =
        equations_.unknown(index).Moved(best_.x[index], step_[index] * scales_[index]);
  }
  return trial_.x != best_.x;
}

void SystemSearch::Descend(double least_gain_share) {
  double damping = kFirstDamping;
  bool overshot = false;
  for (int step = 0; step < kMostDampedSteps; ++step) {
    if (equations_.solved() || !DampedStep(damping)) return;
    equations_.Evaluate(trial_);
    const double gain = trial_.has_value ? equations_.Gain(best_, trial_) : 0;
    if (!(gain > 0)) {
      damping *= kDampingRise;
      overshot = true;
      continue;
    }
    best_ = trial_;
    double squares = 0;
    for (int64_t index = 0; index < count_; ++index) {
      squares += equations_.Residual(best_, index) * equations_.Residual(best_, index);
    }
    // Damping that is still falling may be all that holds the steps back along a narrow valley.
    if (gain < least_gain_share * squares && overshot) return;
    damping /= kDampingFall;
  }
}

}  // namespace uat
