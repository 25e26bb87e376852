#include "optimize/damped_system.h"

#include "base/vectors.h"
#include "kernels/lapack.h"

namespace uat {
namespace {

// The method can cycle, so after a few rounds it only holds more parameters, which must end.
constexpr int kRoundsThatRelease = 3;
constexpr int kMostRounds = 10;

}  // namespace

DampedSystem::DampedSystem(const Problem& problem, Matrix<const double> matrix,
                           std::span<const double> start)
    : problem_(problem),
      matrix_(matrix),
      arena_(Arena<double>::SizeOf(matrix.rows, matrix.rows)),
      room_(arena_.Take(matrix.rows, matrix.rows)),
      held_(matrix.rows) {
  for (size_t index = 0; index < problem.signs.size(); ++index) {
    held_[index] = problem.signs[index] != Sign::kAny && start[index] == 0;
  }
}

bool DampedSystem::Factorize(const Penalty& penalty, double damping) {
  diagonal_.resize(matrix_.rows);
  free_.clear();
  for (int64_t row = 0; row < matrix_.rows; ++row) {
    diagonal_[row] = matrix_[row][row] + damping;
    if (!held_[row]) free_.push_back(row);
  }
  penalty.ForEachRun(problem_.architecture, [&](int64_t first, int64_t end) {
    for (int64_t row = first; row < end; ++row) diagonal_[row] += 2 * penalty.strength;
  });
  for (int64_t row = 0; row < free_count(); ++row) {
    const double* const from = matrix_[free_[row]];
    double* const to = room_[row];
    to[row] = diagonal_[free_[row]];
    for (int64_t column = row + 1; column < free_count(); ++column) {
      to[column] = from[free_[column]];
    }
  }
  return free_.empty() || uat::Factorize(factor());
}

void DampedSystem::Solve(std::span<double> vector) const {
  std::vector<double> part(free_.size());
  for (size_t index = 0; index < free_.size(); ++index) part[index] = vector[free_[index]];
  if (!free_.empty()) uat::Solve(factor(), part);
  std::ranges::fill(vector, 0);
  for (size_t index = 0; index < free_.size(); ++index) vector[free_[index]] = part[index];
}

std::optional<double> DampedSystem::DeterminedParameters(const Penalty& penalty) {
  if (!Factorize(penalty, 0) || free_.empty()) return std::nullopt;
  return static_cast<double>(free_.size()) - 2 * penalty.strength * TraceOfInverse(factor());
}

double DampedSystem::RowTimes(int64_t row, std::span<const double> vector) const {
  double sum = diagonal_[row] * vector[row] +
               Dot(matrix_.Row(row).subspan(row + 1), vector.subspan(row + 1));
  for (int64_t before = 0; before < row; ++before) sum += matrix_[before][row] * vector[before];
  return sum;
}

// The held parameters go to 0, and the others make up for that.
std::vector<double> DampedSystem::StepWithHeld(std::span<const double> parameters,
                                               std::span<const double> gradient) const {
  std::vector<double> step(gradient.begin(), gradient.end());
  for (int64_t held = 0; held < matrix_.rows; ++held) {
    if (!held_[held] || parameters[held] == 0) continue;
    for (const int64_t row : free_) {
      step[row] -= matrix_[std::min(row, held)][std::max(row, held)] * parameters[held];
    }
  }
  Solve(step);
  for (int64_t index = 0; index < matrix_.rows; ++index) {
    step[index] = held_[index] ? -parameters[index] : -step[index];
  }
  return step;
}

// Returns whether the set has changed.
bool DampedSystem::UpdateHeld(std::span<const double> parameters, std::span<const double> gradient,
                              std::span<const double> step, bool releases) {
  bool changed = false;
  for (int64_t index = 0; index < std::ssize(problem_.signs); ++index) {
    const Sign sign = problem_.signs[index];
    if (sign == Sign::kZero || (held_[index] && !releases)) continue;
    const bool holds = held_[index] ? !Forbids(sign, gradient[index] + RowTimes(index, step))
                                    : Forbids(sign, parameters[index] + step[index]);
    changed |= holds != held_[index];
    held_[index] = holds;
  }
  return changed;
}

std::optional<std::vector<double>> DampedSystem::Step(std::span<const double> parameters,
                                                      std::span<const double> gradient,
                                                      const Penalty& penalty, double damping) {
  for (int round = 1;; ++round) {
    if (!Factorize(penalty, damping)) return std::nullopt;
    std::vector<double> step = StepWithHeld(parameters, gradient);
    if (round == kMostRounds ||
        !UpdateHeld(parameters, gradient, step, round <= kRoundsThatRelease)) {
      return step;
    }
  }
}

}  // namespace uat
