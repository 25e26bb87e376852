#include "analysis/roots/unknown.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace uat {
namespace {

// A short step is this share of the domain, but of no more than this many times the point's own
// size, as a domain may be far wider than the model's features. It spans at least this many
// doubles.
constexpr double kShortShare = 0x1p-36;
constexpr double kWidestForShortStep = 1024;
constexpr double kDoublesInShortStep = 256;

// On an unbounded side, the stops start at about this share of the scale, and double at every
// second one. The last is half a billion times the scale away.
constexpr double kFirstStop = 0.125;

// The points across an unbounded side are within this many scales of the start.
constexpr double kScalesAcross = 4;

template <class T>
constexpr double kLargestOf = std::numeric_limits<T>::max();
template <class T>
constexpr double kSmallestOf = std::numeric_limits<T>::min();

}  // namespace

Unknown::Unknown(const Model& model, int64_t input, double start, bool as_float)
    : logarithmic_(model.IsLogarithmicInput(input)),
      as_float_(as_float),
      lower_(model.domain().lower[input]),
      upper_(model.domain().upper[input]) {
  if (model.encoding() != nullptr && (*model.encoding())[input].kind == InputEncoding::kAngle) {
    logarithmic_ = false;
    MoveArc((*model.encoding())[input].period, start);
  }
  const double most = as_float ? kLargestOf<float> : kLargestOf<double>;
  const double least = !logarithmic_ ? -most : as_float ? kSmallestOf<float> : kSmallestOf<double>;
  has_lower_ = lower_ > least;
  has_upper_ = upper_ < most;
  lower_ = std::clamp(lower_, least, most);
  upper_ = std::clamp(upper_, least, most);
  if (as_float) {
    lower_ = static_cast<float>(lower_);
    upper_ = static_cast<float>(upper_);
  }

  const bool bounded = has_lower_ && has_upper_;
  if (!std::isfinite(start)) start = bounded ? Between(lower_, upper_, 0.5) : logarithmic_ ? 1 : 0;
  start_ = Kept(start);
  if (bounded) {
    scale_ = std::min(logarithmic_ ? std::log(upper_ / lower_) : upper_ - lower_, most);
  } else {
    scale_ = logarithmic_ ? 1 : std::max(std::abs(start_), 1.0);
  }
}

// A whole circle is cut opposite the start.
void Unknown::MoveArc(double period, double start) {
  if (upper_ - lower_ >= period) {
    if (!std::isfinite(start)) start = (std::isfinite(lower_) ? lower_ : 0) + period / 2;
    lower_ = start - period / 2;
    upper_ = start + period / 2;
  } else if (std::isfinite(start)) {
    const double shift = period * std::round((start - (lower_ + upper_) / 2) / period);
    lower_ += shift;
    upper_ += shift;
  }
}

double Unknown::Kept(double x) const {
  x = std::clamp(x, lower_, upper_);
  return as_float_ ? static_cast<float>(x) : x;
}

double Unknown::ShortStep(double x) const {
  const double size = logarithmic_ ? 1 : std::abs(x);
  return std::max(kShortShare * std::min(scale_, kWidestForShortStep * std::max(size, 1.0)),
                  kDoublesInShortStep * std::numeric_limits<double>::epsilon() * size);
}

double Unknown::Moved(double x, double step) const {
  return Kept(logarithmic_ ? x * std::exp(step) : x + step);
}

// Logarithms would not tell close points apart.
double Unknown::Between(double left, double right, double share) const {
  const bool far = logarithmic_ && std::max(left, right) > 2 * std::min(left, right);
  return Kept(far ? std::exp(std::lerp(std::log(left), std::log(right), share))
                  : std::lerp(left, right, share));
}

double Unknown::Stop(int stop, double direction) const {
  if (stop == kStops && (direction > 0 ? has_upper_ : has_lower_)) {
    return direction > 0 ? upper_ : lower_;
  }
  const double share = has_lower_ && has_upper_ ? static_cast<double>(stop) / kStops
                                                : kFirstStop * (std::exp2(stop / 2.0) - 1);
  return Moved(start_, direction * share * scale_);
}

double Unknown::Across(double share) const {
  if (has_lower_ && has_upper_) return Between(lower_, upper_, share);
  const double reach = kScalesAcross * scale_;
  return Between(Moved(start_, -reach), Moved(start_, reach), share);
}

}  // namespace uat
