#include "fit/sine_basis.h"

#include <algorithm>
#include <numbers>

#include "base/monomials.h"
#include "base/random.h"
#include "base/vectors.h"

namespace uat {
namespace {

// One piece's units at most, for one input, two, and more. More units mean fewer pieces, but a
// slower call, and a solve that costs their cube. With two inputs a call then costs about twice
// that of a 2-16-16-1 network.
constexpr int64_t kMostUnits[] = {25, 128, 500};

// The floor under the error, as a share of the goal. With more inputs the waves miss a polynomial
// by tens of times the size of one term (any_black_scholes).
constexpr double kFloorOverGoal = 3e-3;
// Below this the weights would cancel beyond the precision of a double.
constexpr double kLeastFloor = 1e-17;

constexpr int64_t kCandidatesForFrequency = 10;

double ErrorFloor(double resolution) { return std::max(kFloorOverGoal * resolution, kLeastFloor); }

// sin(εu)/ε is u - ε²u³/6.
double SlowestFrequency(double floor) { return std::sqrt(6 * floor); }

double Radius(int64_t degree, double floor) {
  const auto order = static_cast<double>(degree + 1);
  double factorial = 1;
  for (int64_t factor = 2; factor <= degree + 1; ++factor) factorial *= static_cast<double>(factor);
  return 2 * std::pow(floor * factorial, 1 / order);
}

// Points of the unit ball, each as far as can be from the earlier ones and their opposites, which
// give the same units. The seed is fixed, so that a basis depends only on its arguments.
std::vector<std::vector<double>> SpreadFrequencies(int64_t dimensions, int64_t count) {
  Random random(0);
  std::vector candidates(kCandidatesForFrequency * count, std::vector<double>(dimensions));
  std::vector<double> gaps;  // squared
  for (std::vector<double>& candidate : candidates) {
    for (double& value : candidate) value = random.Normal();
    const double length = std::pow(random.Uniform(), 1 / static_cast<double>(dimensions));
    Multiply(candidate, length / Norm(candidate));
    gaps.push_back(length * length);
  }
  std::vector<std::vector<double>> chosen;
  while (std::ssize(chosen) < count) {
    const std::vector<double>& next =
        chosen.emplace_back(candidates[std::ranges::max_element(gaps) - gaps.begin()]);
    for (size_t index = 0; index < candidates.size(); ++index) {
      const std::vector<double>& other = candidates[index];
      gaps[index] = std::min(gaps[index],
                             Dot(next, next) + Dot(other, other) - 2 * std::abs(Dot(next, other)));
    }
  }
  return chosen;
}

// The first unit for each input is so slow that it is that input, to within the floor. That spares
// the largest terms of a small cell the floor of the other units. The other sines stand for the
// higher odd monomials, and cosines for the even ones, of which the piece's bias is the first.
Stack SineLayer(std::span<const int64_t> inputs, int64_t all_inputs, int64_t degree, double floor) {
  const int64_t dimensions = std::ssize(inputs);
  int64_t counts[] = {0, 0};
  for (int64_t power = 2; power <= degree; ++power) {
    counts[power % 2] += Monomials(dimensions - 1, power);
  }
  const auto [cosines, sines] = counts;
  const auto frequencies = SpreadFrequencies(dimensions, std::max(cosines, sines));
  Stack layer{Architecture({{all_inputs, dimensions + sines + cosines, {Activation::kSin}}}), {}};
  layer.parameters.resize(layer.architecture.parameter_count());
  const Matrix<double> weights(layer.parameters.data(), all_inputs + 1,
                               dimensions + sines + cosines);
  for (int64_t index = 0; index < dimensions; ++index) {
    weights[inputs[index]][index] = SlowestFrequency(floor);
  }
  const double radius = Radius(degree, floor);
  for (int64_t wave = 0; wave < sines + cosines; ++wave) {
    const std::vector<double>& frequency = frequencies[wave < sines ? wave : wave - sines];
    for (int64_t index = 0; index < dimensions; ++index) {
      weights[inputs[index]][dimensions + wave] = radius * frequency[index];
    }
    weights[all_inputs][dimensions + wave] = wave < sines ? 0 : std::numbers::pi / 2;
  }
  return layer;
}

std::vector<double> QuarterTurnOn(const Stack& layer) {
  std::vector<double> parameters = layer.parameters;
  for (double& phase : layer.architecture.Bias(parameters.data(), 0)) phase += std::numbers::pi / 2;
  return parameters;
}

}  // namespace

// In few inputs one more degree adds little, and nothing at all to an even or an odd function.
std::vector<int64_t> Degrees(int64_t dimensions) {
  const int64_t most = kMostUnits[std::min<int64_t>(dimensions, std::ssize(kMostUnits)) - 1];
  const int64_t step = dimensions <= 3 ? 2 : 1;
  std::vector<int64_t> degrees = {1};
  for (int64_t degree = 2; Monomials(dimensions, degree) <= most; degree += step) {
    degrees.push_back(degree);
  }
  return degrees;
}

SineBasis::SineBasis(std::span<const int64_t> inputs, int64_t all_inputs, int64_t degree,
                     double resolution)
    : degree_(degree),
      dimensions_(std::ssize(inputs)),
      slowest_(SlowestFrequency(ErrorFloor(resolution))),
      layer_(
          std::make_shared<Stack>(SineLayer(inputs, all_inputs, degree, ErrorFloor(resolution)))),
      sines_(layer_->architecture, layer_->parameters),
      cosines_(layer_->architecture, QuarterTurnOn(*layer_)) {}

}  // namespace uat
