#include "network/shape_proof.h"

#include <algorithm>

namespace uat {
namespace {

Trend Times(double factor, Trend trend) {
  if (factor == 0) return {};
  if (std::isnan(factor)) return kTrendUnknown;
  return factor > 0 ? trend : trend.Negated();
}

// For a claim of convexity: the logarithm is concave, and the exponential has softplus's shape.
Trend AfterLogarithm(const ShapeClaim& claim, Trend before) {
  return claim.kind() == ShapeClaim::kConvex && before.varies ? kTrendDown : before;
}
Trend AfterExponential(const ShapeClaim& claim, Trend before) {
  return claim.After({Activation::kSoftplus}, before);
}

bool Proves(const Network& network, const ShapeClaim& claim) {
  std::vector<Trend> trends = claim.OfInputs(network.inputs());
  for (int64_t input = 0; input < network.inputs(); ++input) {
    const Scaling::Column& column = network.input_scaling()[input];
    if (column.logarithmic) trends[input] = AfterLogarithm(claim, trends[input]);
    trends[input] = Times(1 / column.scale, trends[input]);
  }
  const Architecture& layers = network.architecture();
  for (int64_t layer = 0; layer < layers.depth(); ++layer) {
    trends = ShapeClaim::OfSums(layers.Weights(network.parameters().data(), layer), trends);
    for (Trend& trend : trends) trend = claim.After(layers[layer].activation, trend);
  }
  return std::ranges::all_of(claim.rule().outputs, [&](int64_t output) {
    const Scaling::Column& column = network.output_scaling()[output];
    const Trend scaled = Times(column.scale, trends[output]);
    return (column.logarithmic ? AfterExponential(claim, scaled) : scaled).IsWithin(kTrendUp);
  });
}

}  // namespace

bool IsIncreasing(Activation activation) {
  switch (activation.kind) {
    case Activation::kIdentity:
    case Activation::kSigmoid:
    case Activation::kTanh:
    case Activation::kRelu:
    case Activation::kSoftplus:
      return true;
    case Activation::kLeakyRelu:
    case Activation::kElu:
      return activation.constant >= 0;
    case Activation::kSilu:
    case Activation::kGelu:
    case Activation::kSin:
      break;
  }
  return false;
}

// A constant above 1 would make the slope fall at 0.
bool IsIncreasingAndConvex(Activation activation) {
  return IsIncreasing(activation) && activation.constant <= 1 &&
         activation.kind != Activation::kSigmoid && activation.kind != Activation::kTanh;
}

std::vector<Trend> ShapeClaim::OfInputs(int64_t inputs) const {
  std::vector<Trend> trends(inputs);
  if (kind_ == kConvex) {
    for (const int64_t input : rule_->convex) trends[input].varies = true;
    return trends;
  }
  for (const int64_t input : rule_->increasing) trends[input] = kTrendUp;
  for (const int64_t input : rule_->decreasing) {
    trends[input] = trends[input].varies ? kTrendUnknown : kTrendDown;
  }
  return trends;
}

Trend ShapeClaim::After(Activation activation, Trend before) const {
  if (!before.varies || activation.kind == Activation::kIdentity) return before;
  if (kind_ == kMonotone) return IsIncreasing(activation) ? before : kTrendUnknown;
  return IsIncreasingAndConvex(activation) && !before.down ? kTrendUp : kTrendUnknown;
}

std::vector<Trend> ShapeClaim::OfSums(Matrix<const double> weights, std::span<const Trend> inputs) {
  std::vector<Trend> sums(weights.columns);
  for (int64_t input = 0; input < weights.rows; ++input) {
    for (int64_t unit = 0; inputs[input].varies && unit < weights.columns; ++unit) {
      const Trend term = Times(weights[input][unit], inputs[input]);
      Trend& sum = sums[unit];
      sum = {sum.varies || term.varies, sum.up || term.up, sum.down || term.down};
    }
  }
  return sums;
}

std::vector<ShapeClaim> ClaimsOf(const Shape& shape) {
  std::vector<ShapeClaim> claims;
  for (const ShapeRule& rule : shape.rules()) {
    if (rule.monotone()) claims.emplace_back(rule, ShapeClaim::kMonotone);
    if (!rule.convex.empty()) claims.emplace_back(rule, ShapeClaim::kConvex);
  }
  return claims;
}

bool HasShape(const Network& network, const Shape& shape) {
  return std::ranges::all_of(ClaimsOf(shape),
                             [&](const ShapeClaim& claim) { return Proves(network, claim); });
}

}  // namespace uat
