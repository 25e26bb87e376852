#include "model/spread.h"

#include <algorithm>

namespace uat {
namespace {

constexpr int64_t kMaxSpreadLevels = 4096;

// A list of one finite number that is not negative, or of one for each output, as the latter.
std::optional<std::vector<double>> SizesIn(const Json* list, int64_t outputs) {
  if (list == nullptr || !list->Is<Json::Array>()) return std::nullopt;
  std::vector<double> sizes;
  for (const Json& item : list->Items()) {
    if ((!item.Is<double>() && !item.Is<int64_t>()) || item.Number() < 0) return std::nullopt;
    sizes.push_back(item.Number());
  }
  if (sizes.size() == 1) sizes.resize(outputs, double{sizes[0]});
  if (std::ssize(sizes) != outputs || !AllFinite(sizes)) return std::nullopt;
  return sizes;
}

}  // namespace

Spread::Spread(Model sizes, std::vector<bool> relative, std::vector<double> levels,
               std::vector<double> factors, Box limits)
    : sizes_(std::move(sizes)),
      relative_(std::move(relative)),
      any_relative_(std::ranges::count(relative_, true) > 0),
      levels_(std::move(levels)),
      factors_(std::move(factors)),
      limits_(std::move(limits)) {
  const int64_t count = std::ssize(levels_);
  if (count < 2 || count > kMaxSpreadLevels || !AllFinite(levels_) || levels_.front() != 0 ||
      levels_.back() >= 1 ||
      std::ranges::adjacent_find(levels_, std::greater_equal()) != levels_.end()) {
    Fail(Fault::kInvalidArgument, "the levels of the error bars must rise from 0 and stay below 1");
  }
  if (std::ssize(relative_) != sizes_.outputs() ||
      std::ssize(factors_) != sizes_.outputs() * count ||
      !std::ranges::all_of(sizes_.output_scaling().columns(), &Scaling::Column::logarithmic)) {
    Fail(Fault::kInvalidArgument,
         "the error bars need a positive size and factors for each output");
  }
  if (!std::ranges::equal(limits_.lower, limits_.upper, std::less()) ||
      (!limits_.lower.empty() && limits_.lower.size() != relative_.size())) {
    Fail(Fault::kInvalidArgument,
         "the limits of the intervals must be a rising pair for each output");
  }
  int64_t backed = count;
  for (int64_t output = 0; output < sizes_.outputs(); ++output) {
    const std::span<const double> row = this->factors().Row(output);
    const auto end = std::ranges::find_if(row, [](double factor) { return std::isnan(factor); });
    const std::span<const double> known(row.begin(), end);
    if (known.empty() || known.front() < 0 || !AllFinite(known) || !std::ranges::is_sorted(known)) {
      Fail(Fault::kInvalidArgument, "the factors of output ", output,
           "'s intervals must be finite, and rise from 0 or more");
    }
    backed = std::min<int64_t>(backed, std::ssize(known));
  }
  most_level_ = levels_[backed - 1];
}

Spread::Place Spread::PlaceOf(double level) const noexcept {
  const int64_t index = std::ranges::lower_bound(levels_, level) - levels_.begin() - 1;
  return {index, (level - levels_[index]) / (levels_[index + 1] - levels_[index])};
}

std::optional<MeasuredError> MeasuredErrorOf(const Json& report, int64_t outputs) {
  const Json* checked_rows = report.Find("held_out_rows");
  const Json* ratio = report.Find("goal_ratio");
  const Json* options = report.Find("options");
  const auto largest = SizesIn(report.Find("max_error_by_output"), outputs);
  if (!largest || ratio == nullptr || options == nullptr || !options->Is<Json::Object>() ||
      checked_rows == nullptr || !checked_rows->Is<int64_t>() || checked_rows->Int() <= 0) {
    return std::nullopt;
  }
  // Under a relative goal, small values have small errors.
  const std::vector<double> none(outputs);
  const std::vector<double> tolerance = SizesIn(options->Find("tolerance"), outputs).value_or(none);
  const std::vector<double> relative = SizesIn(options->Find("relative"), outputs).value_or(none);
  const double share = ratio->Is<double>() ? ratio->Number() : -1;
  MeasuredError error;
  for (int64_t output = 0; output < outputs; ++output) {
    // The goal is relative to the function's value, and this to the model's.
    const double left = 1 - share * relative[output];
    const bool scales = relative[output] > 0 && share >= 0 && left > 0;
    error.outputs.push_back({(*largest)[output],
                             scales ? share * tolerance[output] / left : (*largest)[output],
                             scales ? share * relative[output] / left : 0});
  }
  return error;
}

}  // namespace uat
