#include "fit/spread/small_regression.h"

#include "base/vectors.h"
#include "fit/samples.h"
#include "network/create.h"
#include "network/forward.h"

namespace uat {
namespace {

// Enough to keep the weights of exact targets from growing without need.
constexpr double kSlightPenalty = 1e-5;
constexpr int64_t kMostSecondOrderRegression = 700;  // parameters
constexpr int64_t kLbfgsStepsForOne = 4;             // step of Levenberg-Marquardt
// The factor on the last layer's random start, so that the first outputs are near 0.
constexpr double kFirstOutputWeights = 0.1;

}  // namespace

SmallRegression::SmallRegression(int64_t inputs, int64_t width, int64_t outputs, bool noisy,
                                 uint64_t seed)
    : architecture_(Architecture::Uniform(inputs, {&width, width > 0 ? 1U : 0U}, outputs,
                                          {Activation::kTanh})),
      noisy_(noisy) {
  Random random(seed);
  run_.parameters = RandomStart(architecture_, random);
  Multiply(std::span(run_.parameters).subspan(architecture_.offset(architecture_.depth() - 1)),
           kFirstOutputWeights);
  run_.penalty = noisy ? 0 : kSlightPenalty;
}

void SmallRegression::Train(const RegressionRows& rows, int64_t steps, int threads) {
  const Observations table{.inputs = rows.inputs,
                           .targets = rows.targets,
                           .weights = {},
                           .jacobians = {},
                           .emphasis = rows.weights};
  const Coordinates plain = UnscaledCoordinates(table);
  Monitor monitor({}, {.threads = threads}, nullptr);
  const Samples samples(table, plain, monitor.team());
  Method method{.steps = steps, .evidence = noisy_ ? Evidence::kCautious : Evidence::kOff};
  if (architecture_.parameter_count() > kMostSecondOrderRegression) {
    method = {.optimizer = Optimizer::kLbfgs, .steps = kLbfgsStepsForOne * steps};
  }
  const Term residuals = samples.Residuals(std::vector<Loss>(samples.outputs()));
  const double penalty = run_.penalty;
  run_ = {.parameters = std::move(run_.parameters), .penalty = penalty};
  Optimize({architecture_, {residuals}, {penalty, noisy_}, monitor}, method, run_);
}

std::vector<double> SmallRegression::At(Matrix<const double> inputs) const {
  return Predictions(Network(architecture_, run_.parameters, {.threads = 1}), inputs);
}

}  // namespace uat
