#include "approximate/linear/signed_least_squares.h"

#include <algorithm>

#include "base/vectors.h"

namespace uat {
namespace {

// In exact arithmetic the method ends by itself, after a few steps for each function.
constexpr int64_t kMostStepsForFunction = 12;
// A function of which less than this part is new to the fit is lost in rounding.
constexpr double kLeastNewPart = 1e-14;

// The basis and the target are kept rotated, so that the members' first entries form a triangle.
class SignedFit {
 public:
  SignedFit(Matrix<double> basis, std::span<double> target, std::span<const Sign> signs)
      : basis_(basis), target_(target), signs_(signs), coefficients_(basis.rows) {
    for (int64_t function = 0; function < basis.rows; ++function) {
      least_norms_.push_back(kLeastNewPart * Norm(basis.Row(function)));
    }
  }

  const std::vector<double>& coefficients() const { return coefficients_; }

  // False if no function would remove more than `least_gain` from the residual.
  bool Step(double least_gain) {
    const int64_t function = BestToJoin(least_gain);
    if (function < 0) return false;
    Join(function);
    while (!MoveTowardSolution()) {
    }
    // Only rounding lets a function leave at once, and it would do so again and again.
    if (coefficients_[function] == 0)
      least_norms_[function] = std::numeric_limits<double>::infinity();
    return true;
  }

 private:
  std::span<double> NewPart(int64_t function) const {
    return basis_.Row(function).subspan(members_.size());
  }

  // The function that would lower the residual most, or -1. Members are passed over.
  int64_t BestToJoin(double least_gain) const {
    const std::span<const double> residual = target_.subspan(members_.size());
    int64_t best = -1;
    for (int64_t function = 0; function < basis_.rows; ++function) {
      if (coefficients_[function] != 0) continue;
      const double correlation = Dot(NewPart(function), residual);
      if (Forbids(signs_[function], correlation)) continue;
      const double norm = Norm(NewPart(function));
      if (!(norm > least_norms_[function] && std::abs(correlation) > least_gain * norm)) continue;
      least_gain = std::abs(correlation) / norm;
      best = function;
    }
    return best;
  }

  // By a Householder reflection.
  void Join(int64_t function) {
    const std::span<double> own = NewPart(function);
    const double diagonal = -std::copysign(Norm(own), own[0]);
    std::vector<double> normal(own.begin(), own.end());
    normal[0] -= diagonal;
    const double factor = 1 / (diagonal * normal[0]);
    const auto reflect = [&](std::span<double> values) {
      AddScaled(values, factor * Dot(normal, values), normal);
    };
    for (int64_t other = 0; other < basis_.rows; ++other) {
      if (coefficients_[other] == 0) reflect(NewPart(other));
    }
    reflect(target_.subspan(members_.size()));
    std::ranges::fill(own, 0);
    own[0] = diagonal;
    members_.push_back(function);
  }

  // By Givens rotations, which restore the triangle of the later members.
  void Leave(int64_t place) {
    coefficients_[members_[place]] = 0;
    members_.erase(members_.begin() + place);
    for (; place < std::ssize(members_); ++place) {
      double* const own = basis_[members_[place]] + place;
      const double length = std::hypot(own[0], own[1]);
      const double cosine = own[0] / length;
      const double sine = own[1] / length;
      const auto rotate = [&](double* pair) {
        const double first = cosine * pair[0] + sine * pair[1];
        pair[1] = cosine * pair[1] - sine * pair[0];
        pair[0] = first;
      };
      for (int64_t function = 0; function < basis_.rows; ++function)
        rotate(basis_[function] + place);
      rotate(&target_[place]);
      own[1] = 0;
    }
  }

  // Of the members, without limits.
  std::vector<double> Solution() const {
    std::vector<double> solution(target_.begin(), target_.begin() + std::ssize(members_));
    for (int64_t place = std::ssize(members_) - 1; place >= 0; --place) {
      const std::span<const double> column = basis_.Row(members_[place]);
      solution[place] /= column[place];
      AddScaled(std::span(solution).first(place), -solution[place], column);
    }
    return solution;
  }

  // As far as the signs allow. True if that is all the way, and otherwise a member leaves.
  bool MoveTowardSolution() {
    const std::vector<double> solution = Solution();
    double part = 1;
    int64_t blocking = -1;
    for (int64_t place = 0; place < std::ssize(members_); ++place) {
      if (!Forbids(signs_[members_[place]], solution[place])) continue;
      const double now = coefficients_[members_[place]];
      const double until_zero = now / (now - solution[place]);
      if (blocking >= 0 && until_zero >= part) continue;
      part = until_zero;
      blocking = place;
    }
    for (int64_t place = 0; place < std::ssize(members_); ++place) {
      double& coefficient = coefficients_[members_[place]];
      coefficient = std::lerp(coefficient, solution[place], part);
    }
    Project(signs_, coefficients_);
    if (blocking >= 0) Leave(blocking);
    return blocking < 0;
  }

  Matrix<double> basis_;
  std::span<double> target_;
  std::span<const Sign> signs_;
  std::vector<double> coefficients_;
  std::vector<double> least_norms_;  // of the new part with which each function may join
  std::vector<int64_t> members_;     // in the order of the triangle
};

}  // namespace

void SignedLeastSquares(Matrix<double> basis, std::span<double> target, std::span<const Sign> signs,
                        double cutoff) {
  const double least_gain = cutoff * Norm(target);
  SignedFit fit(basis, target, signs);
  for (int64_t step = 0; step < kMostStepsForFunction * basis.rows; ++step) {
    if (!fit.Step(least_gain)) break;
  }
  std::ranges::copy(fit.coefficients(), target.begin());
}

}  // namespace uat
