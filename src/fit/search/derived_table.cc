#include "fit/search/derived_table.h"

#include "base/indices.h"

namespace uat {

Trial FitRows::Adopt(Trial trial, Stack stack, const std::vector<int64_t>& columns) const {
  const auto adopt = [&](const Samples& samples, const Samples& owner) {
    return samples.Over(owner.observations()).In(owner.coordinates()).WithColumns(columns);
  };
  trial.samples = adopt(trial.samples, training);
  if (trial.held_out) trial.held_out = adopt(*trial.held_out, validation.value_or(training));
  trial.architecture = std::move(stack.architecture);
  trial.run.parameters = std::move(stack.parameters);
  return trial;
}

DerivedTable::DerivedTable(const FitRows& original, double slope_weight)
    : coordinates_(original.training.coordinates()), columns_(original.training.columns()) {
  parts_.push_back({original.training, original.training.observations()});
  if (original.validation) {
    parts_.push_back({*original.validation, original.validation->observations()});
  }
  parts_.front().observations.slope_weight = slope_weight;
  if (slope_weight == 0) parts_.front().observations.jacobians = {};
}

void DerivedTable::ReplaceInputs(int64_t columns, Map map) {
  for (Part& part : parts_) {
    const Samples& samples = part.original;
    part.inputs.resize(part.observations.inputs.rows() * columns);
    const Matrix table(part.inputs.data(), part.observations.inputs.rows(), columns);
    std::vector<double> from(samples.inputs());
    for (int64_t position = 0; position < samples.size(); ++position) {
      samples.GatherInputs({&position, 1}, Matrix(from.data(), 1, samples.inputs()));
      map(from, table.Row(samples.Row(position)));
    }
    part.observations.unencoded = part.observations.callers_inputs();
    part.observations.encoding = nullptr;
    part.observations.inputs = Matrix<const double>(table);
  }
  coordinates_.inputs = Scaling(columns);
  columns_ = Consecutive(columns);
}

void DerivedTable::ReplaceTargets(int64_t columns, Map map) {
  for (Part& part : parts_) {
    const Samples& samples = part.original;
    part.targets.resize(part.observations.inputs.rows() * columns);
    const Matrix table(part.targets.data(), part.observations.inputs.rows(), columns);
    std::vector<double> from(samples.outputs());
    for (int64_t position = 0; position < samples.size(); ++position) {
      const int64_t row = samples.Row(position);
      for (int64_t output = 0; output < samples.outputs(); ++output) {
        from[output] = coordinates_.Target(part.observations.targets(row, output), output);
      }
      map(from, table.Row(row));
    }
    part.observations.targets = Matrix<const double>(table);
  }
  coordinates_.outputs = Scaling(columns);
}

FitRows DerivedTable::rows() const {
  const auto samples = [&](const Part& part) {
    return part.original.Over(part.observations).In(coordinates_).WithColumns(columns_);
  };
  return {samples(parts_.front()),
          parts_.size() > 1 ? std::optional(samples(parts_.back())) : std::nullopt};
}

Choice Transformed(Choice choice, FunctionRef<Trial(const Trial&)> change) {
  choice.result = change(choice.result);
  for (Trial& run : choice.held_out_runs) run = change(run);
  for (Trial& run : choice.unpolished_runs) run = change(run);
  return choice;
}

}  // namespace uat
