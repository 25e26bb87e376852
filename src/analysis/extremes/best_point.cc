#include "analysis/extremes/best_point.h"

#include "base/random.h"
#include "network/backward.h"
#include "network/forward.h"

namespace uat {
namespace {

// Enough to cross the box, and then halve the steps down to rounding.
constexpr int kSteps = 120;

// First steps, as shares of each side.
constexpr double kExploringStep = 0.05;
constexpr double kSharpeningStep = 0.002;

// Rprop's factors (Riedmiller and Braun, 1993).
constexpr double kGrowth = 1.2;
constexpr double kShrinkage = 0.5;

// The time for each row of a step forward and back through a few rows, over that for one row of a
// large batch.
constexpr double kStepCost = 16;

}  // namespace

BestPoint::BestPoint(const Network& network, const Sides& box, SignedOutput output)
    : network_(network), box_(box), output_(output) {
  for (const Interval& side : box) point_.push_back(side.Middle());
}

double BestPoint::ClimbWork(const Network& network) {
  return kSteps * kStepCost * network.packed<double>().row_work();
}

void BestPoint::Keep(Matrix<const double> points, Matrix<const double> outputs) {
  for (int64_t row = 0; row < points.rows; ++row) {
    const double value = output_.sign * outputs[row][output_.index];
    if (!std::isfinite(value) || value <= value_) continue;
    value_ = value;
    std::ranges::copy(points.Row(row), point_.begin());
  }
}

void BestPoint::Try(Matrix<const double> points) {
  Keep(points, Evaluator<double>(network_.packed<double>(), points.rows).Forward(points));
}

void BestPoint::Explore(int64_t starts) {
  Random random(0);
  std::vector<double> points = point_;
  for (int64_t start = 1; start < starts; ++start) {
    for (const Interval& side : box_) {
      points.push_back(std::lerp(side.low, side.high, random.Uniform()));
    }
  }
  Climb(std::move(points), kExploringStep);
}

void BestPoint::Sharpen() { Climb(point_, kSharpeningStep); }

// Each coordinate follows the sign of its derivative, with a step that grows until that turns. This
// needs no scale, and copes with kinks and the box's faces.
void BestPoint::Climb(std::vector<double> starts, double first_step) {
  const Packed<double>& packed = network_.packed<double>();
  const Matrix<double> points(starts.data(), std::ssize(starts) / packed.inputs(), packed.inputs());
  std::vector<double> steps(starts.size(), first_step);
  Tape<double> tape(packed, points.rows);
  const Matrix<double> gradients = tape.Inputs(points.rows);
  for (int count = 0; count < kSteps; ++count) {
    const Matrix<double> outputs = tape.Forward(points);
    Keep(points, outputs);
    for (int64_t row = 0; row < points.rows; ++row) {
      std::ranges::fill(outputs.Row(row), 0);
      outputs[row][output_.index] = output_.sign;
    }
    Backward<double>(tape, nullptr);
    packed.Pull(0, tape.Values(0), gradients);
    for (int64_t row = 0; row < points.rows; ++row) {
      for (int64_t input = 0; input < points.columns; ++input) {
        const Interval& side = box_[input];
        double& step = steps[row * points.columns + input];
        step *= (gradients[row][input] > 0) == (step > 0) ? kGrowth : -kShrinkage;
        step = std::clamp(step, -kExploringStep, kExploringStep);
        points[row][input] =
            std::clamp(points[row][input] + step * side.Width(), side.low, side.high);
      }
    }
  }
}

}  // namespace uat
