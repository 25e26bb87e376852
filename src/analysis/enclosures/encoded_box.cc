#include "analysis/enclosures/encoded_box.h"

#include "analysis/enclosures/scaled_intervals.h"

namespace uat {
namespace {

// Each angle that wraps around doubles the boxes.
constexpr size_t kMostEncodedBoxes = 1024;

// Covers reducing an angle, and turning it once for each harmonic.
constexpr double kAngleError = 8 * kRounding;

constexpr Interval kNoNumbers = {kUnbounded, -kUnbounded};

const InputEncoding kPlainNumber{};

bool IsReducedAngle(const InputEncoding& input) {
  return input.kind == InputEncoding::kAngle && input.harmonics == 0;
}

std::vector<int64_t> LabelsWithin(const InputEncoding& input, Interval side) {
  std::vector<int64_t> labels;
  for (int64_t label = 0; label < std::ssize(input.labels); ++label) {
    const auto x = static_cast<double>(label);
    if (side.low <= x && x <= side.high && input.Accepts(x)) labels.push_back(label);
  }
  return labels;
}

Interval AtMostOnePeriod(Interval side, double period) {
  if (!(side.Width() > period)) return side;
  if (std::isfinite(side.low)) return {side.low, side.low + period};
  return std::isfinite(side.high) ? Interval{side.high - period, side.high} : Interval{0, period};
}

// The parts of the encoding's own period that a side is reduced to.
Sides ReducedSides(const InputEncoding& input, Interval side) {
  const Interval turn{input.start, input.start + input.period};
  const double slack = kAngleError * (side.Magnitude() + turn.Magnitude());
  if (side.low >= turn.low && side.high - turn.low < input.period) {
    return {side.Widened(input.start == 0 ? 0 : slack).Within(turn)};
  }
  if (side.Width() + 2 * slack >= input.period) return {turn};
  const double first = turn.low + Phase(side.low, turn.low, input.period);
  const Interval arc = Interval{first, first + side.Width()}.Widened(slack);
  Sides parts = {arc.Within(turn)};
  if (arc.high >= turn.high) parts.push_back({turn.low, turn.low + (arc.high - turn.high)});
  if (arc.low < turn.low) parts.push_back({turn.high - (turn.low - arc.low), turn.high});
  return parts;
}

}  // namespace

Sides CheckedSides(const Model& model, const Box& box) {
  Sides sides;
  for (int64_t input = 0; input < model.inputs(); ++input) {
    const InputEncoding& kind = model.encoding() ? (*model.encoding())[input] : kPlainNumber;
    Interval side{box.lower[input], box.upper[input]};
    if (kind.kind == InputEncoding::kCategory) {
      const std::vector<int64_t> labels = LabelsWithin(kind, side);
      if (labels.empty()) {
        Fail(Fault::kInvalidArgument, "input ", input, " runs from ", side.low, " to ", side.high,
             "; a category's side must hold the index of a fitted label");
      }
      side = {static_cast<double>(labels.front()), static_cast<double>(labels.back())};
    } else {
      if (kind.kind == InputEncoding::kAngle) side = AtMostOnePeriod(side, kind.period);
      ScaledSide({0, 1, model.IsLogarithmicInput(input)}, input, side);
    }
    sides.push_back(side);
  }
  return sides;
}

std::vector<Sides> EncodedBoxes(const Model& model, const Sides& sides) {
  std::vector<Sides> boxes = {sides};
  if (model.encoding() == nullptr) return boxes;
  const std::vector<InputEncoding>& kinds = model.encoding()->all();
  if (std::ranges::any_of(kinds, &InputEncoding::missing)) {
    for (const InputEncoding& kind : kinds) boxes.front().push_back({0, kind.missing ? 1.0 : 0.0});
  }
  for (size_t input = 0; input < kinds.size(); ++input) {
    if (!IsReducedAngle(kinds[input])) continue;
    std::vector<Sides> divided;
    for (const Interval& part : ReducedSides(kinds[input], sides[input])) {
      for (const Sides& box : boxes) divided.emplace_back(box)[input] = part;
    }
    if (divided.size() > kMostEncodedBoxes) {
      Fail(Fault::kLimitExceeded, "the angles that wrap around cut the box into more than ",
           kMostEncodedBoxes, " parts, which is the limit");
    }
    boxes = std::move(divided);
  }
  return boxes;
}

EncodedBox::EncodedBox(const Model& model, const Sides& box)
    : encoding_(model.encoding()), inputs_(model.inputs()), box_(box) {}

const InputEncoding& EncodedBox::Kind(int64_t input) const {
  return encoding_ != nullptr ? (*encoding_)[input] : kPlainNumber;
}

Interval EncodedBox::Gaps(int64_t input) const {
  if (std::ssize(box_) == inputs_) return {0, 0};
  return {std::ceil(box_[inputs_ + input].low), std::floor(box_[inputs_ + input].high)};
}

std::optional<EncodedBox::Choice> EncodedBox::OpenChoice() const {
  for (int64_t input = 0; input < inputs_; ++input) {
    if (HasValues(input) && HasGaps(input)) return Choice{inputs_ + input, 0.5};
    if (!IsCategory(input) || !HasValues(input)) continue;
    const std::vector<int64_t> labels = LabelsWithin(Kind(input), box_[input]);
    if (labels.size() > 1) {
      return Choice{input, static_cast<double>(labels[labels.size() / 2]) - 0.5};
    }
  }
  return std::nullopt;
}

std::vector<double> EncodedBox::Row(std::vector<double> point, const Sides& sides) const {
  for (int64_t input = 0; input < inputs_; ++input) {
    const InputEncoding& kind = Kind(input);
    const Interval side = sides[input];
    double& x = point[input];
    if (!HasValues(input)) {
      x = std::numeric_limits<double>::quiet_NaN();
    } else if (IsCategory(input)) {
      x = static_cast<double>(LabelsWithin(kind, box_[input]).front());
    } else if (IsReducedAngle(kind) && (x < side.low || x > side.high)) {
      x = std::min(side.low + Phase(x, side.low, kind.period), side.high);
    }
  }
  return point;
}

Interval EncodedBox::CodeRange(int64_t input, int64_t feature) const {
  const InputEncoding& kind = Kind(input);
  std::vector<int64_t> levels;
  if (HasValues(input)) levels = LabelsWithin(kind, box_[input]);
  if (HasGaps(input)) levels.push_back(std::ssize(kind.labels));
  Interval range = kNoNumbers;
  for (const int64_t level : levels) range = range.With(kind.codes[level * kind.width + feature]);
  return range;
}

// The cosine of an angle's harmonic for an even feature, and its sine for an odd one.
AffineForm EncodedBox::Wave(int64_t input, int64_t feature) const {
  const InputEncoding& kind = Kind(input);
  const Interval side = box_[input];
  const double frequency = kind.Frequency(feature);
  const double slack =
      kAngleError * frequency * (side.Magnitude() + std::abs(kind.start) + kind.period);
  const AffineForm radians = RampForm(frequency * (side.low - kind.start),
                                      frequency * (side.high - kind.start), slack, input, inputs_);
  const auto band = feature % 2 == 0 ? SlopeBand : ValueBand;
  return ThroughBand(radians, band({Activation::kSin}, radians.range));
}

AffineForm EncodedBox::Feature(const Scaling::Column& column, int64_t input,
                               int64_t feature) const {
  const InputEncoding& kind = Kind(input);
  const auto level = [&](Interval range) {
    return LevelForm(ScaledSide(column, input, range), inputs_);
  };
  if (IsCategory(input)) return level(CodeRange(input, feature));
  if (feature == kind.smooth_features()) return level(Gaps(input));
  const bool wave = kind.harmonics > 0 && kind.kind == InputEncoding::kAngle;
  if (wave && column.logarithmic) {
    Fail(Fault::kUnsupported, "input ", input, " is an angle whose waves are read as logarithms");
  }
  if (HasGaps(input)) {
    const Interval values = !HasValues(input) ? kNoNumbers
                            : wave            ? Wave(input, feature).range
                                              : box_[input];
    return level(values.With(kind.kind == InputEncoding::kNumber ? kind.fill : 0));
  }
  if (wave) return Rescaled(Wave(input, feature), 1 / column.scale, -column.shift / column.scale);
  const Interval scaled = ScaledSide(column, input, box_[input]);
  const double slack = ScalingSlack(column, box_[input], scaled);
  return column.scale > 0 ? RampForm(scaled.low, scaled.high, slack, input, inputs_)
                          : RampForm(scaled.high, scaled.low, slack, input, inputs_);
}

std::vector<AffineForm> EncodedBox::Features(const Scaling& scaling) const {
  std::vector<AffineForm> features;
  for (int64_t input = 0; input < inputs_; ++input) {
    for (int64_t feature = 0; feature < Kind(input).features(); ++feature) {
      features.push_back(Feature(scaling[std::ssize(features)], input, feature));
    }
  }
  return features;
}

std::vector<AffineForm> EncodedBox::Tangents(const Scaling& scaling, int64_t input) const {
  std::vector<AffineForm> tangents(scaling.columns().size(), LevelForm({0, 0}, inputs_));
  const InputEncoding& kind = Kind(input);
  const int64_t first = encoding_ != nullptr ? encoding_->offset(input) : input;
  for (int64_t feature = 0; feature < kind.smooth_features(); ++feature) {
    const double inverse = 1 / scaling[first + feature].scale;
    AffineForm& tangent = tangents[first + feature];
    if (kind.harmonics == 0) {
      tangent = Rescaled(LevelForm({1, 1}, inputs_), inverse);
    } else if (feature % 2 == 0) {
      tangent = Rescaled(Wave(input, feature + 1), -kind.Frequency(feature) * inverse);
    } else {
      tangent = Rescaled(Wave(input, feature - 1), kind.Frequency(feature) * inverse);
    }
  }
  return tangents;
}

}  // namespace uat
