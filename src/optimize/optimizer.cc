#include "optimize/optimizer.h"

#include <algorithm>
#include <array>

namespace uat {
namespace {

// In the order of Optimizer.
constexpr std::array<std::string_view, 4> kOptimizerNames = {"lm", "lbfgs", "adamw", "sgd"};

// A history that reaches this length loses every other entry.
constexpr size_t kLongestHistory = 512;

void Thin(std::vector<double>& values) {
  for (size_t index = 0; 2 * index < values.size(); ++index) values[index] = values[2 * index];
  values.resize((values.size() + 1) / 2);
}

}  // namespace

std::string_view Name(Optimizer optimizer) {
  return kOptimizerNames[static_cast<size_t>(optimizer)];
}

void Run::Record(std::span<const double> new_parameters, double new_loss, int64_t step) {
  if (new_parameters.data() != parameters.data()) {
    std::ranges::copy(new_parameters, parameters.begin());
  }
  loss = new_loss;
  steps = step;
  const auto at = static_cast<double>(step);
  const size_t count = history_steps.size();
  // The last entry is always the latest. It stays for good once it is as far on as the others are
  // apart.
  if (count > 2 &&
      history_steps[count - 1] - history_steps[count - 2] < history_steps[1] - history_steps[0]) {
    history_steps.pop_back();
    history_losses.pop_back();
  } else if (count == kLongestHistory) {
    Thin(history_steps);
    Thin(history_losses);
  }
  history_steps.push_back(at);
  history_losses.push_back(loss);
  if (observer) observer(*this);
}

void Optimize(const Problem& problem, const Method& method, Run& run) {
  run.penalty = problem.penalty.strength;
  Project(problem.signs, run.parameters);
  if (IsStochastic(method.optimizer)) return Stochastic(problem, method, run);
  (method.optimizer == Optimizer::kLbfgs ? Lbfgs : LevenbergMarquardt)(problem, method, run);
}

void RequireFiniteStart(double loss) {
  if (std::isfinite(loss)) return;
  Fail(Fault::kDiverged, "the loss overflows before the first step, though the data are finite; ",
       "they are too large for the model's scaling");
}

}  // namespace uat
