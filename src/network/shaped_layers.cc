#include "network/shaped_layers.h"

#include <algorithm>

#include "network/forward.h"

namespace uat {
namespace {

// Enough random points to find a unit's mean and spread to about a tenth.
constexpr int64_t kPointsToRescale = 64;
// As in RandomStart: units must not all bend at the same place.
constexpr double kShapedBiasSpread = 0.5;

enum class Role { kFree, kRising, kFalling, kConvex };

// The roles that a rule's units take in turn. A narrow layer has only the first few.
std::vector<Role> RolesInTurn(const ShapeRule& rule, int64_t inputs) {
  const auto shaped = std::ssize(rule.Inputs());
  const bool convex = !rule.convex.empty();
  const bool only_monotone = shaped > std::ssize(rule.convex);
  std::vector<Role> roles = {convex ? Role::kConvex : Role::kRising};
  if (shaped < inputs) roles.push_back(Role::kFree);
  if (only_monotone) roles.push_back(Role::kFalling);
  if (convex && only_monotone) roles.push_back(Role::kRising);
  if (convex) roles.push_back(Role::kConvex);
  return roles;
}

// What the weighted sum of a unit in this role may do.
Trend AllowedTo(Role role, ShapeClaim::Kind kind) {
  if (role == Role::kFree) return {};
  if (kind == ShapeClaim::kConvex) return role == Role::kConvex ? kTrendUp : Trend{};
  return role == Role::kFalling ? kTrendDown : kTrendUp;
}

// Units are dealt out to the blocks in turn. A claim knows nothing of the other blocks' units, and
// so cannot read them.
std::vector<Trend> AllowedInHidden(const Architecture& layers, int64_t layer, const Shape& shape,
                                   const ShapeClaim& claim) {
  const std::vector<Role> roles = RolesInTurn(claim.rule(), layers.inputs());
  const int64_t blocks = BlockCount(shape, layers.outputs());
  std::vector<Trend> allowed(layers[layer].outputs, kTrendUnknown);
  size_t turn = 0;
  for (int64_t unit = &claim.rule() - shape.rules().data(); unit < std::ssize(allowed);
       unit += blocks) {
    allowed[unit] = AllowedTo(roles[turn++ % roles.size()], claim.kind());
  }
  return allowed;
}

std::vector<Trend> AllowedInLast(int64_t outputs, const ShapeClaim& claim) {
  std::vector<Trend> allowed(outputs, kTrendUnknown);
  for (const int64_t output : claim.rule().outputs) allowed[output] = kTrendUp;
  return allowed;
}

// Forbids each sign of a weight that would let its unit do more than it may.
void Restrict(std::span<const Trend> inputs, std::span<const Trend> allowed, Matrix<Sign> signs) {
  for (int64_t input = 0; input < signs.rows; ++input) {
    for (int64_t unit = 0; unit < signs.columns; ++unit) {
      Sign& sign = signs[input][unit];
      if (!inputs[input].IsWithin(allowed[unit])) sign = sign | Sign::kNonPositive;
      if (!inputs[input].Negated().IsWithin(allowed[unit])) sign = sign | Sign::kNonNegative;
    }
  }
}

// Gives each unit's weighted sum a spread of 1 on these points, about a random mean.
void Rescale(Matrix<const double> points, Random& random, Matrix<double> weights,
             std::span<double> bias) {
  for (int64_t unit = 0; unit < weights.columns; ++unit) {
    double mean = 0;
    double square = 0;
    for (int64_t point = 0; point < points.rows; ++point) {
      double sum = 0;
      for (int64_t input = 0; input < weights.rows; ++input) {
        sum += points[point][input] * weights[input][unit];
      }
      mean += sum / kPointsToRescale;
      square += sum * sum / kPointsToRescale;
    }
    // Without a bias, the mean cannot be taken off. A sum that hardly varies is not blown up.
    constexpr double kLeastVariance = 0.1;
    const double variance = bias.empty() ? square : square - mean * mean;
    const double factor = 1 / std::sqrt(std::max(variance, kLeastVariance));
    for (int64_t input = 0; input < weights.rows; ++input) weights[input][unit] *= factor;
    if (!bias.empty()) bias[unit] = kShapedBiasSpread * random.Normal() - factor * mean;
  }
}

}  // namespace

bool Suits(Activation activation, const Shape& shape) {
  if (shape.any_convex()) return IsIncreasingAndConvex(activation);
  return shape.empty() || IsIncreasing(activation);
}

int64_t BlockCount(const Shape& shape, int64_t outputs) {
  for (const ShapeRule& rule : shape.rules()) outputs -= std::ssize(rule.outputs);
  return std::ssize(shape.rules()) + (outputs > 0 ? 1 : 0);
}

Signs SignsFor(const Architecture& layers, const Shape& shape) {
  return SignsFor(layers, shape, {}, 0);
}

Signs SignsFor(const Architecture& layers, const Shape& shape, std::span<const double> parameters,
               int64_t kept) {
  if (shape.empty()) return {};
  Signs signs(layers.parameter_count(), Sign::kAny);
  for (const ShapeClaim& claim : ClaimsOf(shape)) {
    std::vector<Trend> trends = claim.OfInputs(layers.inputs());
    for (int64_t layer = 0; layer < layers.depth(); ++layer) {
      std::vector<Trend> allowed;
      if (layer + 1 == layers.depth()) {
        allowed = AllowedInLast(layers.outputs(), claim);
      } else if (layer < kept) {
        allowed = ShapeClaim::OfSums(layers.Weights(parameters.data(), layer), trends);
      } else {
        allowed = AllowedInHidden(layers, layer, shape, claim);
      }
      Restrict(trends, allowed, layers.Weights(signs.data(), layer));
      trends = std::move(allowed);
      for (Trend& trend : trends) trend = claim.After(layers[layer].activation, trend);
    }
  }
  return signs;
}

void AdaptStart(const Architecture& layers, std::span<const Sign> signs, Random& random,
                std::span<double> parameters, int64_t first) {
  if (signs.empty()) return;
  for (int64_t index = layers.offset(first); index < layers.parameter_count(); ++index) {
    if (Forbids(signs[index], parameters[index])) parameters[index] *= -1;
  }
  Project(signs, parameters);

  std::vector<double> values(kPointsToRescale * layers.inputs());
  for (double& value : values) value = random.Normal();
  for (int64_t layer = 0; layer < layers.depth(); ++layer) {
    const Matrix<const double> points(values.data(), kPointsToRescale, layers[layer].inputs);
    if (layer >= first) {
      Rescale(points, random, layers.Weights(parameters.data(), layer),
              layers.Bias(parameters.data(), layer));
    }
    const Network alone(
        Architecture({layers[layer]}),
        {parameters.begin() + layers.offset(layer), parameters.begin() + layers.offset(layer + 1)},
        {.threads = 1});
    values = Predictions(alone, points);
  }
}

}  // namespace uat
