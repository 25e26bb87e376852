#include "fit/encoding/input_kinds.h"

#include "fit/coordinates.h"

namespace uat {
namespace {

std::vector<InputEncoding> KindsOfStart(const Data& data, const Model& start,
                                        const FitSettings& settings) {
  if (start.pieces() != nullptr) {
    Fail(Fault::kUnsupported, "a fit continues a single stack of layers, but the model is made of ",
         "pieces; a model made without form \"any\", regions or invalid has none");
  }
  if (start.output_groups() != nullptr) {
    Fail(Fault::kUnsupported, "a fit continues a single stack of layers, but the model has groups ",
         "of outputs; a model made without form \"any\" has none");
  }
  RequireContinuable(start.inputs(), start.outputs(), data, settings);
  std::vector<InputEncoding> kinds = start.encoding() != nullptr
                                         ? start.encoding()->all()
                                         : std::vector<InputEncoding>(start.inputs());
  for (const auto& [input, labels] : data.labels) {
    if (labels == kinds[input].labels) continue;
    Fail(Fault::kInvalidArgument, "the labels of input ", input,
         " must be those of the model that is continued, in the same order");
  }
  return kinds;
}

std::vector<InputEncoding> KindsOfSettings(const Data& data, const FitSettings& settings) {
  const int64_t inputs = data.training.inputs.columns();
  const auto missing = ForEachColumn<int64_t>(settings.missing_inputs, "missing", inputs);
  const auto periods = ForEachColumn<double>(settings.periods, "periodic", inputs);
  const auto logarithms = ForEachColumn<int64_t>(settings.log_inputs, "log_inputs", inputs);
  std::vector<InputEncoding> kinds(inputs);
  for (int64_t input = 0; input < inputs; ++input) {
    InputEncoding& kind = kinds[input];
    kind.missing = missing[input] != 0;
    if (data.labels.contains(input)) {
      kind.kind = InputEncoding::kCategory;
      kind.labels = data.labels.at(input);
    } else if (periods[input] > 0) {
      kind.kind = InputEncoding::kAngle;
      kind.period = periods[input];
      kind.harmonics = 1;
    }
    // One entry for all inputs means all that can take it.
    if (kind.kind == InputEncoding::kCategory && periods[input] > 0 &&
        settings.periods.size() > 1) {
      Fail(Fault::kInvalidArgument, "input ", input, " is a category, so it cannot have a period");
    }
    if (kind.kind != InputEncoding::kNumber && logarithms[input] != 0 &&
        settings.log_inputs.size() > 1) {
      Fail(Fault::kInvalidArgument, "input ", input,
           " is a category or has a period, so option \"log_inputs\" cannot apply to it");
    }
  }
  return kinds;
}

void RequireIndices(std::string_view name, const Table& table,
                    std::span<const InputEncoding> kinds) {
  for (int64_t input = 0; input < std::ssize(kinds); ++input) {
    const auto count = static_cast<double>(kinds[input].labels.size());
    for (int64_t row = 0; count > 0 && row < table.rows(); ++row) {
      const double value = table(row, input);
      if (std::isnan(value) || (value >= 0 && value < count && value == std::floor(value))) {
        continue;
      }
      Fail(Fault::kInvalidData, name, " has ", value, " at row ", row, ", column ", input,
           " (counting from 0); a category must be the index of a label, from 0 to ", count - 1);
    }
  }
}

}  // namespace

std::vector<InputEncoding> InputKinds(const Data& data, const Model* start,
                                      const FitSettings& settings) {
  const int64_t inputs = data.training.inputs.columns();
  if (!data.labels.empty() && data.labels.rbegin()->first >= inputs) {
    Fail(Fault::kInvalidArgument, "there are labels for input ", data.labels.rbegin()->first,
         " (counting from 0), but the data have ", inputs, " inputs");
  }
  return start != nullptr ? KindsOfStart(data, *start, settings) : KindsOfSettings(data, settings);
}

bool NeedsEncoding(std::span<const InputEncoding> kinds) {
  return std::ranges::any_of(kinds, [](const InputEncoding& input) {
    return input.kind != InputEncoding::kNumber || input.missing;
  });
}

Data CheckedData(const Data& data, const Model* start, const FitSettings& settings) {
  data.CheckColumns();
  const std::vector<InputEncoding> kinds = InputKinds(data, start, settings);
  Data checked = data;
  AllowedGaps gaps{.targets = ForEachColumn<int64_t>(settings.missing_targets, "missing_targets",
                                                     data.training.targets.columns())};
  for (int64_t input = 0; input < std::ssize(kinds); ++input) {
    gaps.inputs.push_back(kinds[input].missing ? 1 : 0);
    if (!kinds[input].labels.empty()) checked.labels[input] = kinds[input].labels;
  }
  checked.Check(gaps);
  if (settings.jacobian_weight && !data.training.jacobians.given()) {
    Fail(Fault::kInvalidArgument, "option \"jacobian_weight\" needs jacobians");
  }
  RequireIndices("inputs", data.training.inputs, kinds);
  RequireIndices("validation_inputs", data.validation.inputs, kinds);
  checked.training.only_categories = checked.labels.size() == kinds.size();
  checked.training.slope_weight = settings.jacobian_weight.value_or(1);
  if (checked.training.slope_weight == 0) checked.training.jacobians = {};
  checked.training.has_gaps = checked.validation.has_gaps =
      std::ranges::count(gaps.inputs, 1) + std::ranges::count(gaps.targets, 1) > 0;
  return checked;
}

}  // namespace uat
