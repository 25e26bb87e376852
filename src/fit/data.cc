#include "fit/data.h"

#include <algorithm>
#include <array>
#include <functional>

#include "base/limits.h"
#include "base/words.h"

namespace uat {
namespace {

// Whether NaN may stand in a column, and the option that would allow it, or "".
struct GapRule {
  std::function<bool(int64_t column)> allows = [](int64_t /*column*/) { return false; };
  std::string_view option{};
};

void RequireFiniteOrGap(const std::string& name, auto values, const GapRule& rule) {
  for (int64_t row = 0; row < values.rows; ++row) {
    for (int64_t column = 0; column < values.columns; ++column) {
      const double value = values[row][column];
      if (std::isfinite(value) || (std::isnan(value) && rule.allows(column))) continue;
      const bool could_be_gap = std::isnan(value) && !rule.option.empty();
      Fail(Fault::kInvalidData, name, " has ", value, " at row ", row, ", column ", column,
           " (counting from 0); it must be finite",
           could_be_gap ? Join(", unless option ", Quoted(rule.option), " allows gaps there") : "");
    }
  }
}

GapRule RuleOf(const std::vector<int64_t>& flags, std::string_view option) {
  if (flags.empty()) return {};
  return {[&flags](int64_t column) { return flags[column] != 0; }, option};
}

void CheckTable(const std::string& name, const Table& table, int64_t rows, int64_t columns,
                const GapRule& rule = {}) {
  if (!table.given()) Fail(Fault::kInvalidArgument, "the data have no ", name);
  if (table.rows() != rows) {
    Fail(Fault::kInvalidArgument, name, " has ", table.rows(), " rows, but its inputs have ", rows);
  }
  if (table.columns() != columns) {
    Fail(Fault::kInvalidArgument, name, " has ", table.columns(), " columns; it must have ",
         columns);
  }
  table.Visit([&](auto values) { RequireFiniteOrGap(name, values, rule); });
}

void CheckObservations(std::string_view prefix, const Observations& observations, const Data& data,
                       const AllowedGaps& gaps) {
  const int64_t inputs = data.training.inputs.columns();
  const int64_t outputs = data.training.targets.columns();
  const GapRule in_inputs = RuleOf(gaps.inputs, "missing");
  const GapRule in_targets = RuleOf(gaps.targets, "missing_targets");
  const int64_t rows = observations.inputs.rows();
  if (rows > kMaxFitRows) {
    Fail(Fault::kLimitExceeded, prefix, "inputs has ", rows, " rows; the limit is ", kMaxFitRows);
  }
  CheckTable(Join(prefix, "inputs"), observations.inputs, rows, inputs, in_inputs);
  CheckTable(Join(prefix, "targets"), observations.targets, rows, outputs, in_targets);
  if (observations.jacobians.given()) {
    const auto allows = [&](int64_t entry) {
      const int64_t input = entry % inputs;
      return in_targets.allows(entry / inputs) || in_inputs.allows(input) ||
             data.labels.contains(input);
    };
    CheckTable("jacobians", observations.jacobians, rows, outputs * inputs,
               {allows, in_targets.option});
  }
  if (observations.groups.given()) CheckTable("groups", observations.groups, rows, 1);
  if (!observations.weights.given()) return;
  CheckTable(Join(prefix, "weights"), observations.weights, rows, 1);
  for (int64_t row = 0; row < rows; ++row) {
    if (observations.Weight(row) >= 0) continue;
    Fail(Fault::kInvalidData, prefix, "weights has ", observations.Weight(row), " at row ", row,
         " (counting from 0); a weight must not be negative");
  }
}

bool AnyKnown(const Table& table, int64_t row) {
  for (int64_t column = 0; column < table.columns(); ++column) {
    if (!std::isnan(table(row, column))) return true;
  }
  return false;
}

}  // namespace

bool Observations::Counts(int64_t row) const {
  return Weight(row) > 0 && (!has_gaps || AnyKnown(targets, row) || AnyKnown(jacobians, row));
}

Table& Data::Named(std::string_view name) {
  constexpr std::array<std::string_view, 8> kNames = {"inputs",
                                                      "targets",
                                                      "weights",
                                                      "jacobians",
                                                      "groups",
                                                      "validation_inputs",
                                                      "validation_targets",
                                                      "validation_weights"};
  const std::array tables = {&training.inputs,    &training.targets,  &training.weights,
                             &training.jacobians, &training.groups,   &validation.inputs,
                             &validation.targets, &validation.weights};
  const auto index = std::ranges::find(kNames, name) - kNames.begin();
  if (index < std::ssize(kNames)) return *tables[index];
  Fail(Fault::kInvalidArgument, "array ", Quoted(name), " is unknown; did you mean ",
       Quoted(Nearest(name, kNames)), "?");
}

void Data::CheckColumns() const {
  if (!training.inputs.given()) Fail(Fault::kInvalidArgument, "the data have no inputs");
  if (!training.targets.given()) Fail(Fault::kInvalidArgument, "the data have no targets");
  const int64_t inputs = training.inputs.columns();
  const int64_t outputs = training.targets.columns();
  if (std::max(inputs, outputs) > kMaxWidth) {
    Fail(Fault::kLimitExceeded, "the data have ", std::max(inputs, outputs),
         " columns; the limit is ", kMaxWidth);
  }
}

void Data::Check(const AllowedGaps& gaps) const {
  CheckColumns();
  CheckObservations("", training, *this, gaps);
  if (validation.inputs.given() || validation.targets.given() || validation.weights.given()) {
    CheckObservations("validation_", validation, *this, gaps);
  }
}

}  // namespace uat
