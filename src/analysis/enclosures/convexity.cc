#include "analysis/enclosures/convexity.h"

#include <numbers>

namespace uat {
namespace {

// The root of z·tanh(z/2) = 2.
constexpr double kSiluInflection = 2.3993572805154675;

// Where a slope has its inflections. For the sigmoid that is log(2 + √3), and for SiLU the root of
// z·(3t² - 1) = 6t with t = tanh(z/2).
constexpr double kSigmoidSlopeInflection = 1.3169578969248166;
constexpr double kSiluSlopeInflection = 3.435840993535111;

// The sine is concave before an odd multiple of π, and convex before an even one.
Convexity SineConvexityFrom(double low) {
  const double multiple = std::floor(low / std::numbers::pi) + 1;
  const int bend = std::fmod(multiple, 2) == 0 ? 1 : -1;
  return {{multiple * std::numbers::pi, (multiple + 1) * std::numbers::pi, kUnbounded},
          {bend, -bend, bend}};
}

}  // namespace

Convexity ConvexityOf(Activation activation, Interval z) {
  using enum Activation::Kind;
  switch (activation.kind) {
    case kIdentity:
      break;
    case kSigmoid:
      return {{0, kUnbounded}, {1, -1}, {0, 1}};
    case kTanh:
      return {{0, kUnbounded}, {1, -1}, {-1, 1}};
    case kRelu:
      return {{0, kUnbounded}, {}, {0, kUnbounded}};
    case kLeakyRelu:
      return {{0, kUnbounded}};
    case kElu:  // the kernel's slope at 0 is that of the curved side
      return {{0, kUnbounded}, {activation.constant < 0 ? -1 : 1, 0}};
    case kSoftplus:
      return {{kUnbounded}, {1}, {0, kUnbounded}};
    case kSilu:
      return {{-kSiluInflection, kSiluInflection, kUnbounded}, {-1, 1, -1}};
    case kGelu:
      return {{-std::numbers::sqrt2, std::numbers::sqrt2, kUnbounded}, {-1, 1, -1}};
    case kSin:
      return SineConvexityFrom(z.low);
  }
  return {};
}

Convexity SlopeConvexityOf(Activation activation, Interval z) {
  using enum Activation::Kind;
  constexpr Interval kPositive = {0, kUnbounded};
  switch (activation.kind) {
    case kIdentity:
    case kRelu:
    case kLeakyRelu:
      break;
    case kSigmoid:
      return {
          {-kSigmoidSlopeInflection, kSigmoidSlopeInflection, kUnbounded}, {1, -1, 1}, kPositive};
    case kTanh:
      return {{-kSigmoidSlopeInflection / 2, kSigmoidSlopeInflection / 2, kUnbounded},
              {1, -1, 1},
              kPositive};
    case kElu:
      if (activation.constant < 0) return {{0, kUnbounded}, {-1, 0}};
      return {{0, kUnbounded}, {1, 0}, kPositive};
    case kSoftplus:
      return {{0, kUnbounded}, {1, -1}, kPositive};
    case kSilu:
      return {{-kSiluSlopeInflection, 0, kSiluSlopeInflection, kUnbounded}, {-1, 1, -1, 1}};
    case kGelu:
      return {{-2, 0, 2, kUnbounded}, {-1, 1, -1, 1}};
    case kSin: {
      Convexity convexity = SineConvexityFrom(z.low + std::numbers::pi / 2);
      for (double& place : convexity.breaks) place -= std::numbers::pi / 2;
      return convexity;
    }
  }
  return {};
}

}  // namespace uat
