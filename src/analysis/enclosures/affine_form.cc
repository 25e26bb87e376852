#include "analysis/enclosures/affine_form.h"

#include "analysis/enclosures/enclosure.h"
#include "base/vectors.h"

namespace uat {
namespace {

// Covers the few operations on each term, here and where the model does the same.
constexpr double kFormError = 8 * kRounding;

double ReachOf(const AffineForm& form) {
  const double share = kRounding * static_cast<double>(form.rises.size() + 2);
  return (SumOfSizes(form.rises) + form.error) * (1 + share);
}

double SizeOf(const AffineForm& form) { return std::abs(form.middle) + ReachOf(form); }

// The furthest that the quantity is from the middle.
double RadiusOf(const AffineForm& form) {
  return std::min(ReachOf(form),
                  std::max(form.range.high - form.middle, form.middle - form.range.low));
}

// Shares out a looseness among the inputs, as they make up the cause's reach.
void AddBlame(const AffineForm& cause, double looseness, std::span<double> blame) {
  const double total = SumOfSizes(cause.rises) + SumOfSizes(cause.blame);
  for (size_t input = 0; total > 0 && input < blame.size(); ++input) {
    blame[input] += looseness * ((std::abs(cause.rises[input]) + cause.blame[input]) / total);
  }
}

// exp(z) - slope·z is convex, so it is highest at an end, and it is least where exp(z) = slope.
Band ExponentialBand(Interval z) {
  const Interval ends{std::exp(z.low), std::exp(z.high)};
  const Interval range = ends.WidenedByShare(kFormError);
  const double slope = ends.Width() / z.Width();
  if (!std::isnormal(slope)) return LevelBand(range, ends.Width() / 2);
  const Interval heights{slope * (1 - std::log(slope)),
                         std::max(ends.low - slope * z.low, ends.high - slope * z.high)};
  const double sizes = ends.high + slope * (z.Magnitude() + std::abs(std::log(slope)) + 1);
  const double looseness = std::abs(heights.Width()) / 2;
  return {range, {slope, heights.Middle()}, looseness + kFormError * sizes + kUnderflow, looseness};
}

}  // namespace

AffineForm LevelForm(Interval range, int64_t inputs) {
  const Band band = LevelBand(range, 0);
  const std::vector zeros(inputs, 0.0);
  return Tightened({band.line.intercept, zeros, band.error, range, zeros});
}

AffineForm RampForm(double first, double last, double slack, int64_t input, int64_t inputs) {
  const Interval ends{std::min(first, last), std::max(first, last)};
  const std::vector zeros(inputs, 0.0);
  const double error = slack + kFormError * ends.Magnitude() + kUnderflow;
  AffineForm form{ends.Middle(), zeros, error, ends.Widened(error), zeros};
  form.rises[input] = last / 2 - first / 2;
  return form;
}

AffineForm Tightened(AffineForm form) {
  if (!(SizeOf(form) < kLargestSum)) {
    const size_t inputs = form.rises.size();
    return {0,
            std::vector(inputs, 0.0),
            kUnbounded,
            {-kUnbounded, kUnbounded},
            std::vector(inputs, 1.0)};
  }
  const double reach = ReachOf(form) + kRounding * SizeOf(form);
  form.range = Interval{form.middle, form.middle}.Widened(reach).Within(form.range);
  return form;
}

AffineForm Rescaled(AffineForm form, double factor, double shift) {
  const double rounding =
      kFormError * (std::abs(factor) * SizeOf(form) + std::abs(shift)) + kUnderflow;
  const double range_rounding =
      kFormError * (std::abs(factor) * form.range.Magnitude() + std::abs(shift)) + kUnderflow;
  form.middle = factor * form.middle + shift;
  Multiply(form.rises, factor);
  form.error = std::abs(factor) * form.error + rounding;
  form.range = form.range.Times(factor).Plus({shift, shift}).Widened(range_rounding);
  Multiply(form.blame, std::abs(factor));
  return Tightened(std::move(form));
}

AffineForm ThroughBand(AffineForm form, const Band& band) {
  AffineForm result = Rescaled(form, band.line.slope, band.line.intercept);
  result.error += band.error;
  result.range = band.range;
  AddBlame(form, band.looseness, result.blame);
  return Tightened(std::move(result));
}

AffineForm ExponentialOf(AffineForm form) {
  const Band band = ExponentialBand(form.range);
  return ThroughBand(std::move(form), band);
}

// With middles a and b, (a + u)·(b + v) = a·b + b·u + a·v + u·v.
AffineForm ProductOf(const AffineForm& left, const AffineForm& right) {
  const double cross = RadiusOf(left) * RadiusOf(right);
  AffineForm product = left;
  product.middle = left.middle * right.middle;
  Multiply(product.rises, right.middle);
  AddScaled(product.rises, left.middle, right.rises);
  product.error = std::abs(right.middle) * left.error + std::abs(left.middle) * right.error +
                  cross + kFormError * SizeOf(left) * SizeOf(right) + kUnderflow;
  product.range = left.range.Times(right.range).WidenedByShare(kFormError);
  Multiply(product.blame, std::abs(right.middle));
  AddScaled(product.blame, std::abs(left.middle), right.blame);
  AddBlame(left, cross / 2, product.blame);
  AddBlame(right, cross / 2, product.blame);
  return Tightened(std::move(product));
}

}  // namespace uat
