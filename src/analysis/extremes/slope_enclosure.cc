#include "analysis/extremes/slope_enclosure.h"

#include "analysis/enclosures/scaled_intervals.h"
#include "analysis/solve.h"
#include "base/vectors.h"
#include "model/locate.h"

namespace uat {
namespace {

// Measured times, in the multiply-adds of a large product: for a box's own forms and their
// products, and for the two Jacobians that try a bound's points.
constexpr double kFormWork = 200000;
constexpr double kFormWorkForFeature = 20000;
constexpr double kTrialWorkForParameter = 30;

bool IsSumOfSines(const Model& model, const Architecture& architecture) {
  return TaylorEnclosure::Suits(architecture) &&
         (model.encoding() == nullptr || model.encoding()->one_to_one());
}

double TrialWork(const Model& model) {
  const double parameters = static_cast<double>(model.parameter_count()) /
                            static_cast<double>(std::max<int64_t>(model.piece_count(), 1));
  return kFormWork + kTrialWorkForParameter * parameters * static_cast<double>(1 + model.outputs());
}

SlopeEnclosure::Costs CostsOfLayers(const Model& model, const Architecture& architecture) {
  const double features = kFormWorkForFeature * static_cast<double>(architecture.inputs());
  const double pass = features + TangentEnclosure::PassWork(architecture, model.inputs());
  return {pass, pass, TangentEnclosure::ResultWork(architecture) + TrialWork(model)};
}

}  // namespace

SlopeEnclosure::Costs SlopeEnclosure::Work(const ModelPart& part, const LeafBox& leaf) {
  const Architecture architecture = part.pieces != nullptr
                                        ? PieceArchitecture(*part.pieces, leaf.piece)
                                        : part.network->architecture();
  Costs costs = CostsOfLayers(part.model, architecture);
  if (IsSumOfSines(part.model, architecture)) {
    const auto [enclose, bound] = TaylorEnclosure::Work(architecture);
    costs = {enclose, 0, bound + TrialWork(part.model)};
  }
  if (part.pieces != nullptr) {
    costs.enclose += PackingWork(architecture) + BorderedBox::Work(*part.pieces, leaf);
  }
  return costs;
}

SlopeEnclosure::SlopeEnclosure(const ModelPart& part, const LeafBox& leaf, Sides box,
                               std::span<const BorderSide> borders)
    : part_(part),
      box_(part.pieces, part.logarithmic, leaf, std::move(box), borders),
      encoded_(part.model, box_.sides()) {
  if (box_.empty()) return;
  if (part.pieces != nullptr) {
    work_ += PackingWork(piece_.emplace(part.pieces->Piece(leaf.piece)).architecture());
  }
  if (IsSumOfSines(part.model, network().architecture())) {
    scaled_ = ScaledSides(network().input_scaling(), box_.sides());
    sines_.emplace(network()).Enclose(scaled_);
    work_ += TrialWork(part.model);
  } else {
    layers_.emplace(network(), encoded_.Features(network().input_scaling()));
  }
}

double SlopeEnclosure::work() const {
  if (!layers_) return box_.work() + work_;
  const auto [enclose, follow, bound] = CostsOfLayers(part_.model, network().architecture());
  return box_.work() + work_ + enclose + follow * static_cast<double>(layers_->passes()) + bound;
}

// The last layer's value, or its slope along a scaled input, from the planes on its two sides.
AffineForm SlopeEnclosure::SumOfSines(int64_t output, std::optional<int64_t> input) {
  const UpperBound above = sines_->Bound({output, 1}, input);
  const UpperBound below = sines_->Bound({output, -1}, input);
  work_ += sines_->LastWork();
  Plane top = OverBox(above, network().input_scaling(), box_.sides(), scaled_);
  const Plane bottom = OverBox(below, network().input_scaling(), box_.sides(), scaled_);
  const Band between = LevelBand({-bottom.middle, top.middle}, 0);
  return Tightened({between.line.intercept,
                    std::move(top.rises),
                    between.error,
                    {-below.limit, above.limit},
                    above.blame});
}

// dy/dx = (dv/dx)·scale, times y if that is an exponential. A logarithmic input adds the factor
// 1/x.
AffineForm SlopeEnclosure::InUserUnits(int64_t output, int64_t input) {
  const Scaling& scaling = network().input_scaling();
  AffineForm slope;
  if (sines_) {
    slope = Rescaled(SumOfSines(output, input), 1 / scaling[input].scale);
  } else {
    if (std::exchange(followed_, input) != input) {
      layers_->Follow(encoded_.Tangents(scaling, input));
    }
    slope = layers_->Slope(output);
  }
  if (part_.logarithmic[input]) {
    const Interval side = box_.sides()[input];
    const int64_t inputs = part_.model.inputs();
    const AffineForm logarithm =
        RampForm(-std::log(side.low), -std::log(side.high), 0, input, inputs);
    slope = ProductOf(slope, ExponentialOf(logarithm));
  }
  const Scaling::Column& column = network().output_scaling()[output];
  if (!column.logarithmic) return Rescaled(std::move(slope), column.scale);
  const AffineForm value = sines_ ? SumOfSines(output, std::nullopt) : layers_->Value(output);
  const AffineForm y = ExponentialOf(Rescaled(value, column.scale, column.shift));
  return ProductOf(slope, Rescaled(y, column.scale));
}

AffineForm SlopeEnclosure::SlopeForm(int64_t output, int64_t input) {
  const int64_t inputs = part_.model.inputs();
  if (encoded_.IsCategory(input) || !encoded_.HasValues(input)) return LevelForm({0, 0}, inputs);
  AffineForm slope = InUserUnits(output, input);
  if (layers_) {
    const Interval signs = layers_->SlopeSigns(output);
    const bool turned = network().output_scaling()[output].scale < 0;
    slope.range = slope.range.Within(turned ? signs.Times(-1) : signs);
  }
  for (int64_t other = 0; other < inputs; ++other) {
    if (encoded_.IsCategory(other)) slope.blame[other] = 0;
  }
  return encoded_.HasGaps(input) ? LevelForm(slope.range.With(0), inputs) : slope;
}

// The slope is the model's own, whichever piece the point is in.
AttainedValue SlopeEnclosure::Try(std::vector<double> point, SignedSlope slope) const {
  const Model& model = part_.model;
  std::vector<double> x = encoded_.Row(std::move(point), part_.sides);
  std::vector<double> y(model.outputs());
  std::vector<double> jacobian(y.size() * x.size());
  RowJacobianFor(model)(model, x.data(), y.data(), jacobian.data());
  const double value = slope.sign * jacobian[part_.outputs[slope.output] * x.size() + slope.input];
  if (std::isfinite(value)) return {std::move(x), value};
  int32_t piece = 0;
  PieceIndices<double>(model, {x.data(), 1, model.inputs()}, {&piece, 1});
  return piece < 0 ? AttainedValue{} : AttainedValue{std::move(x)};
}

// Labels and gaps are told apart before any side is halved, as their forms have no blame.
BoxBound SlopeEnclosure::Bound(SignedSlope slope) {
  const AffineForm form = SlopeForm(slope.output, slope.input);
  const double rounding = std::max(form.error - SumOfSizes(form.blame), 0.0);
  Plane plane{slope.sign * form.middle + form.error, form.rises, 0};
  Multiply(plane.rises, slope.sign);
  BoxBound bound =
      box_.Bound(plane, form.range.Times(slope.sign).high, form.blame,
                 [&](std::vector<double> point) { return Try(std::move(point), slope); });
  if (const auto choice = encoded_.OpenChoice()) {
    bound.split = choice->side;
    bound.middle = choice->cut;
  } else if (std::isfinite(rounding)) {
    bound.rounding += rounding;
  }
  return bound;
}

}  // namespace uat
