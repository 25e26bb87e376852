// AdamW (Loshchilov and Hutter, 2019) and SGD with momentum, on mini-batches. Each step is
// projected onto any limits on signs.
#include <algorithm>
#include <numbers>

#include "optimize/batches.h"
#include "optimize/objective.h"
#include "optimize/optimizer.h"
#include "optimize/packed_adamw.h"

namespace uat {
namespace {

// A run is recorded this often, and a long one at each epoch, or at this many steps if those are
// more.
constexpr int64_t kRecordsInRun = 100;
constexpr int64_t kStepsBetweenRecords = 200;
// The cosine schedule rises from zero over this part of the run, while the moments settle.
constexpr double kWarmUp = 0.02;
// A run has diverged if it ends this many times above both its start and the targets' variance.
constexpr double kDivergedLoss = 10;

// As in optax: epsilon is added to the root of the corrected second moment, and biases decay too.
void Update(Optimizer optimizer, const MiniBatches method, double rate,
            std::span<const double> gradient, std::span<double> parameters,
            std::span<double> state) {
  const double steps = ++state[0];
  double* const first = &state[1];
  double* const second = first + parameters.size();
  const double keep = 1 - rate * method.weight_decay;
  if (optimizer == Optimizer::kSgd) {
    for (size_t index = 0; index < parameters.size(); ++index) {
      first[index] = method.momentum * first[index] + gradient[index];
      const double move =
          method.nesterov ? gradient[index] + method.momentum * first[index] : first[index];
      parameters[index] = keep * parameters[index] - rate * move;
    }
    return;
  }
  const double corrected_rate = rate / (1 - std::pow(method.momentum, steps));
  const double correction = 1 / (1 - std::pow(method.beta2, steps));
  for (size_t index = 0; index < parameters.size(); ++index) {
    const double slope = gradient[index];
    first[index] = method.momentum * first[index] + (1 - method.momentum) * slope;
    second[index] = method.beta2 * second[index] + (1 - method.beta2) * slope * slope;
    parameters[index] =
        keep * parameters[index] -
        corrected_rate * first[index] / (std::sqrt(correction * second[index]) + method.epsilon);
  }
}

[[noreturn]] void FailDiverged(const Method& method, double step) {
  Fail(Fault::kDiverged, Name(method.optimizer), " diverged by step ", step,
       " with a learning_rate of ", method.mini_batches.learning_rate, "; try a smaller one");
}

template <class T>
class Stepper {
 public:
  Stepper(const Problem& problem, const Method& method)
      : method_(method),
        signs_(problem.signs),
        batches_(problem, method),
        objective_(problem, batches_.MostRows()),
        gradient_(problem.architecture.parameter_count()),
        fixed_(method.mini_batches.fixed_first_layer ? problem.architecture.offset(1) : 0) {}

  const Batches& batches() const { return batches_; }

  // Returns the batch's cost before the step.
  Cost Step(double rate, std::span<double> parameters, std::span<double> state) {
    const Cost cost = objective_.Evaluate(parameters, gradient_, &batches_.Next());
    if (!std::isfinite(cost.loss)) FailDiverged(method_, state[0]);
    Update(method_.optimizer, method_.mini_batches, rate, std::span(gradient_).subspan(fixed_),
           parameters.subspan(fixed_), state);
    Project(signs_, parameters);
    return cost;
  }

 private:
  const Method& method_;
  std::span<const Sign> signs_;
  Batches batches_;
  Objective<T> objective_;
  std::vector<double> gradient_;
  int64_t fixed_;  // this many parameters come before those that are trained
};

// A stepper that keeps its parameters and its state, as PackedAdamW does.
template <class T>
class OwningStepper {
 public:
  OwningStepper(const Problem& problem, const Method& method, std::span<const double> start)
      : stepper_(problem, method),
        parameters_(start.begin(), start.end()),
        state_(1 + 2 * start.size()) {}

  double Step(double rate) { return stepper_.Step(rate, parameters_, state_).loss; }
  std::span<const double> Parameters() const { return parameters_; }

 private:
  Stepper<T> stepper_;
  std::vector<double> parameters_;
  std::vector<double> state_;
};

double Rate(const Method& method, int64_t step) {
  if (!method.mini_batches.cosine) return method.mini_batches.learning_rate;
  const double part = (static_cast<double>(step) - 0.5) / static_cast<double>(method.steps);
  return method.mini_batches.learning_rate * std::min(1.0, part / kWarmUp) *
         (1 + std::cos(std::numbers::pi * part)) / 2;
}

template <class T, class AnyStepper = OwningStepper<T>>
void Descend(const Problem& problem, const Method& method, Run& run) {
  Objective<T> whole(problem);
  const double first_loss = whole.Evaluate(run.parameters).loss;
  RequireFiniteStart(first_loss);
  run.Record(run.parameters, first_loss, 0);

  AnyStepper stepper(problem, method, run.parameters);
  const int64_t in_epoch =
      CeilDivide(problem.terms.front().examples.total_rows(), method.mini_batches.batch_size);
  const int64_t interval =
      std::min(CeilDivide(method.steps, kRecordsInRun), std::max(in_epoch, kStepsBetweenRecords));
  double recent = 0;
  for (int64_t step = 1; step <= method.steps; ++step) {
    recent += stepper.Step(Rate(method, step)) / static_cast<double>(interval);
    if (!std::isfinite(recent)) FailDiverged(method, static_cast<double>(step));
    if (step % interval != 0 || step == method.steps) continue;
    const std::span<const double> parameters = stepper.Parameters();
    if (!AllFinite(parameters)) FailDiverged(method, static_cast<double>(step));
    run.Record(parameters, std::exchange(recent, 0), step);
    problem.monitor.Advance(static_cast<double>(interval) / static_cast<double>(method.steps));
  }
  const std::span<const double> parameters = stepper.Parameters();
  const double loss = whole.Evaluate(parameters).loss;
  const bool held = loss <= kDivergedLoss * std::max(first_loss, 1.0) && AllFinite(parameters);
  if (!held) FailDiverged(method, static_cast<double>(method.steps));
  run.Record(parameters, loss, method.steps);
}

}  // namespace

void Stochastic(const Problem& problem, const Method& method, Run& run) {
  if (PackedAdamW::Suits(problem, method)) return Descend<float, PackedAdamW>(problem, method, run);
  (method.mini_batches.in_float ? Descend<float> : Descend<double>)(problem, method, run);
}

double Epoch(const Problem& problem, const Method& method, std::span<double> parameters,
             std::span<double> state) {
  Stepper<double> stepper(problem, method);
  double mean = 0;
  for (int64_t batch = 0; batch < stepper.batches().in_epoch(); ++batch) {
    const Cost cost = stepper.Step(method.mini_batches.learning_rate, parameters, state);
    mean += cost.total() * stepper.batches().LastShare();
  }
  if (!AllFinite(parameters) || !AllFinite(state)) FailDiverged(method, state[0]);
  return mean;
}

}  // namespace uat
