#include "analysis/enclosures/layer_forms.h"

#include "analysis/enclosures/enclosure.h"
#include "base/vectors.h"

namespace uat {

LayerForms::LayerForms(std::span<const AffineForm> forms)
    : LayerForms(std::ssize(forms), std::ssize(forms.front().rises)) {
  for (int64_t index = 0; index < std::ssize(forms); ++index) {
    const AffineForm& form = forms[index];
    Term(0, index) = form.middle;
    for (int64_t input = 0; input < inputs; ++input) {
      Term(input + 1, index) = form.rises[input];
    }
    units[index] = {.error = form.error,
                    .range = form.range,
                    .paths = form.range.Magnitude(),
                    .rises = form.range.high > 0,
                    .falls = form.range.low < 0};
    Finish(index);
  }
}

double LayerForms::RisesOf(int64_t unit) const {
  double sum = 0;
  for (int64_t term = 1; term <= inputs; ++term) sum += std::abs(Term(term, unit));
  return sum;
}

void LayerForms::Finish(int64_t index) {
  Unit& unit = units[index];
  const double middle = Term(0, index);
  double reach = RisesOf(index) + unit.error;
  reach += kRounding * static_cast<double>(inputs + 4) * (reach + std::abs(middle));
  unit.size = std::abs(middle) + reach;
  unit.range = unit.range.Within({middle - reach, middle + reach});
  unit.radius = std::min(reach, std::max(unit.range.high - middle, middle - unit.range.low));
}

// The rounding of a sum counts twice: here, and in the network.
LayerForms Summed(const PackedLayer<double>& packed, const LayerForms& before, bool with_bias) {
  using Unit = LayerForms::Unit;
  const double share = 2 * kRounding * static_cast<double>(packed.inputs() + kOtherOperations);
  LayerForms sums(packed.outputs(), before.inputs);
  for (int64_t index = 0; index < packed.outputs(); ++index) {
    const std::span<const double> weights = packed.transposed.Row(index);
    for (int64_t term = 0; term <= before.inputs; ++term) {
      sums.Term(term, index) = Dot(weights, std::span(before.terms).subspan(term * weights.size()));
    }
    const double bias = with_bias ? packed.bias[index] : 0;
    sums.Term(0, index) += bias;
    Unit sum{.size = std::abs(bias), .range = {bias, bias}};
    for (size_t input = 0; input < weights.size(); ++input) {
      const Unit& from = before.units[input];
      const double weight = weights[input];
      sum.error += std::abs(weight) * from.error;
      sum.size += std::abs(weight) * from.size;
      sum.paths += std::abs(weight) * from.paths;
      sum.range = sum.range.Plus(from.range.Times(weight));
      sum.rises |= ((weight > 0) & from.rises) | ((weight < 0) & from.falls);
      sum.falls |= ((weight > 0) & from.falls) | ((weight < 0) & from.rises);
    }
    sum.own_error = share * sum.size + kUnderflow;
    sum.error += sum.own_error;
    sum.range = sum.range.Widened(sum.own_error);
    sums.units[index] = sum;
    sums.Finish(index);
  }
  return sums;
}

}  // namespace uat
