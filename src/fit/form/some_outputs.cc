#include "fit/form/some_outputs.h"

#include <utility>

#include "network/shape.h"

namespace uat {

SomeOutputs::SomeOutputs(const Data& data, const FitSettings& settings,
                         std::span<const int64_t> outputs)
    : data_(data), settings_(settings) {
  const int64_t all_outputs = data.training.targets.columns();
  for (Observations* observations : {&data_.training, &data_.validation}) {
    Narrow(observations->targets, all_outputs, outputs);
    Narrow(observations->jacobians, all_outputs, outputs);
  }
  if (std::shared_ptr<const Shape>& shape = data_.training.shape) {
    shape = std::make_shared<const Shape>(shape->OnOutputs(outputs));
    if (shape->empty()) shape.reset();
  }
  for (std::vector<int64_t>* flags : {&settings_.log_outputs, &settings_.missing_targets}) {
    if (flags->size() == 1) continue;
    const std::vector<int64_t> all = std::exchange(*flags, {});
    for (const int64_t output : outputs) flags->push_back(all[output]);
  }
}

void SomeOutputs::Narrow(Table& table, int64_t all_outputs, std::span<const int64_t> outputs) {
  if (!table.given()) return;
  const int64_t size = table.columns() / all_outputs;
  std::vector<double>& copy = copies_.emplace_back();
  copy.reserve(table.rows() * outputs.size() * size);
  for (int64_t row = 0; row < table.rows(); ++row) {
    for (const int64_t output : outputs) {
      for (int64_t at = output * size; at < (output + 1) * size; ++at) {
        copy.push_back(table(row, at));
      }
    }
  }
  table = Matrix<const double>(copy.data(), table.rows(), std::ssize(outputs) * size);
}

}  // namespace uat
