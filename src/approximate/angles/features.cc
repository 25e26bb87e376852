#include "approximate/angles/features.h"

#include <algorithm>

#include "approximate/space.h"

namespace uat {

Features::Features(const Angles& angles, std::span<const int64_t> inputs) {
  if (inputs.empty()) return;
  std::vector<InputEncoding> kinds(angles.box().lower.size());
  for (const int64_t input : inputs) {
    kinds[input] = {.kind = InputEncoding::kAngle, .period = angles.period(input), .harmonics = 1};
  }
  encoding_.emplace(std::move(kinds));
}

Features::Features(const Model& model) {
  if (model.encoding() != nullptr) encoding_ = *model.encoding();
}

Features Features::WithHarmonics(int64_t harmonics) const {
  if (!encoding_) return {};
  std::vector<InputEncoding> kinds = encoding_->all();
  for (InputEncoding& kind : kinds) {
    if (kind.harmonics > 0) kind.harmonics = harmonics;
  }
  Features other;
  other.encoding_.emplace(std::move(kinds));
  return other;
}

std::vector<double> Features::Periods() const {
  if (!encoding_) return {0};
  std::vector<double> periods;
  for (const InputEncoding& kind : encoding_->all()) periods.push_back(kind.period);
  return periods;
}

std::vector<int64_t> Features::ColumnsOf(std::vector<int64_t> inputs) const {
  if (!encoding_) return inputs;
  std::vector<int64_t> columns;
  for (int64_t feature = 0; feature < encoding_->features(); ++feature) {
    const int64_t input = encoding_->source(feature);
    if ((*encoding_)[input].harmonics > 0 || std::ranges::binary_search(inputs, input)) {
      columns.push_back(feature);
    }
  }
  return columns;
}

std::vector<int64_t> Features::SourcesOf(std::vector<int64_t> columns) const {
  if (!encoding_) return columns;
  for (int64_t& column : columns) column = encoding_->source(column);
  return columns;
}

Coordinates Features::Scaled(Coordinates coordinates) const {
  if (!encoding_) return coordinates;
  std::vector<Scaling::Column> columns(encoding_->features());
  for (int64_t input = 0; input < encoding_->inputs(); ++input) {
    if ((*encoding_)[input].harmonics > 0) continue;
    columns[encoding_->offset(input)] = coordinates.inputs[input];
  }
  coordinates.inputs = Scaling(std::move(columns));
  return coordinates;
}

Observations Features::Encode(Observations table, std::vector<double>& storage) const {
  if (!encoding_) return table;
  storage.resize(table.inputs.rows() * encoding_->features());
  const Matrix features(storage.data(), table.inputs.rows(), encoding_->features());
  table.inputs.Visit([&](auto x) {
    for (int64_t row = 0; row < x.rows; ++row) encoding_->Encode(x[row], features[row]);
  });
  table.encoding = &*encoding_;
  table.unencoded = std::exchange(table.inputs, Matrix<const double>(features));
  return table;
}

Model Features::Attach(Network network) const {
  Model model(std::move(network));
  if (encoding_) return {*encoding_, std::move(model)};
  return model;
}

void Features::SpreadEvenly(const Box& box, std::vector<Point>& design, Random& random) const {
  if (!encoding_ || design.empty()) return;
  const int64_t count = std::ssize(design);
  for (int64_t input = 0; input < encoding_->inputs(); ++input) {
    if ((*encoding_)[input].harmonics == 0) continue;
    const std::vector<double> parts = StratifiedShares(count, random);
    for (int64_t point = 0; point < count; ++point) {
      design[point][input] = std::lerp(box.lower[input], box.upper[input], parts[point]);
    }
  }
}

}  // namespace uat
