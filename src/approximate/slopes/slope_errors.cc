#include "approximate/slopes/slope_errors.h"

#include <algorithm>
#include <limits>
#include <numbers>

#include "base/vectors.h"
#include "model/evaluate.h"

namespace uat {
namespace {

// Noise alone can give an error of about twice its bound, with the truncation error that it feigns.
// That must stay below the lowest aim of a strategy, which is a cell's.
constexpr double kLeastToleranceOverNoise = 8;

// Gauss's two nodes are this far from the middle of a step of 1.
constexpr double kGaussOffset = 0.5 * std::numbers::inv_sqrt3;
constexpr int64_t kSlopeEntriesAtOnce = 1 << 18;

double SizeOfError(double error) {
  return std::isnan(error) ? std::numeric_limits<double>::infinity() : std::abs(error);
}

void CompareJacobians(const Model& model, const SlopeEvidence& evidence,
                      std::span<const int64_t> samples,
                      FunctionRef<void(const SlopeError&)> visit) {
  std::vector<double> points;
  for (const int64_t sample : samples) Append(points, evidence.samples.x().Row(sample));
  const std::vector<double> storage = JacobiansAt(model, points);
  const Matrix slopes(storage.data(), std::ssize(samples), model.outputs() * model.inputs());
  for (int64_t row = 0; row < slopes.rows; ++row) {
    const double* const wanted = evidence.samples.jacobians()[samples[row]];
    for (int64_t output = 0; output < model.outputs(); ++output) {
      for (const int64_t input : evidence.goal.inputs()) {
        const int64_t entry = output * model.inputs() + input;
        visit({samples[row], output, input, SizeOfError(slopes[row][entry] - wanted[entry]),
               evidence.goal.tolerance(input)});
      }
    }
  }
}

void AddGaussNodes(Matrix<const double> x, int64_t from, int64_t to, int64_t input,
                   std::vector<double>& points) {
  for (const double part : {0.5 - kGaussOffset, 0.5 + kGaussOffset}) {
    Append(points, x.Row(from));
    points.end()[input - x.columns] = std::lerp(x[from][input], x[to][input], part);
  }
}

void CompareChords(const Model& model, const SlopeEvidence& evidence,
                   const std::vector<Chord>& chords, FunctionRef<void(const SlopeError&)> visit) {
  const Matrix<const double> x = evidence.samples.x();
  const Matrix<const double> y = evidence.samples.y();
  std::vector<double> points;
  for (const Chord& chord : chords) {
    AddGaussNodes(x, chord.sample, chord.end, chord.input, points);
    if (chord.second_end >= 0) AddGaussNodes(x, chord.end, chord.second_end, chord.input, points);
  }
  const std::vector<double> storage = JacobiansAt(model, points);
  const Matrix slopes(storage.data(), std::ssize(points) / x.columns, y.columns * x.columns);
  int64_t node = 0;
  for (const Chord& chord : chords) {
    const int64_t input = chord.input;
    const double step = std::abs(x[chord.end][input] - x[chord.sample][input]);
    for (int64_t output = 0; output < y.columns; ++output) {
      const auto mean_error = [&](int64_t first_node, int64_t from, int64_t to) {
        const int64_t entry = output * x.columns + input;
        return (slopes[first_node][entry] + slopes[first_node + 1][entry]) / 2 -
               (y[to][output] - y[from][output]) / (x[to][input] - x[from][input]);
      };
      const double first = mean_error(node, chord.sample, chord.end);
      const double second =
          chord.second_end < 0 ? first : mean_error(node + 2, chord.end, chord.second_end);
      const double at_sample = first + (first - second) / 2;
      visit({chord.sample, output, input, std::max(SizeOfError(first), SizeOfError(at_sample)),
             evidence.goal.tolerance(input),
             2 * evidence.goal.Noise(output, y[chord.sample][output]) / step});
    }
    node += chord.second_end < 0 ? 2 : 4;
  }
}

std::vector<Chord> ChordsThatCount(const SlopeEvidence& evidence, std::span<const int64_t> samples,
                                   FunctionRef<bool(int64_t)> counts) {
  std::vector<Chord> chords;
  for (const int64_t sample : samples) {
    for (const int64_t input : evidence.goal.inputs()) {
      const Chord* chord = evidence.chords.Find(sample, input);
      if (chord == nullptr || !counts(sample) || !counts(chord->end)) continue;
      chords.push_back(*chord);
      if (chord->second_end >= 0 && !counts(chord->second_end)) chords.back().second_end = -1;
    }
  }
  return chords;
}

}  // namespace

std::vector<double> JacobiansAt(const Model& model, const std::vector<double>& points) {
  const int64_t rows = std::ssize(points) / model.inputs();
  std::vector<double> values(rows * model.outputs());
  std::vector<double> slopes(values.size() * model.inputs());
  if (rows == 0) return slopes;
  Jacobian<double>(model, {points.data(), rows, model.inputs()},
                   {values.data(), rows, model.outputs()},
                   {slopes.data(), rows, model.outputs() * model.inputs()});
  return slopes;
}

double SlopeError::Ratio() const {
  return error / std::max(tolerance, kLeastToleranceOverNoise * noise);
}

bool SlopeError::IsHiddenByNoise() const {
  return noise > tolerance || (kLeastToleranceOverNoise * noise > tolerance && Ratio() <= 1);
}

void VisitSlopeErrors(const Model& model, const SlopeEvidence& evidence,
                      std::span<const int64_t> samples, FunctionRef<bool(int64_t)> counts,
                      FunctionRef<void(const SlopeError&)> visit) {
  if (!evidence.goal.any()) return;
  const int64_t at_once = CeilDivide(
      kSlopeEntriesAtOnce, model.inputs() * model.outputs() * evidence.goal.EvaluationsAtPoint());
  for (int64_t first = 0; first < std::ssize(samples); first += at_once) {
    const auto block =
        samples.subspan(first, std::min<int64_t>(at_once, std::ssize(samples) - first));
    if (evidence.goal.by_differences()) {
      CompareChords(model, evidence, ChordsThatCount(evidence, block, counts), visit);
    } else {
      std::vector<int64_t> counted;
      std::ranges::copy_if(block, std::back_inserter(counted), counts);
      CompareJacobians(model, evidence, counted, visit);
    }
  }
}

}  // namespace uat
