#include "approximate/slopes/differences.h"

#include <algorithm>
#include <map>

#include "approximate/pieces/piece_cell.h"

namespace uat {
namespace {

// Noise may take this share of the goal. A smaller share needs longer steps.
constexpr double kNoiseShareOfGoal = 0.01;
// In a cell's unit coordinates. The error of a piece of degree n changes over about 3/n² at a face,
// so a longer step would miss much of its peak.
constexpr double kLongestStep = 1e-2;
// Beyond this, the truncation error can be a percent of the error, so every chord measures it.
constexpr double kLongestSingleStep = 1e-4;
// A chord from a larger cell serves on until it is this many times too long.
constexpr double kMostStepOverWanted = 4;

// The point that is this multiple of the step away from its sample.
Point EndOf(const Search& search, const AxisStep& step, double multiple) {
  Point end = ToPoint(search.samples.x().Row(step.sample));
  end[step.input] += multiple * step.step;
  return end;
}

std::vector<Point> EndsInBox(const Search& search, const std::vector<WantedChord>& wanted) {
  std::vector<Point> points;
  for (const WantedChord& chord : wanted) {
    for (int steps = 1; steps <= (chord.second_step ? 2 : 1); ++steps) {
      Point end = EndOf(search, chord, steps);
      if (search.space.box().Contains<double>(end)) points.push_back(std::move(end));
    }
  }
  return points;
}

// The sample at that end, or -1 if there is none in the region where the step starts.
int64_t SampleAtEnd(const Search& search, const AxisStep& step, double multiple) {
  const Point end = EndOf(search, step, multiple);
  const int64_t sample = search.samples.Find(end);
  const bool same_region =
      search.labels.At(end) == search.labels.At(search.samples.x().Row(step.sample));
  return same_region && sample != step.sample ? sample : -1;
}

// False if its end has no sample. Samples from `first_new` on were taken for the chords.
bool Record(Search& search, const WantedChord& wanted, int64_t first_new) {
  Chord chord{wanted.input, wanted.sample, SampleAtEnd(search, wanted, 1)};
  if (chord.end < 0) return false;
  if (wanted.second_step) chord.second_end = SampleAtEnd(search, wanted, 2);
  if (chord.second_end == chord.end) chord.second_end = -1;  // the step is a last place
  search.chords.Add(chord);
  for (const int64_t end : {chord.end, chord.second_end}) {
    if (end >= first_new) search.chords.MarkAuxiliary(end);
  }
  return true;
}

void AddWantedChords(const Search& search, int64_t sample, const Space& cell,
                     std::vector<WantedChord>& wanted) {
  const SampleStore& samples = search.samples;
  double noise = 0;
  for (int64_t output = 0; output < samples.outputs(); ++output) {
    noise = std::max(noise, search.slope_goal.Noise(output, samples.y()[sample][output]));
  }
  for (const int64_t input : search.slope_goal.inputs()) {
    const double x = samples.x()[sample][input];
    const Scaling::Column& column = cell.scaling()[input];
    const double unit = column.UnscaledSlope(x);
    const double share = ChordStep(noise, search.slope_goal.tolerance(input) * unit);
    const double last_place = std::numeric_limits<double>::epsilon() * std::abs(x);
    const double step = std::copysign(std::max(share * unit, last_place), -column.Scaled(x));
    const Chord* known = search.chords.Find(sample, input);
    if (known != nullptr && cell.box().Contains(samples.x().Row(known->end)) &&
        std::abs(StepOf(search, *known)) <= kMostStepOverWanted * std::abs(step)) {
      continue;
    }
    wanted.push_back({{input, sample, step}, share > kLongestSingleStep});
  }
}

}  // namespace

double StepOf(const Search& search, const Chord& chord) {
  return search.samples.x()[chord.end][chord.input] - search.samples.x()[chord.sample][chord.input];
}

double ChordStep(double noise, double error_over_unit) {
  const double step = 2 * noise / (kNoiseShareOfGoal * error_over_unit);
  return step > kShortestStep ? std::min(step, kLongestStep) : kShortestStep;
}

std::vector<WantedChord> WantedChords(const Search& search, std::span<const Point> points,
                                      const Space& cell) {
  std::vector<WantedChord> wanted;
  if (!search.slope_goal.by_differences()) return wanted;
  for (const Point& point : points) {
    const int64_t sample = search.samples.Find(point);
    if (sample >= 0) AddWantedChords(search, sample, cell, wanted);
  }
  return wanted;
}

Resumable<> SampleChords(Search& search, std::vector<WantedChord> wanted,
                         std::optional<int64_t> limit) {
  for (int direction = 0; direction < 2 && !wanted.empty(); ++direction) {
    const int64_t first_new = search.samples.size();
    std::vector<Point> points = EndsInBox(search, wanted);
    co_await search.Evaluate(std::move(points), limit);
    std::vector<WantedChord> reversed;
    for (const WantedChord& chord : wanted) {
      if (!Record(search, chord, first_new)) reversed.emplace_back(chord).step *= -1;
    }
    wanted = std::move(reversed);
  }
}

Resumable<> SampleChordsFor(Search& search, const Model& model, int64_t first,
                            const std::vector<Point>& points, int64_t limit) {
  if (!search.slope_goal.by_differences()) co_return;
  std::vector<int64_t> samples;
  for (const Point& point : points) {
    const int64_t sample = search.samples.Find(point);
    if (sample >= 0 && sample < first) samples.push_back(sample);
  }
  for (int64_t sample = first; sample < search.samples.size(); ++sample) samples.push_back(sample);
  std::vector<WantedChord> wanted;
  for (const int64_t sample : samples) {
    if (!search.Counts(model, sample)) continue;
    const int32_t piece = PieceAt(model, search.samples.x().Row(sample));
    AddWantedChords(search, sample,
                    piece < 0 ? search.space : CellOfPiece(*model.pieces(), piece, search.space),
                    wanted);
  }
  co_await SampleChords(search, std::move(wanted), limit);
}

Resumable<> ExtendWorstChords(Search& search, const Model& model,
                              const std::vector<int64_t>& samples, int64_t limit) {
  std::map<int64_t, SlopeError> worst;  // by sample
  VisitSlopeErrors(
      model, {search.samples, search.chords, search.slope_goal}, samples,
      [&](int64_t sample) { return search.Counts(model, sample); },
      [&](const SlopeError& error) {
        SlopeError& kept = worst.try_emplace(error.sample, error).first->second;
        if (error.GoalRatio() > kept.GoalRatio()) kept = error;
      });
  std::vector<WantedChord> wanted;
  for (const auto& [sample, error] : worst) {
    const Chord* chord = search.chords.Find(sample, error.input);
    if (chord->second_end >= 0) continue;
    wanted.push_back({{chord->input, chord->sample, StepOf(search, *chord)}, true});
  }
  co_await SampleChords(search, std::move(wanted), limit);
}

std::vector<double> StepSeries::Slopes(const SampleStore& samples, int64_t output) const {
  const Matrix<const double> x = samples.x();
  const Matrix<const double> y = samples.y();
  std::vector<double> slopes;
  slopes.reserve(ends.size());
  for (const int64_t end : ends) {
    slopes.push_back((y[end][output] - y[sample][output]) / (x[end][input] - x[sample][input]));
  }
  return slopes;
}

Resumable<std::vector<StepSeries>> SampleStepSeries(Search& search,
                                                    std::vector<AxisStep> first_steps,
                                                    int64_t count, int64_t limit) {
  std::erase_if(first_steps, [&](const AxisStep& step) {
    return !search.space.box().Contains<double>(EndOf(search, step, 1));
  });
  std::vector<double> multiples = {1};
  while (std::ssize(multiples) < count) multiples.push_back(multiples.back() / kStepRatio);
  std::vector<Point> points;
  for (const AxisStep& step : first_steps) {
    for (const double multiple : multiples) points.push_back(EndOf(search, step, multiple));
  }
  co_await search.EvaluateAuxiliary(std::move(points), limit);
  std::vector<StepSeries> all_series;
  for (const AxisStep& step : first_steps) {
    StepSeries series{step.input, step.sample, {}};
    for (const double multiple : multiples) {
      const int64_t end = SampleAtEnd(search, step, multiple);
      if (end < 0 || (!series.ends.empty() && end == series.ends.back())) break;
      series.ends.push_back(end);
    }
    all_series.push_back(std::move(series));
  }
  co_return all_series;
}

}  // namespace uat
