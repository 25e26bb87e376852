#include "fit/support/support_coordinates.h"

namespace uat {
namespace {

// Labels of small categories are coordinates, so that the boxes see which numbers go with which
// label. A change of label is a short step, or the cuts would all be spent on labels.
constexpr int64_t kMostLabelCoordinates = 12;
constexpr double kLabelStep = 0.25;

// The span of an input that was constant is this share of its size. The reach then leaves room for
// rounding to float, and for no other value. A constant of 0 is taken to have the size kSizeOfZero.
constexpr double kSpanOfConstant = 1e-4;
constexpr double kSizeOfZero = 1e-6;
constexpr double kLeastSizeOfConstant = 1e-30;  // the inverse span must fit in a float

bool WasConstant(const Model& model, int64_t input) {
  return model.domain().lower[input] == model.domain().upper[input];
}

SupportCoordinate NumberCoordinate(const Model& model, int64_t input) {
  double lower = model.domain().lower[input];
  double upper = model.domain().upper[input];
  const double period = model.encoding() != nullptr ? (*model.encoding())[input].period : 0;
  SupportCoordinate coordinate{input, SupportCoordinate::kNumber};
  double size = std::max(std::abs(lower), period);  // to which rounding is in proportion
  if (period > 0) {  // the seam goes in the middle of the arc that the rows leave out
    coordinate.kind = SupportCoordinate::kAngle;
    coordinate.start = (lower + upper - period) / 2;
    lower -= coordinate.start;
    upper -= coordinate.start;
  } else if (model.IsLogarithmicInput(input)) {
    coordinate.kind = SupportCoordinate::kLogarithm;
    lower = std::log(lower);
    upper = std::log(upper);
    size = std::max(std::abs(lower), 1.0);
  }
  coordinate.shift = lower;
  if (size < kLeastSizeOfConstant) size = kSizeOfZero;
  const double inverse = 1 / (WasConstant(model, input) ? kSpanOfConstant * size : upper - lower);
  coordinate.inverse_scale = std::isnormal(inverse) ? inverse : 1 / std::max(std::abs(lower), 1.0);
  return coordinate;
}

}  // namespace

SupportAxes ChooseSupportAxes(const Model& model, std::span<const int64_t> unused) {
  SupportAxes axes;
  const auto size = [&] { return std::ssize(axes.coordinates); };
  const Encoding* encoding = model.encoding();
  std::vector<int64_t> constants;
  for (int64_t input = 0; input < model.inputs(); ++input) {
    const bool is_category =
        encoding != nullptr && (*encoding)[input].kind == InputEncoding::kCategory;
    if (std::ssize(unused) < model.inputs() && std::ranges::count(unused, input) > 0) {
      if (!is_category && WasConstant(model, input)) constants.push_back(input);
    } else if (is_category) {
      axes.categories.push_back(input);
    } else {
      axes.coordinates.push_back(NumberCoordinate(model, input));
    }
  }
  axes.numbers = size();
  const auto add_label = [&](int64_t input, int64_t level) {
    axes.coordinates.push_back({.input = input,
                                .kind = SupportCoordinate::kLabel,
                                .level = level,
                                .inverse_scale = kLabelStep});
  };
  for (const int64_t input : axes.categories) {
    const int64_t levels = (*encoding)[input].levels();
    if (size() - axes.numbers + levels > kMostLabelCoordinates) continue;
    for (int64_t level = 0; level < levels; ++level) add_label(input, level);
  }
  if (size() == 0) add_label(axes.categories.front(), 0);
  axes.constants = std::clamp<int64_t>(kMaxSupportCoordinates - size(), 0, std::ssize(constants));
  for (const int64_t input : std::span(constants).first(axes.constants)) {
    axes.coordinates.push_back(NumberCoordinate(model, input));
  }
  return axes;
}

bool IsWholeCircle(const Model& model, const SupportCoordinate& coordinate) {
  const int64_t input = coordinate.input;
  return coordinate.kind == SupportCoordinate::kAngle &&
         model.domain().upper[input] - model.domain().lower[input] >=
             (*model.encoding())[input].period;
}

}  // namespace uat
