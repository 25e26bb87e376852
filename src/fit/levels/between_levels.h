// Testing a fit between the levels of its inputs, and giving it rows there if it swings.
//
// level_interpolant.h says what the values there should be. A network that strays from them, by
// more than the noise and by a fair part of what straight lines would, is fitted again on a table
// that has such rows too. That costs a second fit, and some digits on the levels themselves.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fit/errors.h"
#include "fit/levels/level_interpolant.h"
#include "fit/search/derived_table.h"

namespace uat {

// A swing of less than 0.01% of the targets' spread is ignored. This is its square.
constexpr double kLeastSwing = 1e-8;

// How a trial does between the levels. Mean squares are in the layers' coordinates.
struct LevelErrors {
  double swing;          // the mean square of its distance from the interpolant
  double mean_square;    // that, plus the interpolant's own estimated error
  ErrorSummary summary;  // the same estimate for each output, in the caller's units
};

class LevelCheck {
 public:
  // `trial` was fitted to the samples' rows. At least one of its level inputs must be crossed.
  LevelCheck(const Trial& trial, const Samples& samples, std::vector<LevelInput> inputs,
             int threads);
  LevelCheck(const LevelCheck&) = delete;
  LevelCheck& operator=(const LevelCheck&) = delete;

  // The trial must be of the same table, but may read fewer of its columns.
  LevelErrors Measure(const Trial& trial) const;
  // Whether a swing is too large, given the mean squared error on the levels and the folds' runs of
  // the same candidate.
  bool IsTooLarge(double swing, double noise, const std::vector<Trial>& folds) const;

  // Some of the table's rows, and as many interpolated ones. They last as long as this object.
  FitRows FilledRows();

 private:
  std::vector<double> PredictionsOf(const Trial& trial) const;
  double MeanSquareFromSmooth(std::span<const double> values) const;
  ErrorSummary Summarize(std::span<const double> predictions) const;

  Samples samples_;
  int threads_;
  LevelInterpolant interpolant_;
  BetweenLevels probes_;

  std::vector<double> filled_;  // each row's inputs, targets and weight
  Observations filled_table_;
};

// Whether the input has so few levels that leaving one out tests no more than a straight line.
bool HasUntestableLevels(const LevelInput& input);

// Sentences on the inputs between whose levels little or nothing could be tested.
std::vector<std::string> LevelWarnings(const Samples& samples, std::span<const LevelInput> inputs,
                                       bool tested);

}  // namespace uat
