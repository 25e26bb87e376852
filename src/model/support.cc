#include "model/support.h"

#include <algorithm>
#include <array>
#include <limits>

#include "model/locate.h"

namespace uat {
namespace {

// No number of a support is near this, and below it sums of products stay finite in float.
constexpr double kLargestSupportValue = 1e6;

bool IsModerate(double value) { return std::abs(value) <= kLargestSupportValue; }

void RequireOfSupport(bool holds, std::string_view rule) {
  if (!holds) Fail(Fault::kInvalidArgument, "the support's ", rule);
}

InputEncoding::Kind KindOfInput(const Model& model, int64_t input) {
  RequireOfSupport(input >= 0 && input < model.inputs(), "inputs must be among the model's");
  return model.encoding() != nullptr ? (*model.encoding())[input].kind : InputEncoding::kNumber;
}

void RequireCoordinate(const SupportCoordinate& coordinate, const Model& model) {
  constexpr std::array kInputKinds = {InputEncoding::kNumber, InputEncoding::kNumber,
                                      InputEncoding::kAngle, InputEncoding::kCategory};
  RequireOfSupport(KindOfInput(model, coordinate.input) == kInputKinds[coordinate.kind],
                   "coordinates must be of the same kinds as their inputs");
  RequireOfSupport(std::isfinite(coordinate.start) && std::isfinite(coordinate.shift) &&
                       std::isfinite(coordinate.inverse_scale) && coordinate.inverse_scale > 0,
                   "coordinates need a finite start and shift, and a positive scale");
}

void RequireCombinations(const LabelCombinations& table, const Model& model) {
  for (const int64_t input : table.inputs) {
    RequireOfSupport(KindOfInput(model, input) == InputEncoding::kCategory,
                     "combinations must be of categories");
  }
  RequireOfSupport(!table.inputs.empty() && table.Possible(*model.encoding()) <= kMaxCombinations,
                   Join("tables must each have from 1 to ", kMaxCombinations, " combinations"));
  RequireOfSupport(!table.keys.empty() && std::ranges::adjacent_find(
                                              table.keys, std::greater_equal()) == table.keys.end(),
                   "keys must rise within each table");
}

Support::Parts CheckedSupportParts(Support::Parts parts, const Model& model) {
  const size_t size = parts.coordinates.size();
  RequireOfSupport(size >= 1 && size <= kMaxSupportCoordinates,
                   Join("coordinates must number from 1 to ", kMaxSupportCoordinates));
  RequireOfSupport(!parts.boxes.empty() && parts.boxes.size() <= kMaxSupportBoxes,
                   Join("boxes must number from 1 to ", kMaxSupportBoxes));
  RequireOfSupport(parts.slabs.size() <= kMaxSlabs, Join("slabs must be at most ", kMaxSlabs));
  RequireOfSupport(parts.reach >= 0 && IsModerate(parts.reach), "reach must be from 0 to 1e6");
  const auto suits = [&](const std::vector<double>& values) {
    return values.size() == size && std::ranges::all_of(values, IsModerate);
  };
  for (const SupportCoordinate& each : parts.coordinates) RequireCoordinate(each, model);
  for (const Box& box : parts.boxes) {
    RequireOfSupport(suits(box.lower) && suits(box.upper) &&
                         std::ranges::equal(box.lower, box.upper, std::less_equal()),
                     "boxes need limits in order, of at most 1e6 in size");
  }
  for (const Slab& slab : parts.slabs) {
    RequireOfSupport(suits(slab.direction) && IsModerate(slab.lower) && IsModerate(slab.upper) &&
                         slab.lower <= slab.upper,
                     "slabs need a direction and limits in order, of at most 1e6 in size");
  }
  for (const LabelCombinations& table : parts.combinations) RequireCombinations(table, model);
  return parts;
}

std::string WhyNoSupport(const Model& model) {
  const Json& report = model.report();
  if (report.IsNull()) {
    return "it was not made by a fit or an approximation, or it has been changed since";
  }
  if (report.Find("goal_ratio") != nullptr) return "its approximation ended before it was checked";
  if (model.inputs() > kMaxSupportCoordinates) {
    return Join("it has more than ", kMaxSupportCoordinates, " inputs");
  }
  return "its fit had a named optimizer or a start, or was made by uat 1.0; use the default fit";
}

}  // namespace

int64_t LabelCombinations::Possible(const Encoding& encoding) const {
  int64_t count = 1;
  for (const int64_t input : inputs) {
    count = std::min(count * encoding[input].levels(), kMaxCombinations + 1);
  }
  return count;
}

Support::Support(Parts parts, const Model& model)
    : parts_(CheckedSupportParts(std::move(parts), model)), cover_(parts_.boxes) {}

bool Support::IsNear(const float* point) const noexcept {
  for (const Slab& slab : parts_.slabs) {
    const double along = slab.Along(point);
    if (along < slab.lower || along > slab.upper) return false;
  }
  return cover_.HasWithin(point, squared_reach());
}

template <class T>
bool Support::Contains(const Encoding* encoding, std::span<const T> x) const noexcept {
  for (int64_t input = 0; input < std::ssize(x); ++input) {
    const bool has_value = encoding != nullptr
                               ? !std::isinf(x[input]) && (*encoding)[input].Accepts(x[input])
                               : std::isfinite(x[input]);
    if (!has_value) return false;
  }
  std::array<float, kMaxSupportCoordinates> point;
  for (size_t index = 0; const SupportCoordinate& coordinate : parts_.coordinates) {
    const float value = point[index++] = coordinate.At(encoding, x[coordinate.input]);
    const bool in_span = value >= -kMostOvershoot && value <= 1 + kMostOvershoot;
    if (!in_span && !(std::isnan(value) && coordinate.has_gaps)) return false;
  }
  for (const LabelCombinations& table : parts_.combinations) {
    const int32_t key = table.KeyOf(*encoding, [&](int64_t input) { return x[input]; });
    if (!std::ranges::binary_search(table.keys, key)) return false;
  }
  return IsNear(point.data());
}

void RequireSupport(const Model& model) {
  if (model.support() != nullptr || model.measured_error() != nullptr) return;
  Fail(Fault::kUnsupported, "the model has no support, because ", WhyNoSupport(model));
}

template <class T>
void InSupport(const Model& model, Matrix<const T> x, std::span<int32_t> inside) {
  RequireSupport(model);
  if (model.support() == nullptr) return InDomain(model, x, inside);
  for (int64_t row = 0; row < x.rows; ++row) {
    inside[row] = model.support()->Contains(model.encoding(), x.Row(row)) ? 1 : 0;
  }
}

template bool Support::Contains(const Encoding*, std::span<const float>) const noexcept;
template bool Support::Contains(const Encoding*, std::span<const double>) const noexcept;
template void InSupport(const Model&, Matrix<const float>, std::span<int32_t>);
template void InSupport(const Model&, Matrix<const double>, std::span<int32_t>);

}  // namespace uat
