#include "approximate/angles/angles.h"

#include <algorithm>

#include "fit/coordinates.h"
#include "fit/standardize.h"

namespace uat {
namespace {

// Further out, a double has fewer than about three digits left for the phase.
constexpr double kMostTurnsFromZero = 1e12;

// What a side has over a whole period. It is negative for an arc, and 0 within rounding.
double ExcessOverPeriod(double lower, double upper, double period) {
  const double excess = upper - lower - period;
  return std::abs(excess) <= ArcSlack<double>(lower, upper, period) ? 0 : excess;
}

std::vector<InputEncoding> KindsOfInputs(const Model& model) {
  return model.encoding() != nullptr ? model.encoding()->all()
                                     : std::vector<InputEncoding>(model.inputs());
}

Model WithoutEncoding(const Model& model) {
  return model.VisitInner([](const auto& function) { return Model(function); });
}

}  // namespace

// A side that is not finite is left for Space to refuse.
Angles::Angles(Box box, std::span<const double> periods)
    : box_(std::move(box)), periods_(box_.lower.size()) {
  if (!periods.empty()) periods_ = ForEachColumn(periods, "periodic", std::ssize(periods_));
  std::vector<InputEncoding> kinds(periods_.size());
  for (int64_t input = 0; input < std::ssize(periods_); ++input) {
    const double lower = box_.lower[input];
    const double upper = box_.upper[input];
    if (period(input) == 0 || !std::isfinite(upper - lower)) continue;
    if (std::max(-lower, upper) > kMostTurnsFromZero * period(input)) {
      Fail(Fault::kInvalidArgument, "input ", input, " runs from ", lower, " to ", upper,
           ", where its period of ", period(input), " is lost in rounding");
    }
    if (ExcessOverPeriod(lower, upper, period(input)) >= 0) whole_.push_back(input);
    kinds[input] = Wrapping(input);
  }
  const Encoding checked(std::move(kinds));  // before any evaluation is paid for
}

// An arc wraps opposite its middle, as far as can be from both of its ends. A side that only
// rounding keeps from a whole period wraps early, so that its upper end still meets its lower.
InputEncoding Angles::Wrapping(int64_t input) const {
  const double lower = box_.lower[input];
  const double upper = box_.upper[input];
  const double gap = period(input) - (upper - lower);
  const double margin =
      gap > 0 ? std::max(gap / 2, ArcSlack<double>(lower, upper, period(input))) : 0;
  return {.kind = InputEncoding::kAngle, .period = period(input), .start = lower - margin};
}

bool Angles::has_later_periods() const {
  return std::ranges::any_of(whole_, [&](int64_t input) {
    return ExcessOverPeriod(box_.lower[input], box_.upper[input], period(input)) > 0;
  });
}

Box Angles::FirstPeriod(Box box) const {
  for (const int64_t input : whole_) {
    const double lower = box.lower[input];
    if (!std::isfinite(box.upper[input] - lower) ||
        ExcessOverPeriod(lower, box.upper[input], period(input)) < 0)
      continue;
    const double end = lower + period(input);
    box.upper[input] = end - 2 * ArcSlack<double>(lower, end, period(input));
  }
  return box;
}

int64_t Angles::TurnsLeft(int64_t input, double x) const {
  const double upper = box_.upper[input];
  const double slack = ArcSlack<double>(box_.lower[input], upper, period(input));
  return static_cast<int64_t>((upper - x + slack) / period(input));
}

bool Angles::InOnePeriod(std::span<const double> one, std::span<const double> other) const {
  for (int64_t input = 0; input < std::ssize(periods_); ++input) {
    const auto turns = [&](double x) {
      return std::floor((x - box_.lower[input]) / period(input));
    };
    if (period(input) > 0 && turns(one[input]) != turns(other[input])) return false;
  }
  return true;
}

Scaling Angles::NamedLogarithms(std::span<const int64_t> flags) const {
  std::vector<Scaling::Column> columns =
      Logarithms(flags, "log_inputs", std::ssize(periods_)).columns();
  for (int64_t input = 0; input < std::ssize(periods_); ++input) {
    if (period(input) == 0) continue;
    if (columns[input].logarithmic && flags.size() == periods_.size()) {
      Fail(Fault::kInvalidArgument, "input ", input,
           " has a period, so option \"log_inputs\" cannot apply to it");
    }
    columns[input].logarithmic = false;
  }
  return Scaling(std::move(columns));
}

Model Angles::Wrapped(Model model) const {
  if (!any()) return model;
  std::vector<InputEncoding> kinds = KindsOfInputs(model);
  for (int64_t input = 0; input < model.inputs(); ++input) {
    if (period(input) > 0 && kinds[input].harmonics == 0) kinds[input] = Wrapping(input);
  }
  Model wrapped(Encoding(std::move(kinds)), WithoutEncoding(model));
  wrapped.SetDomain(box_);
  return wrapped;
}

Model Angles::Unwrapped(Model model) const {
  if (model.encoding() == nullptr) return model;
  std::vector<InputEncoding> kinds = KindsOfInputs(model);
  for (InputEncoding& kind : kinds) {
    if (kind.harmonics == 0) kind = {};
  }
  Model bare = WithoutEncoding(model);
  if (!model.encoding()->one_to_one()) bare = Model(Encoding(std::move(kinds)), std::move(bare));
  bare.SetDomain(FirstPeriod(model.domain()));
  bare.SetInputNames(model.input_names());
  bare.SetOutputNames(model.output_names());
  bare.SetNotes(model.notes());
  return bare;
}

std::vector<int64_t> Angles::WrapSeams(const Model& model) const {
  const std::vector<InputEncoding> kinds = KindsOfInputs(model);
  std::vector<int64_t> inputs = whole_;
  std::erase_if(inputs, [&](int64_t input) { return kinds[input].harmonics > 0; });
  return inputs;
}

std::vector<double> PeriodsOfStart(const Model& start) {
  std::vector<double> periods;
  for (const InputEncoding& kind : KindsOfInputs(start)) {
    if (kind.kind == InputEncoding::kCategory || kind.missing) {
      Fail(Fault::kUnsupported, "the start's input ", periods.size(),
           kind.kind == InputEncoding::kCategory ? " is a category" : " may be missing",
           ", but an approximation has only numbers and angles");
    }
    periods.push_back(kind.period);
  }
  return periods;
}

}  // namespace uat
