// What the optimisers share: their settings, and the record of a run.
#pragma once

#include <array>
#include <functional>
#include <limits>
#include <string_view>
#include <vector>

#include "optimize/problem.h"

namespace uat {

enum class Optimizer { kLevenbergMarquardt, kLbfgs, kAdamW, kSgd };

inline constexpr std::array<Optimizer, 4> kOptimizers = {
    Optimizer::kLevenbergMarquardt, Optimizer::kLbfgs, Optimizer::kAdamW, Optimizer::kSgd};

std::string_view Name(Optimizer optimizer);
inline bool IsStochastic(Optimizer optimizer) {
  return optimizer == Optimizer::kAdamW || optimizer == Optimizer::kSgd;
}

// How Levenberg-Marquardt sets the penalty's strength.
enum class Evidence {
  kOff,       // it stays as given
  kMacKay,    // it follows the evidence rule
  kCautious,  // it follows that rule, made stronger
};

// Levenberg-Marquardt and L-BFGS have converged when no entry of the gradient passes the first
// tolerance, or a step gains less than the second times the larger of the objective and 1.
struct Convergence {
  double gradient_tolerance = 0;
  double loss_tolerance = 0;
  // For Levenberg-Marquardt: or when ten steps lower the objective by less than this part of it.
  double least_gain = 0;
  int64_t max_evaluations = std::numeric_limits<int64_t>::max();
};

// AdamW and SGD. Whoever runs them sets all of these.
struct MiniBatches {
  int64_t batch_size = 0;
  double learning_rate = 0;
  bool cosine = false;
  bool shuffle = false;
  double momentum = 0;  // AdamW's first moment too
  bool nesterov = false;
  double beta2 = 0;
  double epsilon = 0;
  double weight_decay = 0;
  bool in_float = false;
  bool fixed_first_layer = false;  // it keeps the parameters that it starts with
};

struct Method {
  Optimizer optimizer = Optimizer::kLevenbergMarquardt;
  int64_t steps = 0;  // updates of the parameters
  uint64_t seed = 0;
  Convergence convergence{};
  Evidence evidence = Evidence::kOff;
  double damping = 0;  // that Levenberg-Marquardt starts with; 0 picks one
  // Whether it corrects each step again and again, and not just once. That takes a fit to exact
  // values much further in the same time.
  bool chord_steps = false;
  MiniBatches mini_batches{};
};

// An optimiser updates this as it goes, so it is sound whenever the run is interrupted.
struct Run {
  enum Stop { kStepLimit, kEvaluationLimit, kConverged };

  std::vector<double> parameters;
  double loss = std::numeric_limits<double>::infinity();  // without the penalty
  Stop stop = kStepLimit;
  int64_t steps = 0;
  int64_t corrections = 0;  // of chord steps; each costs a little more than a gradient
  double penalty = 0;
  double damping = 0;
  std::vector<double> history_steps{};
  std::vector<double> history_losses{};

  // Called after each Record.
  std::function<void(const Run&)> observer{};

  void Record(std::span<const double> new_parameters, double new_loss, int64_t step);
};

// Improves run.parameters. Fails with kDiverged if it cannot keep the loss finite.
void Optimize(const Problem& problem, const Method& method, Run& run);

// The optimisers, which Optimize picks among.
void LevenbergMarquardt(const Problem& problem, const Method& method, Run& run);
void Lbfgs(const Problem& problem, const Method& method, Run& run);
void Stochastic(const Problem& problem, const Method& method, Run& run);

// One pass of AdamW or SGD over the rows, at a constant rate. `state` holds the count of steps,
// then two moments for each parameter. Returns the mean of the batches' objectives.
double Epoch(const Problem& problem, const Method& method, std::span<double> parameters,
             std::span<double> state);

void RequireFiniteStart(double loss);

}  // namespace uat
