#include "analysis/enclosures/scaled_intervals.h"

namespace uat {
namespace {

// Covers a scaling's few operations, with its logarithm or exponential, both here and in Forward.
constexpr double kScalingError = 8 * kRounding;

}  // namespace

Interval ScaledSide(const Scaling::Column& column, int64_t input, Interval side) {
  const auto [shift, scale, logarithmic] = column;
  const auto refuse = [input, given = side](std::string_view rule) {
    Fail(Fault::kInvalidArgument, "input ", input, " runs from ", given.low, " to ", given.high,
         "; ", rule);
  };
  if (!(side.low <= side.high)) refuse("a side of the box must hold at least one number");
  if (logarithmic && side.low <= 0) refuse("a logarithmic input must be positive");
  if (logarithmic) {
    side = Interval{std::log(side.low), std::log(side.high)}.WidenedByShare(kScalingError);
  }
  side = Interval{side.low - shift, side.high - shift}.WidenedByShare(kScalingError);
  side = side.Times(1 / scale).Widened(kUnderflow);
  if (!std::isfinite(side.Width())) refuse("its length must be finite, also once it is scaled");
  return side;
}

Sides ScaledSides(const Scaling& scaling, const Sides& box) {
  Sides sides;
  for (int64_t input = 0; input < std::ssize(box); ++input) {
    sides.push_back(ScaledSide(scaling[input], input, box[input]));
  }
  return sides;
}

// ScaledSides moves an end by kScalingError and a little more, and Forward errs by less.
double ScalingSlack(const Scaling::Column& column, Interval side, Interval scaled) {
  const double logarithm =
      column.logarithmic ? Interval{std::log(side.low), std::log(side.high)}.Magnitude() : 0;
  const double inverse = 1 / std::abs(column.scale);
  return 3 *
         (kScalingError * (logarithm * inverse + scaled.Magnitude()) + kUnderflow * (1 + inverse));
}

Interval UnscaledRange(const Scaling::Column& column, Interval values) {
  if (!std::isfinite(values.Width())) return {column.logarithmic ? 0 : -kUnbounded, kUnbounded};
  if (column == Scaling::Column{}) return values;
  // A limit that overflows on its inner side is only known to be past the largest number.
  const auto widened = [](Interval range) {
    constexpr double kLargest = std::numeric_limits<double>::max();
    return Interval{std::min(range.low, kLargest), std::max(range.high, -kLargest)}.WidenedByShare(
        kScalingError);
  };
  Interval range = widened(values.Times(column.scale));
  range = widened({range.low + column.shift, range.high + column.shift});
  if (!column.logarithmic) return range;
  return widened({std::exp(range.low), std::exp(range.high)}).Within({0, kUnbounded});
}

}  // namespace uat
