#include "fit/form/allowed_logarithms.h"

#include "fit/shape/shaped_trial.h"
#include "fit/standardize.h"
#include "network/shape.h"

namespace uat {
namespace {

// Over a smaller factor, a logarithm is all but linear.
constexpr double kLeastSpanOfLogarithm = 1.05;

std::vector<int64_t> LogarithmsOf(const Scaling& scaling) {
  std::vector<int64_t> flags;
  for (const Scaling::Column& column : scaling.columns()) {
    flags.push_back(column.logarithmic ? 1 : 0);
  }
  return flags;
}

// Flags the columns that vary and are positive in every row that counts, fitted or not.
std::vector<int64_t> PositiveColumns(std::span<const Samples> tables, Table Observations::*table) {
  std::vector<int64_t> flags;
  for (const Samples& samples : tables) {
    const Box box = Extent(samples, samples.observations().*table);
    for (size_t column = 0; column < box.lower.size(); ++column) {
      if (&samples == &tables.front()) {
        flags.push_back(box.upper[column] > kLeastSpanOfLogarithm * box.lower[column] ? 1 : 0);
      }
      if (box.lower[column] <= 0) flags[column] = 0;
    }
  }
  return flags;
}

}  // namespace

std::vector<int64_t> ColumnsInUse(const Observations& data, const FitSummary& summary) {
  std::vector<int64_t> columns;
  for (int64_t column = 0; column < data.inputs.columns(); ++column) {
    if (std::ranges::count(summary.unused_inputs, data.Source(column)) == 0) {
      columns.push_back(column);
    }
  }
  return columns;
}

LogarithmChoices AllowedLogarithms(const Data& data, const Coordinates& raw,
                                   const FitSettings& settings, std::span<const int64_t> columns,
                                   const Team& team) {
  std::vector<Samples> tables = {{data.training, raw, team}};
  if (data.validation.inputs.given()) tables.emplace_back(data.validation, raw, team);
  LogarithmChoices choices{.given = {LogarithmsOf(raw.inputs), LogarithmsOf(raw.outputs)},
                           .allowed = {PositiveColumns(tables, &Observations::inputs),
                                       PositiveColumns(tables, &Observations::targets)},
                           .smooth_inputs = {},
                           .other_inputs = {}};
  if (raw.counts || settings.OutputActivation() != Activation{}) {
    std::ranges::fill(choices.allowed.outputs, 0);
  }
  // Convexity does not pass through the logarithm of an input.
  const Shape shape = ShapeOf(data.training);
  for (const ShapeRule& rule : shape.rules()) {
    for (const int64_t column : rule.convex) choices.allowed.inputs[column] = 0;
  }
  // Counts are fitted by their logarithm, but may be zero.
  if (raw.counts) std::ranges::fill(choices.given.outputs, 0);
  for (const int64_t column : columns) {
    const bool is_number = data.training.IsPlainNumber(column);
    (is_number ? choices.smooth_inputs : choices.other_inputs).push_back(column);
  }
  return choices;
}

Network WithoutUnusedLogarithms(Network network, const Coordinates& raw,
                                std::span<const int64_t> columns) {
  std::vector<Scaling::Column> scaling = network.input_scaling().columns();
  for (int64_t column = 0; column < std::ssize(scaling); ++column) {
    const bool added = scaling[column].logarithmic && !raw.inputs[column].logarithmic;
    if (added && !std::ranges::binary_search(columns, column)) scaling[column] = {};
  }
  network.SetInputScaling(Scaling(std::move(scaling)));
  return network;
}

}  // namespace uat
