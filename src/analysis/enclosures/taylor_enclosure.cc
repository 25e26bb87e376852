// With s = steps·t and |s| <= reach, a unit is
//
//   sin(angle + s) = Σ sin⁽ᵏ⁾(angle)·sᵏ/k! for k up to p, give or take reachᵖ⁺¹/(p + 1)!
//
// and sᵏ/k! is the sum of Π (step·t)^power / power! over the monomials of degree k. The linear
// terms make the plane. Each higher one is at most its coefficient's size, and keeps its sign if
// all its powers are even. Degrees are added until the remainder no longer matters.
//
// A unit's terms have sizes that add up to at most |sin(angle)| + exp(reach) - 1, and rounding
// costs each a share that grows with the operations on it.
#include "analysis/enclosures/taylor_enclosure.h"

#include <numeric>

#include "base/monomials.h"
#include "base/vectors.h"

namespace uat {
namespace {

// These bound the time of one box. The degree is then 24 with up to two inputs, 16 with three, 10
// with four and 4 with ten.
constexpr int kMostDegree = 24;
constexpr int64_t kMostMonomials = 1024;
constexpr int64_t kMostUnits = 2048;

// The remainder no longer matters when it is this share of the higher terms. A lower share costs
// more degrees, and a higher one more boxes.
constexpr double kRemainderShare = 0.05;

// Two sines differ by less than this, whatever rounding does to their arguments.
constexpr double kMostError = 3;

constexpr double kCosineError = 4 * kRounding;

// Measured times for each unit, in the multiply-adds of a large product. A box that is small enough
// to be worth bounding needs about this degree, or all that are allowed.
constexpr double kWorkForWave = 4000;
constexpr double kWorkForDegree = 200;
constexpr double kWorkForMonomial = 50;
constexpr int kUsualDegree = 6;

int MostDegree(int64_t inputs) {
  int degree = 1;
  while (degree < kMostDegree && Monomials(inputs, degree + 1) <= kMostMonomials) ++degree;
  return degree;
}

// Where reachᵖ⁺¹/(p + 1)! is 1.
double MostReach(int degree) {
  double factorial = 1;
  for (int factor = 2; factor <= degree + 1; ++factor) factorial *= factor;
  return std::pow(factorial, 1.0 / (degree + 1));
}

EnclosureWork WorkToDegree(int64_t inputs, int64_t units, int degree) {
  const auto waves = static_cast<double>(units);
  const auto monomials = static_cast<double>(Monomials(inputs, degree));
  return {waves * kWorkForWave, waves * (kWorkForDegree * degree + kWorkForMonomial * monomials)};
}

}  // namespace

bool TaylorEnclosure::Suits(const Architecture& architecture) {
  const auto linear = [](const Layer& layer) {
    return layer.activation.kind == Activation::kIdentity;
  };
  return architecture[0].activation.kind == Activation::kSin &&
         (architecture.depth() == 2 || architecture.depth() == 3) &&
         std::ranges::all_of(std::span(architecture.layers()).subspan(1), linear) &&
         architecture.inputs() <= kMostInputs && architecture[0].outputs <= kMostUnits;
}

EnclosureWork TaylorEnclosure::Work(const Architecture& architecture) {
  const int degree = std::min(MostDegree(architecture.inputs()), kUsualDegree);
  return WorkToDegree(architecture.inputs(), architecture[0].outputs, degree);
}

double TaylorEnclosure::LastWork() const {
  const auto [enclose, bound] = WorkToDegree(packed_.inputs(), units(), expansion_.degree);
  return enclose + bound;
}

TaylorEnclosure::TaylorEnclosure(const Network& network)
    : packed_(network.packed<double>()),
      most_degree_(MostDegree(network.inputs())),
      most_reach_(MostReach(most_degree_)),
      radii_(network.inputs()),
      powers_(most_degree_ * network.inputs() * packed_[0].outputs()),
      waves_(packed_[0].outputs()),
      products_(network.inputs() * waves_.size()),
      remainders_(waves_.size()) {}

void TaylorEnclosure::Enclose(const Sides& box) {
  const PackedLayer<double>& layer = packed_[0];
  for (int64_t input = 0; input < layer.inputs(); ++input) {
    const Interval side = box[input];
    const double radius = std::max(side.high - side.Middle(), side.Middle() - side.low);
    radii_[input] = radius * (1 + 2 * kRounding) + kUnderflow;
  }
  // Two sums for the argument, and the kernel's sine, whose error is relative to its argument.
  const double error_share = kRounding * static_cast<double>(layer.inputs() + kOtherOperations);
  expansion_.output = -1;
  overflows_ = false;
  for (int64_t unit = 0; unit < units(); ++unit) {
    double angle = layer.bias[unit];
    double size = std::abs(angle);
    double reach = 0;
    double underflow = kUnderflow;  // an input or a product may be flushed to zero
    for (int64_t input = 0; input < layer.inputs(); ++input) {
      const double weight = layer.transposed[unit][input];
      angle += weight * box[input].Middle();
      size += std::abs(weight) * box[input].Magnitude();
      reach += std::abs(weight) * radii_[input];
      underflow += std::abs(weight) * kUnderflow;
    }
    overflows_ |= !(size + reach < kLargestSum);
    const double error = std::min(error_share * size + underflow, kMostError);
    waves_[unit] = {std::sin(angle), std::cos(angle), reach, error};
    for (int64_t input = 0; input < layer.inputs(); ++input) {
      Powers(input, 1)[unit] = Expands(unit) ? layer.transposed[unit][input] * radii_[input] : 0;
    }
  }
}

// Two linear layers are multiplied out. Their rounding, here and in the network, is then relative
// to the products' sizes, which may be far above the weights'.
TaylorEnclosure::Sum TaylorEnclosure::SumFor(int64_t output) const {
  const PackedLayer<double>& layer = packed_[1];
  Sum sum{std::vector(units(), 0.0)};
  double sizes = 0;
  double factors = 1;
  const auto add = [&](int64_t column, double factor) {
    const std::span<const double> weights = layer.transposed.Row(column);
    AddScaled(sum.weights, factor, weights);
    sum.bias += factor * layer.bias[column];
    const double size = std::abs(layer.bias[column]) + SumOfSizes(weights);
    sizes += size < kLargestSum ? std::abs(factor) * size : kUnbounded;
    factors += std::abs(factor);
  };
  if (packed_.depth() == 2) {
    add(output, 1);
  } else {
    for (int64_t column = 0; column < layer.outputs(); ++column) {
      add(column, packed_[2].transposed[output][column]);
    }
    sum.bias += packed_[2].bias[output];
    sizes += std::abs(packed_[2].bias[output]);
    sum.rounding =
        kRounding * static_cast<double>(units() + layer.outputs() + kOtherOperations) * sizes +
        kUnderflow * factors;
  }
  sum.amplitude = SumOfSizes(sum.weights);
  if (!(sizes < kLargestSum)) sum.rounding = kUnbounded;
  return sum;
}

// The sum's rounding is in proportion to its weights' sizes, which grow by at most the largest
// factor.
TaylorEnclosure::Sum TaylorEnclosure::SlopeOf(Sum sum, int64_t input) const {
  const std::span<const double> factors = packed_[0].weights.Row(input);
  std::ranges::transform(sum.weights, factors, sum.weights.begin(), std::multiplies());
  sum.bias = 0;
  const double growth = MaxNorm(factors);
  if (sum.rounding != kUnbounded) sum.rounding = (sum.rounding + kUnderflow) * growth;
  sum.amplitude = SumOfSizes(sum.weights);
  if (!(sum.amplitude < kLargestSum)) sum.rounding = kUnbounded;
  return sum;
}

// The sine's derivatives are the cosine, minus the sine, minus the cosine, and the sine again.
double TaylorEnclosure::Derivative(int64_t unit, int degree) const {
  const int order = expansion_.input ? degree + 1 : degree;
  const double size = order % 2 == 0 ? waves_[unit].sine : waves_[unit].cosine;
  return order % 4 < 2 ? size : -size;
}

// A term takes a sum over the units, and for each degree a few products and a sum over the inputs.
double TaylorEnclosure::RoundingShare() const {
  return kRounding *
         static_cast<double>(units() + (packed_.inputs() + 3) * most_degree_ + kOtherOperations);
}

// The term of degree 0, and the rounding that does not shrink with the box.
void TaylorEnclosure::StartExpansion(int64_t output, std::optional<int64_t> input) {
  const int64_t inputs = packed_.inputs();
  const std::vector<double>& weights = sum_.weights;
  expansion_ = {.output = output,
                .input = input,
                .middle = sum_.bias,
                .rises = std::vector(inputs, 0.0),
                .rest = {},
                .rounding = sum_.rounding,
                .blame = std::vector(inputs, 0.0)};
  double sizes = std::abs(sum_.bias);
  for (int64_t unit = 0; unit < units(); ++unit) {
    const Wave& wave = waves_[unit];
    const double weight = std::abs(weights[unit]);
    if (Expands(unit)) expansion_.middle += weights[unit] * Derivative(unit, 0);
    remainders_[unit] = Expands(unit) ? weight * wave.reach : 0;
    sizes += weight * (Expands(unit) ? std::abs(Derivative(unit, 0)) : 1);
    // The kernel's cosine also errs where its argument is small.
    expansion_.rounding += weight * (wave.error + (input ? kCosineError : 0));
  }
  expansion_.rounding += RoundingShare() * sizes + kUnderflow * (1 + sum_.amplitude);
}

std::span<double> TaylorEnclosure::Powers(int64_t input, int power) {
  return std::span(powers_).subspan(((power - 1) * packed_.inputs() + input) * units(), units());
}

void TaylorEnclosure::AddDegree(int degree) {
  expansion_.degree = degree;
  const double inverse = 1.0 / degree;
  for (int64_t input = 0; degree > 1 && input < packed_.inputs(); ++input) {
    std::ranges::transform(Powers(input, degree - 1), Powers(input, 1),
                           Powers(input, degree).begin(),
                           [&](double lower, double step) { return lower * step * inverse; });
  }
  for (int64_t unit = 0; unit < units(); ++unit) {
    products_[unit] = sum_.weights[unit] * Derivative(unit, degree);
  }
  AddTerms({}, 0, degree, std::span(products_).first(units()));
}

// Shares the `left` powers in every way among the inputs from this one on. `product` holds each
// unit's term so far.
void TaylorEnclosure::AddTerms(Monomial monomial, int64_t input, int left,
                               std::span<const double> product) {
  if (input + 1 < packed_.inputs()) {
    AddTerms(monomial, input + 1, left, product);
    const std::span<double> next = std::span(products_).subspan((input + 1) * units(), units());
    for (int power = 1; power < left; ++power) {
      monomial[input] = power;
      std::ranges::transform(product, Powers(input, power), next.begin(), std::multiplies());
      AddTerms(monomial, input + 1, left - power, next);
    }
  }
  monomial[input] = left;
  AddTerm(monomial, Dot(product, Powers(input, left)));
}

void TaylorEnclosure::AddTerm(const Monomial& monomial, double coefficient) {
  if (expansion_.degree == 1) {
    expansion_.rises[std::ranges::find(monomial, 1) - monomial.begin()] = coefficient;
    return;
  }
  const bool even = std::ranges::all_of(monomial, [](int power) { return power % 2 == 0; });
  expansion_.rest = expansion_.rest.Plus(Interval{even ? 0.0 : -1.0, 1}.Times(coefficient));
  const double blame = std::abs(coefficient) / expansion_.degree;
  for (int64_t input = 0; input < packed_.inputs(); ++input) {
    expansion_.blame[input] += blame * monomial[input];
  }
}

// Brings the units' remainders up to this degree, and returns their sum.
double TaylorEnclosure::NextRemainders(int degree) {
  const double inverse = 1.0 / (degree + 1);
  for (int64_t unit = 0; unit < units(); ++unit) remainders_[unit] *= waves_[unit].reach * inverse;
  return std::reduce(remainders_.begin(), remainders_.end());
}

// Each unit's remainder, with the rounding of its higher terms, is blamed on the inputs as they
// make up its reach.
void TaylorEnclosure::AddRemainders() {
  const std::vector<double>& weights = sum_.weights;
  double total = 0;
  for (int64_t unit = 0; unit < units(); ++unit) {
    const double weight = std::abs(weights[unit]);
    const double remainder = Expands(unit) ? remainders_[unit] + RoundingShare() * weight *
                                                                     std::expm1(waves_[unit].reach)
                                           : weight;
    if (remainder == 0) continue;
    total += remainder;
    for (int64_t input = 0; input < packed_.inputs(); ++input) {
      const double step = std::abs(packed_[0].transposed[unit][input]) * radii_[input];
      expansion_.blame[input] += remainder * (step / waves_[unit].reach);
    }
  }
  expansion_.rest = expansion_.rest.Widened(total);
}

void TaylorEnclosure::Expand(int64_t output, std::optional<int64_t> input) {
  sum_ = input ? SlopeOf(SumFor(output), *input) : SumFor(output);
  StartExpansion(output, input);
  for (int degree = 1; degree <= most_degree_; ++degree) {
    AddDegree(degree);
    const double remainder = NextRemainders(degree);
    if (remainder <= kRemainderShare * (expansion_.rest.Width() + expansion_.rounding)) break;
  }
  AddRemainders();
  expansion_.rest = expansion_.rest.WidenedByShare(kMostMonomials * kRounding);  // for its own sum
  if (expansion_.rest.Width() <= expansion_.rounding) std::ranges::fill(expansion_.blame, 0);
}

UpperBound TaylorEnclosure::Bound(SignedOutput output, std::optional<int64_t> along) {
  if (overflows_) return NoBound(packed_.inputs());
  if (expansion_.output != output.index || expansion_.input != along) Expand(output.index, along);
  if (sum_.rounding == kUnbounded) return NoBound(packed_.inputs());

  UpperBound bound{.slopes = {}, .rounding = expansion_.rounding, .blame = expansion_.blame};
  bound.plane_top = output.sign * expansion_.middle + expansion_.rest.Times(output.sign).high +
                    expansion_.rounding;
  for (int64_t input = 0; input < packed_.inputs(); ++input) {
    bound.plane_top += std::abs(expansion_.rises[input]);
    bound.slopes.push_back(output.sign * expansion_.rises[input] / radii_[input]);
  }
  if (!AllFinite(std::span(bound.slopes))) return NoBound(packed_.inputs());
  const double sum_share = kRounding * static_cast<double>(units() + kOtherOperations);
  const double all_at_peaks = output.sign * sum_.bias + sum_.amplitude + sum_.rounding +
                              sum_share * (std::abs(sum_.bias) + sum_.amplitude) + kUnderflow;
  bound.limit = std::min(bound.plane_top, all_at_peaks);
  return bound;
}

}  // namespace uat
