#include "fit/samples.h"

#include <array>
#include <limits>

#include "base/indices.h"

namespace uat {

Coordinates UnscaledCoordinates(const Observations& data) {
  return {Scaling(data.inputs.columns()), Scaling(data.targets.columns())};
}

Samples::Samples(const Observations& observations, const Coordinates& coordinates, const Team& team)
    : observations_(&observations),
      coordinates_(&coordinates),
      team_(&team),
      columns_(Consecutive(observations.inputs.columns())) {
  Keep([&](int64_t row) { return observations.Counts(row); });
}

void Samples::Keep(FunctionRef<bool(int64_t)> keep) {
  std::array<double, 3> totals{};
  auto& [count, weight, known] = totals;
  for (int64_t position = 0; position < size(); ++position) {
    if (!keep(Row(position))) continue;
    ++count;
    weight += observations_->Weight(Row(position));
    known += observations_->has_gaps ? KnownShare(Row(position)) : 1;
  }
  if (count < static_cast<double>(size())) {
    auto rows = std::make_shared<std::vector<uint32_t>>();
    rows->reserve(static_cast<size_t>(count));
    for (int64_t position = 0; position < size(); ++position) {
      if (keep(Row(position))) rows->push_back(Row(position));
    }
    rows_ = std::move(rows);
  }
  team_->Sum(totals);
  total_rows_ = static_cast<int64_t>(count);
  total_weight_ = weight;
  known_share_ = count > 0 ? known / count : 1;
}

int64_t Samples::slopes() const {
  if (!observations_->jacobians.given()) return 0;
  return std::ranges::count_if(columns_,
                               [&](int64_t column) { return observations_->HasSlopes(column); });
}

double Samples::KnownShare(int64_t row) const {
  double known = 0;
  double all = 0;
  const auto count = [&](double value) {
    known += std::isnan(value) ? 0 : 1;
    ++all;
  };
  for (int64_t output = 0; output < outputs(); ++output) {
    count(observations_->targets(row, output));
    for (const int64_t column : columns_) {
      if (observations_->HasSlopes(column)) count(ScaledSlope(row, output, column));
    }
  }
  return known / all;
}

Samples Samples::Where(FunctionRef<bool(int64_t)> keep) const {
  Samples subset = *this;
  subset.Keep(keep);
  return subset;
}

Samples Samples::In(const Coordinates& coordinates) const {
  Samples moved = *this;
  moved.coordinates_ = &coordinates;
  return moved;
}

Samples Samples::Over(const Observations& observations) const {
  Samples moved = *this;
  moved.observations_ = &observations;
  return moved;
}

std::vector<double> Samples::AllInputs() const {
  std::vector<double> values(size() * inputs());
  Gather(Consecutive(size()), Matrix(values.data(), size(), inputs()));
  return values;
}

TargetsAndWeights Samples::AllTargets() const {
  const std::vector<double> zeros(size() * outputs());
  TargetsAndWeights all{zeros, zeros};
  GatherTargets(Consecutive(size()), kValues, {all.targets.data(), size(), outputs()},
                {all.weights.data(), size(), outputs()});
  return all;
}

Samples Samples::WithColumns(std::vector<int64_t> columns) const {
  Samples narrower = *this;
  narrower.columns_ = std::move(columns);
  return narrower;
}

template <class T>
void Samples::Gather(std::span<const int64_t> positions, Matrix<T> inputs) const {
  observations_->inputs.Visit([&](auto x) {
    for (int64_t index = 0; index < inputs.columns; ++index) {
      const int64_t column = columns_[index];
      const Scaling::Column scaling = coordinates_->inputs[column];
      for (int64_t row = 0; row < inputs.rows; ++row) {
        inputs[row][index] = static_cast<T>(scaling.Scaled(x[Row(positions[row])][column]));
      }
    }
  });
}

void Samples::GatherInputs(std::span<const int64_t> positions, Matrix<float> inputs) const {
  Gather(positions, inputs);
}

void Samples::GatherInputs(std::span<const int64_t> positions, Matrix<double> inputs) const {
  Gather(positions, inputs);
}

// The step in the caller's input that moves the layers' inputs by about 1.
double Samples::InputPerUnit(int64_t row, int64_t column) const {
  const Observations& data = *observations_;
  const double step = coordinates_->inputs[column].UnscaledSlope(data.inputs(row, column));
  if (data.encoding == nullptr) return step;
  const InputEncoding& input = (*data.encoding)[data.Source(column)];
  if (std::isnan(data.unencoded(row, data.Source(column)))) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  return input.harmonics > 0 ? step / input.Frequency(0) : step;
}

double Samples::ScaledSlope(int64_t row, int64_t output, int64_t column) const {
  const Observations& data = *observations_;
  return data.jacobians(row, output * data.callers_inputs().columns() + data.Source(column)) *
         coordinates_->outputs[output].ScaledSlope(data.targets(row, output)) *
         InputPerUnit(row, column);
}

// An angle's features are neighbours among the columns, and all are kept if it has slopes.
Matrix<const double> Samples::Directions(std::span<const int64_t> positions, int64_t channel,
                                         std::vector<double>& room) const {
  const Observations& data = *observations_;
  if (data.encoding == nullptr) return {};
  const int64_t first = columns_[channel];
  const InputEncoding& angle = (*data.encoding)[data.Source(first)];
  if (angle.harmonics == 0) return {};
  room.assign(positions.size() * inputs(), 0);
  const Matrix directions(room.data(), std::ssize(positions), inputs());
  std::vector<double> features(angle.features());
  for (int64_t index = 0; index < directions.rows; ++index) {
    const int64_t row = Row(positions[index]);
    const double x = data.unencoded(row, data.Source(first));
    if (std::isnan(x)) continue;
    angle.Encode(x, features.data());
    for (int64_t feature = 0; feature < angle.smooth_features(); ++feature) {
      directions[index][channel + feature] = angle.Slope(x, features.data(), feature) *
                                             InputPerUnit(row, first) /
                                             coordinates_->inputs[first + feature].scale;
    }
  }
  return directions;
}

void Samples::GatherTargets(std::span<const int64_t> positions, int64_t channel,
                            Matrix<double> targets, Matrix<double> weights) const {
  const Observations& data = *observations_;
  // Weights have mean 1 here, so that float can hold them.
  const double inverse_mean = static_cast<double>(total_rows_) / total_weight_;
  for (int64_t index = 0; index < targets.rows; ++index) {
    const int64_t row = Row(positions[index]);
    const double weight = data.Weight(row) * inverse_mean;
    for (int64_t output = 0; output < targets.columns; ++output) {
      targets[index][output] = channel == kValues
                                   ? coordinates_->Target(data.targets(row, output), output)
                                   : ScaledSlope(row, output, columns_[channel]);
      weights[index][output] =
          data.emphasis.data == nullptr ? weight : weight * data.emphasis[row][output];
      if (data.has_gaps && std::isnan(targets[index][output])) {
        targets[index][output] = weights[index][output] = 0;
      }
    }
  }
}

Term Samples::Residuals(const std::vector<Loss>& losses) const {
  const double slope_weight = observations_->slope_weight;
  const double weight = 1 / (1 + slope_weight * static_cast<double>(slopes()));
  Term term{*this, {{kValues, weight, losses}}};
  for (int64_t input = 0; input < inputs(); ++input) {
    if (!observations_->HasSlopes(columns_[input])) continue;
    term.blocks.push_back({input, weight * slope_weight, std::vector<Loss>(losses.size())});
  }
  return term;
}

}  // namespace uat
