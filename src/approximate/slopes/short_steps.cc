#include "approximate/slopes/short_steps.h"

#include <algorithm>
#include <set>

#include "approximate/evenly_picked.h"
#include "approximate/slopes/differences.h"
#include "base/vectors.h"

namespace uat {
namespace {

// The series runs from kShortestStep to about 1e-11 of the box. A slope must settle on the first
// few of its steps, since a function that is computed in float is level on the later ones.
constexpr int64_t kStepsInSeries = 9;
constexpr int64_t kStepsToSettle = 5;

// A change of slope from one step to the next is taken for real if it is this many times the noise.
constexpr double kChangeOverNoise = 30;
// For x^(1+p), each change is kStepRatio^-p times the last. Three such ratios in a row must agree
// to within this factor, which those of noise do about once in 100,000 times.
constexpr int64_t kRatiosToCompare = 3;
constexpr double kMostSpreadOfRatios = 1.03;
// A smooth function has p = 1, and a power law a p of at most 0.85. Noise and a jump have p = -1,
// so a p below -0.75 is not believed.
constexpr double kLeastRatioOfPowerLaw = 0.31;
constexpr double kMostRatioOfPowerLaw = 2.8;
// From a ratio of 1 on, the slope is infinite. This keeps its error finite, and large.
constexpr double kMostRatioToExtrapolate = 0.98;

// An error is hidden if it exceeds the chord's by this many times its uncertainty.
constexpr double kExcessOverUncertainty = 4;

// The samples that are tried: those where the model is worst, some on each face, and some among
// those whose step is lengthened. With 48 of the last, the largest error in a table lookup is found
// to within about a fifth.
constexpr int64_t kWorstSamplesToTry = 8;
constexpr int64_t kChordsToTryOnFace = 8;
constexpr int64_t kLengthenedChordsToTry = 48;

// A step counts as lengthened from this many times the shortest on.
constexpr double kLeastLengthening = 4;
// Noise of up to this many units in the last place of an output's largest value is taken for
// rounding, which a long formula or a steep function magnifies.
constexpr double kMostLastPlacesOfRounding = 1e5;
// So is this many times the rounding of an input, which matters in a box that is far from zero.
constexpr double kMostLastPlacesOfInput = 100;

// The limit of changes that keep their sign and shrink, or grow as a power law's do.
std::optional<SlopeLimit> LimitOfTrend(std::span<const double> slopes, double noise) {
  std::vector<double> changes;
  for (size_t index = 1; index < slopes.size(); ++index) {
    noise *= kStepRatio;
    const double change = slopes[index] - slopes[index - 1];
    const bool turns = !changes.empty() && change * changes.front() < 0;
    if (turns || std::abs(change) <= kChangeOverNoise * noise) break;
    changes.push_back(change);
  }
  if (std::ssize(changes) <= kRatiosToCompare) return std::nullopt;
  std::vector<double> ratios;
  for (size_t index = changes.size() - kRatiosToCompare; index < changes.size(); ++index) {
    ratios.push_back(changes[index] / changes[index - 1]);
  }
  const auto [least, most] = std::ranges::minmax(ratios);
  const double last_slope = slopes[changes.size()];
  const double last_change = changes.back();
  const bool is_power_law = most > kLeastRatioOfPowerLaw;
  if (most <= kMostSpreadOfRatios * least && most <= kMostRatioOfPowerLaw) {
    const double ratio = std::min(least, kMostRatioToExtrapolate);
    return SlopeLimit{last_slope + last_change * ratio / (1 - ratio), std::abs(last_change),
                      is_power_law};
  }
  if (most < 1) return SlopeLimit{last_slope, std::abs(last_change), is_power_law};
  return std::nullopt;
}

// Richardson extrapolation removes the function's curvature. The changes that remain are the
// uncertainty.
SlopeLimit SettledSlope(std::span<const double> slopes) {
  const auto extrapolated = [&](int64_t index) {
    return (kStepRatio * slopes[index] - slopes[index - 1]) / (kStepRatio - 1);
  };
  SlopeLimit limit{extrapolated(kStepsToSettle - 1), 0};
  for (int64_t index = 2; index < kStepsToSettle; ++index) {
    limit.uncertainty += std::abs(extrapolated(index) - extrapolated(index - 1));
  }
  // Values that are rounded to a few digits do not change at all.
  if (slopes[kStepsToSettle - 1] == 0) limit.uncertainty = std::numeric_limits<double>::infinity();
  return limit;
}

// In the user's units.
double ShortestStepAt(const Search& search, const Chord& chord) {
  const double x = search.samples.x()[chord.sample][chord.input];
  return kShortestStep * search.space.scaling()[chord.input].UnscaledSlope(x);
}

double Lengthening(const Search& search, const Chord& chord) {
  return std::abs(StepOf(search, chord)) / ShortestStepAt(search, chord);
}

// Without those that have been replaced.
std::vector<const Chord*> CurrentChords(const ChordStore& chords) {
  std::vector<const Chord*> current;
  for (const Chord& chord : chords.all()) {
    if (chords.Find(chord.sample, chord.input) == &chord) current.push_back(&chord);
  }
  return current;
}

// Appends at most `most` of the chords for which `suits` holds, at even intervals.
void AppendSome(const std::vector<const Chord*>& chords, int64_t most,
                FunctionRef<bool(const Chord&)> suits, std::vector<const Chord*>& chosen) {
  std::vector<const Chord*> suitable = chords;
  std::erase_if(suitable, [&](const Chord* chord) { return !suits(*chord); });
  Append(chosen, EvenlyPicked(suitable, most));
}

// The faces come first, in case the evaluations run out.
std::vector<AxisStep> FirstStepsOfSeries(const Search& search, std::span<const double> ratios) {
  const std::vector<const Chord*> current = CurrentChords(search.chords);
  const Box& box = search.space.box();
  std::vector<const Chord*> chosen;
  for (const int64_t input : search.slope_goal.inputs()) {
    for (const double face : {box.lower[input], box.upper[input]}) {
      const auto leaves_face = [&](const Chord& chord) {
        return chord.input == input && search.samples.x()[chord.sample][input] == face;
      };
      AppendSome(current, kChordsToTryOnFace, leaves_face, chosen);
    }
  }
  for (const int64_t sample : LargestFirst(ratios, kWorstSamplesToTry)) {
    for (const int64_t input : search.slope_goal.inputs()) {
      if (const Chord* chord = search.chords.Find(sample, input)) chosen.push_back(chord);
    }
  }
  for (const int64_t input : search.slope_goal.inputs()) {
    const auto is_lengthened = [&](const Chord& chord) {
      return chord.input == input && Lengthening(search, chord) >= kLeastLengthening;
    };
    AppendSome(current, kLengthenedChordsToTry, is_lengthened, chosen);
  }
  std::set<const Chord*> seen;
  std::vector<AxisStep> steps;
  for (const Chord* chord : chosen) {
    if (!seen.insert(chord).second) continue;
    steps.push_back({chord->input, chord->sample,
                     std::copysign(ShortestStepAt(search, *chord), StepOf(search, *chord))});
  }
  return steps;
}

void AddHiddenErrors(const Search& search, const Model& model, const StepSeries& series,
                     std::vector<HiddenSlopeError>& hidden) {
  const SampleStore& samples = search.samples;
  const std::span<const double> x = samples.x().Row(series.sample);
  const std::vector<double> jacobian = JacobiansAt(model, ToPoint(x));
  const Chord& chord = *search.chords.Find(series.sample, series.input);
  const auto counts = [&](int64_t sample) { return search.Counts(model, sample); };
  const auto compare = [&](SlopeError slope) {
    if (slope.input != series.input) return;
    const double noise =
        search.slope_goal.Noise(slope.output, samples.y()[slope.sample][slope.output]);
    const SlopeLimit limit = LimitOfSlopes(series.Slopes(samples, slope.output),
                                           2 * noise / ShortestStepAt(search, chord));
    const double error =
        std::abs(jacobian[slope.output * samples.inputs() + slope.input] - limit.slope);
    if (!(error - slope.error - slope.noise > kExcessOverUncertainty * limit.uncertainty)) return;
    slope.error = error;
    slope.noise = 0;
    hidden.push_back({slope, std::abs(StepOf(search, chord)), limit.is_power_law});
  };
  VisitSlopeErrors(model, {samples, search.chords, search.slope_goal}, {&series.sample, 1}, counts,
                   compare);
}

}  // namespace

SlopeLimit LimitOfSlopes(std::span<const double> slopes, double noise) {
  return LimitOfTrend(slopes, noise).value_or(SettledSlope(slopes));
}

Resumable<std::vector<HiddenSlopeError>> FindHiddenSlopeErrors(Search& search,
                                                               std::span<const double> ratios) {
  std::vector<HiddenSlopeError> hidden;
  if (!search.slope_goal.by_differences()) co_return hidden;
  std::vector<AxisStep> first_steps = FirstStepsOfSeries(search, ratios);
  const std::vector<StepSeries> all_series = co_await SampleStepSeries(
      search, std::move(first_steps), kStepsInSeries, search.max_evaluations);
  const Model model = search.Best();
  for (const StepSeries& series : all_series) {
    if (std::ssize(series.ends) >= kStepsToSettle) AddHiddenErrors(search, model, series, hidden);
  }
  std::ranges::stable_sort(hidden, std::greater(),
                           [](const HiddenSlopeError& error) { return error.slope.GoalRatio(); });
  co_return hidden;
}

std::optional<LengthenedStep> StepLengthenedByNoise(const Search& search) {
  const std::vector<const Chord*> chords = CurrentChords(search.chords);
  if (chords.empty()) return std::nullopt;
  const Chord& longest = *std::ranges::max(
      chords, {}, [&](const Chord* chord) { return Lengthening(search, *chord); });
  const Matrix<const double> y = search.samples.y();
  double last_places = kMostLastPlacesOfRounding;
  for (const int64_t input : search.space.free()) {
    const Scaling::Column& column = search.space.scaling()[input];
    last_places =
        std::max(last_places, kMostLastPlacesOfInput * std::abs(column.shift) / column.scale);
  }
  double noise = 0;
  for (int64_t output = 0; output < y.columns; ++output) {
    double largest = 0;
    for (int64_t row = 0; row < y.rows; ++row)
      largest = std::max(largest, std::abs(y[row][output]));
    const double of_output = search.slope_goal.Noise(output, 0);
    const double last_place = std::numeric_limits<double>::epsilon() * largest;
    if (of_output > last_places * last_place) noise = std::max(noise, of_output);
  }
  if (noise == 0 || Lengthening(search, longest) < kLeastLengthening) return std::nullopt;
  return LengthenedStep{longest.input, std::abs(StepOf(search, longest)), noise};
}

}  // namespace uat
