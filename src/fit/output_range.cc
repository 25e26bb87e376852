#include "fit/output_range.h"

#include <limits>

#include "fit/samples.h"
#include "fit/standardize.h"

namespace uat {
namespace {

constexpr double kNoEnd = std::numeric_limits<double>::infinity();
// The least values of these activations, rounded down.
constexpr double kLeastOfSilu = -0.2785;
constexpr double kLeastOfGelu = -0.1701;

}  // namespace

std::pair<double, double> ValueRange(Activation activation) {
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

Box TargetLimits(const Model& model, const Observations& data, const Team& team) {
  const Network* network = model.inner_network();
  if (network == nullptr) return {};
  const auto [least, most] = ValueRange(network->architecture().layers().back().activation);
  if (least == -kNoEnd) return {};

  const Coordinates unscaled = UnscaledCoordinates(data);
  const Box targets = Extent(Samples(data, unscaled, team), data.targets);
  Box limits;
  for (int64_t output = 0; output < model.outputs(); ++output) {
    const Scaling::Column& column = model.output_scaling()[output];
    const double lower = std::min(column.Unscaled(least), column.Unscaled(most));
    const double upper = std::max(column.Unscaled(least), column.Unscaled(most));
    limits.lower.push_back(targets.lower[output] < lower ? -kNoEnd : lower);
    limits.upper.push_back(targets.upper[output] > upper ? kNoEnd : upper);
  }
  return limits;
}

}  // namespace uat
