// A model's slopes against the function's: its Jacobians if it gives them, and else its chords.
//
// A chord's slope is the mean of the function's over its step, so it is compared with the mean of
// the model's over that step, by two-point Gauss quadrature. The function's curvature then cancels,
// which a plain forward difference would suffer from, and so does any step in value at a seam. What
// is measured is the mean of the slope's error over the step. Its truncation error is how far the
// error at the sample differs from that mean, and a second step shows how fast the error changes.
// So one further evaluation measures a slope, where a central difference takes two.
#pragma once

#include <span>
#include <vector>

#include "approximate/sample_store.h"
#include "approximate/slopes/chord_store.h"
#include "approximate/slopes/slope_goal.h"
#include "model/model.h"

namespace uat {

struct SlopeError {
  int64_t sample;
  int64_t output;
  int64_t input;
  double error;      // with the truncation error, where that is known
  double tolerance;  // of its input
  double noise = 0;  // the most that the function's noise adds to it

  // The goal holds for certain where this is at most 1.
  double GoalRatio() const { return (error + noise) / tolerance; }
  // The ratio that a strategy works on. It lets off an error that cannot be told from the noise,
  // since no model would remove that.
  double Ratio() const;
  bool IsHiddenByNoise() const;
};

// [points, outputs, inputs], from [points, inputs].
std::vector<double> JacobiansAt(const Model& model, const std::vector<double>& points);

struct SlopeEvidence {
  const SampleStore& samples;
  const ChordStore& chords;
  const SlopeGoal& goal;
};

// Visits each slope that has a goal and is known at one of these samples. `counts` must hold for
// the sample, and for the ends of its chord.
void VisitSlopeErrors(const Model& model, const SlopeEvidence& evidence,
                      std::span<const int64_t> samples, FunctionRef<bool(int64_t sample)> counts,
                      FunctionRef<void(const SlopeError&)> visit);

}  // namespace uat
