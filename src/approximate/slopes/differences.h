// Samples the chords by which slopes are measured when the function gives no Jacobians.
//
// A short step keeps the truncation error low, and a long one the noise. So the function's noise is
// measured first (noise.h), and each step is the shortest on which that takes a small share of the
// goal, within limits that are set by the size of its cell. A step goes toward the middle of the
// cell, so that it stays in the box and on one piece. If it ends in another region it is taken the
// other way. A chord costs one evaluation, so measuring all slopes at a point multiplies its cost
// by one more than the inputs. That is why chords only test a model, and are not fitted.
#pragma once

#include <span>
#include <vector>

#include "approximate/search.h"

namespace uat {

// Of a chord, in a cell's unit coordinates. It leaves room for noise that is larger in some places
// than where it was measured.
constexpr double kShortestStep = 1e-6;

// A step from a sample along one input.
struct AxisStep {
  int64_t input;
  int64_t sample;
  double step;  // in the user's units, with its sign
};

// A chord that is yet to be sampled.
struct WantedChord : AxisStep {
  bool second_step;
};

// In the user's units, with its sign.
double StepOf(const Search& search, const Chord& chord);

// The step in a cell's unit coordinates, given the noise of a value, and the error that a slope's
// tolerance comes to over one such unit.
double ChordStep(double noise, double error_over_unit);

// The chords that the samples at these points lack, for a model that is smooth on this cell.
std::vector<WantedChord> WantedChords(const Search& search, std::span<const Point> points,
                                      const Space& cell);

// As many of them as keep the evaluations within `limit`, or else within the spare ones.
Resumable<> SampleChords(Search& search, std::vector<WantedChord> wanted,
                         std::optional<int64_t> limit = std::nullopt);

// The chords of the samples from `first` on and of those at these points, each in its cell of the
// model.
Resumable<> SampleChordsFor(Search& search, const Model& model, int64_t first,
                            const std::vector<Point>& points, int64_t limit);

// Gives a second step, for its truncation error, to each sample's chord on which the model is
// worst.
Resumable<> ExtendWorstChords(Search& search, const Model& model,
                              const std::vector<int64_t>& samples, int64_t limit);

// Steps from one sample along one input, each kStepRatio times shorter than the last.
constexpr double kStepRatio = 4;
struct StepSeries {
  int64_t input;
  int64_t sample;
  std::vector<int64_t> ends;  // samples

  // The mean slope of one output over each step.
  std::vector<double> Slopes(const SampleStore& samples, int64_t output) const;
};

// A series of `count` steps for each of these first ones. It ends early where it would leave the
// box or the sample's region, pass `limit` evaluations, or be lost in the input's last place.
Resumable<std::vector<StepSeries>> SampleStepSeries(Search& search,
                                                    std::vector<AxisStep> first_steps,
                                                    int64_t count, int64_t limit);

}  // namespace uat
