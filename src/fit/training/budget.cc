#include "fit/training/budget.h"

#include <algorithm>

#include "optimize/normal_equations.h"

namespace uat {
namespace {

// A run with more work than this is costly. It is about twice that of a mini-batch candidate on a
// small table. Cheaper runs are never stopped early, since two folds of a few dozen rows would drop
// good candidates (yacht).
constexpr double kCostlyWork = 1e9;

// The steps of L-BFGS at an effort of 1. It gains little after the most, and fewer than the fewest
// hardly fill its memory.
constexpr int64_t kMostLbfgsSteps = 3000;
constexpr double kFewestLbfgsSteps = 48;

// A mini-batch run takes kMostEpochs, within these steps, but at least kLeastEpochs. Longer runs
// cost time on every noisy table, and shorter ones cost accuracy on the larger (power-plant).
constexpr int64_t kMostSteps = 12'000;
constexpr int64_t kFewestSteps = 2000;
constexpr int64_t kMostEpochs = 600;
constexpr int64_t kLeastEpochs = 10;
// Batches double, up to this, while the least epochs would take twice the most steps. Larger ones
// are quicker for each row, but leave too few steps.
constexpr int64_t kLargestBatch = 512;

// Adam moves every weight by about the rate, so a wide layer's sums move further: past 64 units the
// rate falls with the width.
constexpr double kRateTimesWidth = 64 * kUsualRate;
// Past 20,000 steps it falls with their root, since a long run gains more from less noise.
constexpr double kRateTimesRootOfSteps = 141 * kUsualRate;

}  // namespace

int64_t Scaled(int64_t count, double factor) {
  return std::max<int64_t>(1, std::llround(static_cast<double>(count) * factor));
}

double SecondOrderWork(int64_t residuals, int64_t parameters) {
  const auto size = static_cast<double>(parameters);
  // Factorising and inverting run well below the speed of syrk.
  return size * size * (static_cast<double>(residuals) + 2 * size) / 2;
}

double SecondOrderWork(const Samples& samples, const Architecture& architecture) {
  return SecondOrderWork(samples.total_residuals(), architecture.parameter_count());
}

double GradientWork(const Samples& samples, const Architecture& architecture) {
  return kGradientWork * static_cast<double>(architecture.parameter_count()) *
         static_cast<double>(samples.total_rows() * (1 + 2 * samples.slopes()));
}

bool AffordsSecondOrder(const Samples& samples, const Architecture& architecture, int64_t steps,
                        double work) {
  return static_cast<double>(steps) * SecondOrderWork(samples, architecture) <= work &&
         NormalEquations::Bytes(architecture.parameter_count()) <= NormalEquations::kMaxBytes;
}

bool IsCostly(const Trial& trial) {
  if (trial.stochastic()) return false;
  return trial.method.optimizer == Optimizer::kLbfgs ||
         static_cast<double>(trial.method.steps) *
                 SecondOrderWork(trial.samples, trial.architecture) >
             kCostlyWork;
}

int64_t AffordableSteps(const Trial& trial, const FitSettings& settings, Budget budget) {
  if (settings.optimizer.iterations) return *settings.optimizer.iterations;
  const double steps =
      trial.method.optimizer == Optimizer::kLbfgs
          ? std::clamp<double>(budget.work / GradientWork(trial.samples, trial.architecture),
                               kFewestLbfgsSteps, kMostLbfgsSteps)
          : std::clamp(budget.work / SecondOrderWork(trial.samples, trial.architecture),
                       budget.least_steps, budget.most_steps);
  return Scaled(static_cast<int64_t>(steps), settings.effort);
}

void Continue(Trial& trial, const FitSettings& settings, Budget budget) {
  trial.method.steps = AffordableSteps(trial, settings, budget);
  trial.method.damping = trial.run.damping;
  trial.penalty.strength = trial.run.penalty;
}

int64_t LbfgsSteps(const FitSettings& settings) {
  return settings.optimizer.iterations.value_or(Scaled(kMostLbfgsSteps, settings.effort));
}

Schedule ScheduleFor(int64_t rows, int64_t width, const FitSettings& settings, double length,
                     double most_rate) {
  int64_t batch_size = kUsualBatch;
  while (batch_size < kLargestBatch && kLeastEpochs * rows > 2 * kMostSteps * batch_size) {
    batch_size *= 2;
  }
  const OptimizerSettings& given = settings.optimizer;
  batch_size = given.batch_size.value_or(batch_size);

  const int64_t in_epoch = CeilDivide(rows, batch_size);
  const int64_t usual =
      Scaled(std::clamp(kMostEpochs * in_epoch, kFewestSteps, kMostSteps), length);
  const int64_t steps = Scaled(std::max(usual, kLeastEpochs * in_epoch), settings.effort);
  const double rate = std::min({most_rate, kRateTimesWidth / static_cast<double>(width),
                                kRateTimesRootOfSteps / std::sqrt(steps)});
  return {batch_size, given.iterations ? *given.iterations * in_epoch : steps,
          given.learning_rate.value_or(rate)};
}

int64_t WidestTrained(const Architecture& layers, bool stepped) {
  return stepped ? layers[1].outputs : layers.MaxWidth();
}

void Follow(const Schedule& schedule, Method& method) {
  method.steps = schedule.steps;
  method.mini_batches.batch_size = schedule.batch_size;
  method.mini_batches.learning_rate = schedule.learning_rate;
}

Trial NewTrial(const Samples& samples, const Architecture& architecture, Optimizer optimizer,
               const OptimizerSettings& settings, Evidence evidence, double weight_decay) {
  if (optimizer == Optimizer::kAdamW && settings.mini_batches.momentum == 1) {
    Fail(Fault::kInvalidArgument, "option \"momentum\" is 1; for adamw it must be less");
  }
  if (!settings.evidence.value_or(!settings.penalty)) {
    evidence = Evidence::kOff;
  } else if (settings.evidence && evidence == Evidence::kOff) {
    evidence = Evidence::kMacKay;
  }
  Trial trial{.architecture = architecture,
              .samples = samples,
              .method = {.optimizer = optimizer,
                         .convergence = settings.convergence,
                         .evidence = evidence,
                         .mini_batches = settings.mini_batches},
              .penalty = {settings.penalty.value_or(0), evidence != Evidence::kOff}};
  trial.method.mini_batches.weight_decay =
      settings.weight_decay.value_or(settings.penalty ? 0 : weight_decay);
  return trial;
}

}  // namespace uat
