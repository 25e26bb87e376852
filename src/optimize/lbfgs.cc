// Limited-memory BFGS with a strong-Wolfe line search (Nocedal and Wright, "Numerical
// Optimization", algorithms 7.4, 3.5 and 3.6). Under limits on signs, the line is projected onto
// them, and a parameter that the gradient pushes against its limit stays out of the direction.
#include <algorithm>
#include <deque>
#include <optional>

#include "base/vectors.h"
#include "optimize/objective.h"
#include "optimize/optimizer.h"

namespace uat {
namespace {

// Compared with a pass over the data, a longer memory than the usual ten costs little, and it saves
// steps.
constexpr size_t kMemory = 30;
// The book's values for the two Wolfe conditions.
constexpr double kSufficientDecrease = 1e-4;
constexpr double kFlatness = 0.9;
// A line search gives up after this many points, and until it has a bracket goes this much further
// each time.
constexpr int kMostTrials = 30;
constexpr double kExtension = 3;
// An interpolated trial keeps this part of the bracket's width from its ends.
constexpr double kMargin = 0.1;

struct Iterate {
  std::vector<double> parameters;
  std::vector<double> gradient;
  double loss = 0;
  double total = 0;     // with the penalty
  double distance = 0;  // along the line
  double slope = 0;     // of the total, along the line
};

// The least point of the cubic through two points' values and slopes, or else the middle.
double Interpolate(const Iterate& from, const Iterate& to) {
  const double width = to.distance - from.distance;
  const double excess = from.slope + to.slope - 3 * (to.total - from.total) / width;
  const double root = std::copysign(std::sqrt(excess * excess - from.slope * to.slope), width);
  const double part = 1 - (to.slope + root - excess) / (to.slope - from.slope + 2 * root);
  return from.distance +
         width * (std::isfinite(part) ? std::clamp(part, kMargin, 1 - kMargin) : 0.5);
}

class Solver {
 public:
  Solver(const Problem& problem, const Method& method)
      : problem_(problem), method_(method), objective_(problem) {}

  Run::Stop Minimize(Run& run) {
    Iterate here = At(run.parameters);
    RequireFiniteStart(here.total);
    run.Record(here.parameters, here.loss, 0);
    while (run.steps < method_.steps) {
      if (MaxNorm(here.gradient) <= method_.convergence.gradient_tolerance) return Run::kConverged;
      std::optional<Iterate> next = Search(here, Allowed(here, Direction(here.gradient)));
      if (!next && evaluations_ >= method_.convergence.max_evaluations) {
        return Run::kEvaluationLimit;
      }
      if (!next && memory_.empty()) return Run::kConverged;
      if (!next) {
        memory_.clear();
        continue;
      }
      Remember(here, *next);
      const bool small = here.total - next->total <=
                         method_.convergence.loss_tolerance * std::max(here.total, 1.0);
      here = std::move(*next);
      run.Record(here.parameters, here.loss, run.steps + 1);
      problem_.monitor.Advance(1 / static_cast<double>(method_.steps));
      if (small) return Run::kConverged;
    }
    return Run::kStepLimit;
  }

 private:
  struct Pair {
    std::vector<double> step;
    std::vector<double> change;  // in the gradient
    double product;
  };

  Iterate At(std::vector<double> parameters) {
    ++evaluations_;
    Iterate point{std::move(parameters), {}};
    Project(problem_.signs, point.parameters);
    point.gradient.resize(point.parameters.size());
    const Cost cost = objective_.Evaluate(point.parameters, point.gradient);
    point.gradient = ProjectedGradient(problem_.signs, point.parameters, std::move(point.gradient));
    point.loss = cost.loss;
    point.total = cost.total();
    return point;
  }

  // The two-loop recursion. With no memory, a unit step downhill.
  std::vector<double> Direction(std::vector<double> vector) const {
    std::vector<double> shares(memory_.size());
    for (size_t index = memory_.size(); index-- > 0;) {
      shares[index] = Dot(memory_[index].step, vector) / memory_[index].product;
      AddScaled(vector, -shares[index], memory_[index].change);
    }
    Multiply(vector, memory_.empty() ? 1 / Norm(vector)
                                     : memory_.back().product /
                                           Dot(memory_.back().change, memory_.back().change));
    for (size_t index = 0; index < memory_.size(); ++index) {
      const Pair& pair = memory_[index];
      AddScaled(vector, shares[index] - Dot(pair.change, vector) / pair.product, pair.step);
    }
    Multiply(vector, -1);
    return vector;
  }

  // A parameter that is at its limit may only leave it, and only downhill.
  std::vector<double> Allowed(const Iterate& here, std::vector<double> direction) const {
    for (size_t index = 0; index < problem_.signs.size(); ++index) {
      const bool at_limit = problem_.signs[index] != Sign::kAny && here.parameters[index] == 0;
      if (at_limit && direction[index] * here.gradient[index] >= 0) direction[index] = 0;
    }
    return direction;
  }

  // A point that meets the strong Wolfe conditions, or else the lowest with a sufficient decrease.
  std::optional<Iterate> Search(Iterate start, const std::vector<double>& direction) {
    start.distance = 0;
    start.slope = Dot(start.gradient, direction);
    Iterate low = start;
    std::optional<Iterate> high;
    for (int trial = 0; start.slope < 0 && trial < kMostTrials &&
                        evaluations_ < method_.convergence.max_evaluations;
         ++trial) {
      const double distance =
          high ? Interpolate(low, *high) : std::max(1.0, kExtension * low.distance);
      Iterate point = At(Moved(start.parameters, distance, direction));
      point.distance = distance;
      point.slope = Dot(point.gradient, direction);
      const bool lower =
          point.total <= start.total + kSufficientDecrease * distance * start.slope &&
          point.total < low.total && std::isfinite(point.slope);
      if (!lower) {
        high = std::move(point);
        continue;
      }
      if (std::abs(point.slope) <= -kFlatness * start.slope) return point;
      if (point.slope * (high ? high->distance - low.distance : 1) >= 0) high = low;
      low = std::move(point);
    }
    return low.distance > 0 ? std::optional(low) : std::nullopt;
  }

  void Remember(const Iterate& from, const Iterate& to) {
    Pair pair{Moved(to.parameters, -1, from.parameters), Moved(to.gradient, -1, from.gradient), 0};
    pair.product = Dot(pair.step, pair.change);
    if (pair.product <= 0) return;
    memory_.push_back(std::move(pair));
    if (memory_.size() > kMemory) memory_.pop_front();
  }

  const Problem& problem_;
  const Method& method_;
  Objective<double> objective_;
  std::deque<Pair> memory_;
  int64_t evaluations_ = 0;
};

}  // namespace

void Lbfgs(const Problem& problem, const Method& method, Run& run) {
  run.stop = Solver(problem, method).Minimize(run);
}

}  // namespace uat
