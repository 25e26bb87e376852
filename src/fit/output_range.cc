#include "fit/output_range.h"

#include <limits>

namespace uat {
namespace {

constexpr double kNoEnd = std::numeric_limits<double>::infinity();
// Their least values, rounded down.
constexpr double kLeastOfSilu = -0.2785;
constexpr double kLeastOfGelu = -0.1701;

std::pair<double, double> EndsOf(Activation activation) {
  switch (activation.kind) {
    case Activation::kSigmoid:
      return {0, 1};
    case Activation::kTanh:
    case Activation::kSin:
      return {-1, 1};
    case Activation::kRelu:
    case Activation::kSoftplus:
      return {0, kNoEnd};
    case Activation::kLeakyRelu:
      return {activation.constant > 0 ? -kNoEnd : 0, kNoEnd};
    case Activation::kElu:
      return {std::min(0.0, -activation.constant), kNoEnd};
    case Activation::kSilu:
      return {kLeastOfSilu, kNoEnd};
    case Activation::kGelu:
      return {kLeastOfGelu, kNoEnd};
    case Activation::kIdentity:
      break;
  }
  return {-kNoEnd, kNoEnd};
}

}  // namespace

Box TargetLimits(const Model& model, const Observations& data, const Team& team) {
  const Network* network = model.inner_network();
  if (network == nullptr) return {};
  const auto [least, most] = EndsOf(network->architecture().layers().back().activation);
  if (least == -kNoEnd) return {};

  Box limits;
  for (const Scaling::Column& column : model.output_scaling().columns()) {
    limits.lower.push_back(std::min(column.Unscaled(least), column.Unscaled(most)));
    limits.upper.push_back(std::max(column.Unscaled(least), column.Unscaled(most)));
  }
  std::vector<double> passed(2 * model.outputs());
  for (int64_t row = 0; row < data.targets.rows(); ++row) {
    if (!data.Counts(row)) continue;
    for (int64_t output = 0; output < model.outputs(); ++output) {
      if (data.targets(row, output) < limits.lower[output]) passed[2 * output] = 1;
      if (data.targets(row, output) > limits.upper[output]) passed[2 * output + 1] = 1;
    }
  }
  team.Max(passed);
  for (int64_t output = 0; output < model.outputs(); ++output) {
    if (passed[2 * output] > 0) limits.lower[output] = -kNoEnd;
    if (passed[2 * output + 1] > 0) limits.upper[output] = kNoEnd;
  }
  return limits;
}

}  // namespace uat
