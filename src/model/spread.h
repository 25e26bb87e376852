// The size of a model's error at a row, and the intervals that follow from it.
//
// A small network gives each output's standard deviation. An interval is the model's value plus or
// minus a factor times that, where the factor is read from a table by the level. For a *relative*
// output both are taken of its logarithm, so that its intervals stay positive.
#pragma once

#include <optional>
#include <vector>

#include "model/model.h"

namespace uat {

class Spread {
 public:
  // `sizes` is one network, behind the model's encoding if it has one. The levels rise from 0 and
  // stay below 1. `factors` is [outputs, levels], and each row rises until it ends in any NaN,
  // which marks the levels that the held-out rows were too few to back. `limits` has the ends,
  // which may be infinite, that each output's intervals stay within. It is empty if none has any.
  Spread(Model sizes, std::vector<bool> relative, std::vector<double> levels,
         std::vector<double> factors, Box limits = {});

  const Model& sizes() const { return sizes_; }
  const std::vector<bool>& relative() const { return relative_; }
  bool any_relative() const { return any_relative_; }
  const std::vector<double>& levels() const { return levels_; }
  Matrix<const double> factors() const {
    return {factors_.data(), sizes_.outputs(), std::ssize(levels_)};
  }
  const Box& limits() const { return limits_; }
  // The highest that every output has a factor for.
  double most_level() const { return most_level_; }

  // A level, as the part of the way from one in the table to the next.
  struct Place {
    int64_t index;
    double part;
  };
  // The level must be above 0, and at most most_level.
  Place PlaceOf(double level) const noexcept;
  double Factor(int64_t output, Place place) const noexcept {
    const double* row = factors()[output] + place.index;
    return row[0] + place.part * (row[1] - row[0]);
  }

 private:
  Model sizes_;
  std::vector<bool> relative_;
  bool any_relative_;
  std::vector<double> levels_;
  std::vector<double> factors_;
  Box limits_;
  double most_level_ = 0;
};

// The largest error that an approximation's check found, which stands for its error bars.
struct MeasuredError {
  // For each output, the error at a value y is at most `largest`, and `absolute + relative·|y|`.
  struct Output {
    double largest;
    double absolute;
    double relative;
  };
  std::vector<Output> outputs;

  double At(int64_t output, double value) const noexcept {
    const auto [largest, absolute, relative] = outputs[output];
    return std::min(absolute + relative * std::abs(value), largest);  // NaN for NaN
  }
};

// Nothing unless this is the report of an approximation that was checked. It may come from a file,
// and hold anything.
std::optional<MeasuredError> MeasuredErrorOf(const Json& report, int64_t outputs);

}  // namespace uat
