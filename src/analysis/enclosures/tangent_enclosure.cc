// A unit with the sum z and the sum's slope d has the value f(z) and the slope f'(z)·d. With bands
// f(z) ≈ a·z + b and f'(z) ≈ p·z + q, and with a subscript 0 for a middle,
//
//   f'(z)·d = f'₀·d + d₀·p·(z - z₀) + d₀·(the band's error) + (f'(z) - f'₀)·(d - d₀).
//
// The first two terms are linear in z and d. The rest is the unit's own error.
#include "analysis/enclosures/tangent_enclosure.h"

#include "base/vectors.h"

namespace uat {
namespace {

// Covers the few operations on each term of one unit.
constexpr double kUnitError = 8 * kRounding;

// Each kink whose sides are tried doubles the passes. With n inputs, n kinks can meet at a point.
constexpr size_t kMostKinksToChoose = 4;

// Measured times, in the multiply-adds of a large product.
constexpr double kPassWorkForLayer = 20000;
constexpr double kPassWorkForKinkedUnit = 6000;
constexpr double kPassWorkForSmoothUnit = 25000;
constexpr double kPassWorkForWeight = 300;
constexpr double kPassWorkForTerm = 30;
constexpr double kResultWorkForWeight = 100;

// weights·values.
std::vector<double> Pulled(const PackedLayer<double>& layer, std::span<const double> values) {
  std::vector<double> pulled(layer.inputs());
  for (int64_t index = 0; index < layer.outputs(); ++index) {
    if (values[index] != 0) AddScaled(pulled, values[index], layer.transposed.Row(index));
  }
  return pulled;
}

}  // namespace

double TangentEnclosure::PassWork(const Architecture& architecture, int64_t inputs) {
  double work = static_cast<double>(architecture.parameter_count()) *
                (kPassWorkForWeight + kPassWorkForTerm * static_cast<double>(inputs + 1));
  for (const Layer& layer : architecture.layers()) {
    const bool kinked = layer.activation.IsPiecewiseLinear();
    work += kPassWorkForLayer + static_cast<double>(layer.outputs) *
                                    (kinked ? kPassWorkForKinkedUnit : kPassWorkForSmoothUnit);
  }
  return work;
}

double TangentEnclosure::ResultWork(const Architecture& architecture) {
  return kPassWorkForLayer * static_cast<double>(architecture.depth()) +
         kResultWorkForWeight * static_cast<double>(architecture.parameter_count());
}

TangentEnclosure::TangentEnclosure(const Network& network, std::vector<AffineForm> features)
    : packed_(network.packed<double>()),
      inputs_(std::ssize(features.front().rises)),
      features_(std::move(features)) {
  const LayerForms first = Counted(LayerForms(features_));
  for (int64_t layer = 0; layer < packed_.depth(); ++layer) {
    const int64_t operations =
        packed_[layer].inputs() + packed_[layer].outputs() + kOtherOperations;
    depth_share_ += kRounding * static_cast<double>(operations);
    LayerForms sums =
        Counted(Summed(packed_[layer], layer == 0 ? first : values_.back().outputs, true));
    if (overflows()) return;
    LayerForms outputs = Counted(Activated(layer, sums));
    values_.push_back({std::move(sums), std::move(outputs)});
  }
  size_of_values_ = total_size_;
}

void TangentEnclosure::Follow(std::vector<AffineForm> tangents) {
  tangents_ = std::move(tangents);
  if (std::ssize(values_) == packed_.depth()) PassSlopes();
}

void TangentEnclosure::PassSlopes() {
  ++passes_;
  total_size_ = size_of_values_;
  const LayerForms first = Counted(LayerForms(tangents_));
  slopes_.clear();
  for (int64_t layer = 0; layer < packed_.depth(); ++layer) {
    LayerForms sums =
        Counted(Summed(packed_[layer], layer == 0 ? first : slopes_.back().outputs, false));
    LayerForms outputs = Counted(Chained(layer, sums));
    slopes_.push_back({std::move(sums), std::move(outputs)});
  }
}

// Adds the units' sizes to the total, which shows whether any sum may overflow.
LayerForms TangentEnclosure::Counted(LayerForms forms) {
  for (const Unit& unit : forms.units) total_size_ += unit.size + unit.paths;
  return forms;
}

LayerForms TangentEnclosure::Activated(int64_t layer, const LayerForms& sums) {
  const Activation activation = packed_[layer].activation;
  LayerForms outputs(packed_[layer].outputs(), inputs_);
  std::vector<Bend>& bends = bends_.emplace_back();
  bends.reserve(outputs.units.size());
  for (int64_t index = 0; index < packed_[layer].outputs(); ++index) {
    const Unit& sum = sums.units[index];
    const auto with_rounding = [&](Band band) {
      band.error += kUnderflow + kUnitError * (std::abs(band.line.slope) * sum.size +
                                               std::abs(band.line.intercept) + band.error);
      return band;
    };
    const Band value = with_rounding(ValueBand(activation, sum.range));
    for (int64_t term = 0; term <= inputs_; ++term) {
      outputs.Term(term, index) = value.line.slope * sums.Term(term, index);
    }
    outputs.Term(0, index) += value.line.intercept;
    outputs.units[index] = {.error = std::abs(value.line.slope) * sum.error + value.error,
                            .range = value.range,
                            .own_error = value.error,
                            .looseness = value.looseness};
    outputs.Finish(index);

    const Band slope = with_rounding(SlopeBand(activation, sum.range));
    const double middle = slope.line.slope * sums.Term(0, index) + slope.line.intercept;
    const double radius = std::min(std::abs(slope.line.slope) * sum.radius + slope.error,
                                   std::max(slope.range.high - middle, middle - slope.range.low));
    bends.push_back({value.line.slope, slope, middle, radius});
    if (activation.IsPiecewiseLinear() && slope.looseness > 0) kinks_.push_back({layer, index});
  }
  return outputs;
}

LayerForms TangentEnclosure::Chained(int64_t layer, const LayerForms& sums) {
  const LayerForms& value_sums = values_[layer].sums;
  LayerForms outputs(packed_[layer].outputs(), inputs_);
  for (int64_t index = 0; index < packed_[layer].outputs(); ++index) {
    const Unit& sum = sums.units[index];
    const Unit& value_sum = value_sums.units[index];
    const auto& [value_tilt, slope, slope_middle, slope_radius] = bends_[layer][index];
    const double middle = sums.Term(0, index);
    const double tilt = middle * slope.line.slope;
    outputs.Term(0, index) = slope_middle * middle;
    for (int64_t term = 1; term <= inputs_; ++term) {
      outputs.Term(term, index) =
          slope_middle * sums.Term(term, index) + tilt * value_sums.Term(term, index);
    }
    const double cross = slope_radius * sum.radius;
    const double sizes = (std::abs(slope_middle) + slope_radius + slope.error) * sum.size +
                         std::abs(tilt) * value_sum.size;
    const double own_error = std::abs(middle) * slope.error + cross + kUnitError * sizes +
                             kUnderflow * (1 + value_sum.size);
    const bool positive = slope.range.high > 0;
    const bool negative = slope.range.low < 0;
    outputs.units[index] = {
        .error = std::abs(slope_middle) * sum.error + std::abs(tilt) * value_sum.error + own_error,
        .range = sum.range.Times(slope.range).WidenedByShare(kUnitError),
        .own_error = own_error,
        .looseness = std::abs(middle) * slope.looseness + cross,
        .paths = sum.paths * slope.range.Magnitude() + kUnderflow,
        .rises = (positive && sum.rises) || (negative && sum.falls),
        .falls = (positive && sum.falls) || (negative && sum.rises)};
    outputs.Finish(index);
  }
  return outputs;
}

// Shares a unit's looseness among the inputs, as they widen its sum. The part that is due to
// errors before it goes to the last entry.
void TangentEnclosure::Blame(const LayerForms& sums, int64_t unit, double looseness,
                             std::span<double> blame) const {
  if (looseness == 0) return;
  const double rate = looseness / (sums.RisesOf(unit) + sums.units[unit].error);
  for (int64_t input = 0; input < inputs_; ++input) {
    blame[input] += rate * std::abs(sums.Term(input + 1, unit));
  }
  blame.back() += rate * sums.units[unit].error;
}

// Shares out that last entry, in proportion to how much each input widens the first layer's sums.
void TangentEnclosure::ShareOutRest(std::vector<double>& blame) const {
  const double rest = blame.back();
  blame.pop_back();
  const LayerForms& sums = values_.front().sums;
  const size_t width = sums.units.size();
  const double total = SumOfSizes(std::span(sums.terms).subspan(width));
  for (int64_t input = 0; total > 0 && input < inputs_; ++input) {
    blame[input] +=
        rest * SumOfSizes(std::span(sums.terms).subspan((input + 1) * width, width)) / total;
  }
}

// `by_value` and `by_slope` say how much the result depends on each unit's two errors.
AffineForm TangentEnclosure::Result(int64_t output, bool of_slope) const {
  std::vector<double> by_value(packed_.outputs());
  std::vector<double> by_slope(packed_.outputs());
  (of_slope ? by_slope : by_value)[output] = 1;
  std::vector<double> blame(inputs_ + 1);
  double error = 0;
  for (int64_t layer = packed_.depth() - 1; layer >= 0; --layer) {
    const Stage& values = values_[layer];
    const Stage& slopes = slopes_[layer];
    for (int64_t index = 0; index < std::ssize(by_value); ++index) {
      double& value = by_value[index];
      double& slope = by_slope[index];
      const Unit& value_unit = values.outputs.units[index];
      const Unit& slope_unit = slopes.outputs.units[index];
      error += std::abs(value) * value_unit.own_error + std::abs(slope) * slope_unit.own_error;
      Blame(values.sums, index,
            std::abs(value) * value_unit.looseness + std::abs(slope) * slope_unit.looseness, blame);
      const Bend& bend = bends_[layer][index];
      value =
          value * bend.value_tilt + slope * (slopes.sums.Term(0, index) * bend.slope.line.slope);
      slope *= bend.slope_middle;
      error += std::abs(value) * values.sums.units[index].own_error +
               std::abs(slope) * slopes.sums.units[index].own_error;
    }
    by_value = Pulled(packed_[layer], by_value);
    by_slope = Pulled(packed_[layer], by_slope);
  }
  ShareOutRest(blame);
  for (size_t index = 0; index < features_.size(); ++index) {
    error += std::abs(by_value[index]) * features_[index].error +
             std::abs(by_slope[index]) * tangents_[index].error;
    AddScaled(blame, std::abs(by_value[index]), features_[index].blame);
    AddScaled(blame, std::abs(by_slope[index]), tangents_[index].blame);
  }

  // The forward error is the same sum with every product taken at its size, so it bounds the
  // rounding of this one.
  const LayerForms& last = (of_slope ? slopes_ : values_).back().outputs;
  const Unit& unit = last.units[output];
  const double kernels = (of_slope ? depth_share_ * unit.paths : 0) + kUnderflow * total_size_;
  error = std::min(unit.error, error + 2 * depth_share_ * unit.error) + kernels;
  AffineForm form{last.Term(0, output), {}, error, unit.range.Widened(kernels), std::move(blame)};
  for (int64_t term = 1; term <= inputs_; ++term) form.rises.push_back(last.Term(term, output));
  return Tightened(std::move(form));
}

AffineForm TangentEnclosure::Value(int64_t output) const {
  return overflows() ? LevelForm({-kUnbounded, kUnbounded}, inputs_) : Result(output, false);
}

// The two ends of a kink's range are its two slopes.
Interval TangentEnclosure::RangeOverSides(int64_t output) {
  TangentEnclosure chosen = *this;
  Interval hull{kUnbounded, -kUnbounded};
  for (size_t sides = 0; sides < size_t{1} << kinks_.size(); ++sides) {
    for (size_t index = 0; index < kinks_.size(); ++index) {
      const auto [layer, unit] = kinks_[index];
      const Interval both = bends_[layer][unit].slope.range;
      const double slope = (sides >> index) % 2 == 0 ? both.low : both.high;
      Bend& bend = chosen.bends_[layer][unit];
      bend = {bend.value_tilt, {{slope, slope}, {0, slope}}, slope, 0};
    }
    chosen.PassSlopes();
    const Interval range = chosen.Result(output, true).range;
    hull = hull.With(range.low).With(range.high);
  }
  passes_ = chosen.passes_;
  return hull;
}

AffineForm TangentEnclosure::Slope(int64_t output) {
  if (overflows()) return LevelForm({-kUnbounded, kUnbounded}, inputs_);
  AffineForm form = Result(output, true);
  const bool crossing = !kinks_.empty() && kinks_.front().layer != kinks_.back().layer;
  if (crossing && kinks_.size() <= kMostKinksToChoose) {
    form.range = form.range.Within(RangeOverSides(output));
  }
  return form;
}

Interval TangentEnclosure::SlopeSigns(int64_t output) const {
  if (overflows()) return {-kUnbounded, kUnbounded};
  const Unit& unit = slopes_.back().outputs.units[output];
  return {unit.falls ? -kUnbounded : 0, unit.rises ? kUnbounded : 0};
}

}  // namespace uat
