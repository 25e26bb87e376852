#include "approximate/diagnosis/counterexample.h"

#include <algorithm>

#include "base/vectors.h"

namespace uat {
namespace {

// The lines pass through this many of the worst samples, which are this far apart in unit
// coordinates. Slanted lines are random, so each sample gets several.
constexpr int64_t kWorstSamplesForLines = 4;
constexpr int64_t kCandidatesForLines = 200;
constexpr double kLeastDistanceOfLines = 0.3;
constexpr int kSlantedLines = 4;
// A line has even steps across the box, and ever shorter ones toward its sample, for a narrow dip.
constexpr int kEvenStepsOnLine = 10;
constexpr int kHalvingsOnLine = 6;
// A breach within the goal is still to blame if it makes up this share of the model's error.
constexpr double kLeastShareOfMiss = 0.5;

struct ShapeLine {
  int64_t input;              // along which it runs, or -1 if it is slanted
  const ShapeRule* rule;      // in whose convex inputs a slanted one lies
  std::vector<Point> points;  // in order
};

// All in unit coordinates. Convex inputs have no logarithm, so it is straight in the user's too.
std::vector<Point> PointsOnLine(const Space& space, const Point& centre, const Point& direction) {
  double lower = -std::numeric_limits<double>::infinity();
  double upper = -lower;
  for (size_t index = 0; index < centre.size(); ++index) {
    if (direction[index] == 0) continue;
    const double one = (-1 - centre[index]) / direction[index];
    const double other = (1 - centre[index]) / direction[index];
    lower = std::max(lower, std::min(one, other));
    upper = std::min(upper, std::max(one, other));
  }
  std::vector<double> places = {0};
  for (int step = 0; step <= kEvenStepsOnLine; ++step) {
    places.push_back(std::lerp(lower, upper, static_cast<double>(step) / kEvenStepsOnLine));
  }
  for (int halving = 1; halving <= kHalvingsOnLine; ++halving) {
    const double step = std::ldexp((upper - lower) / kEvenStepsOnLine, -halving);
    places.push_back(std::max(lower, -step));
    places.push_back(std::min(upper, step));
  }
  std::ranges::sort(places);
  std::vector<Point> points;
  points.reserve(places.size());
  for (const double place : places)
    points.push_back(space.FromUnit(Moved(centre, place, direction)));
  return points;
}

std::vector<Point> WorstPointsApart(const Search& search, const Misfit& misfit) {
  std::vector<Point> centres;
  for (const int64_t sample : LargestFirst(misfit.ratios, kCandidatesForLines)) {
    const Point unit = search.space.ToUnit(search.samples.x().Row(sample));
    const bool crowded = std::ranges::any_of(centres, [&](const Point& other) {
      return MaxNorm(Moved(other, -1, unit)) < kLeastDistanceOfLines;
    });
    if (!crowded && std::ssize(centres) < kWorstSamplesForLines) centres.push_back(unit);
  }
  return centres;
}

void AddLinesThrough(const Point& centre, const Shape& shape, Search& search,
                     std::vector<ShapeLine>& lines) {
  const std::vector<int64_t>& free = search.space.free();
  for (size_t index = 0; index < free.size(); ++index) {
    const bool shaped = std::ranges::any_of(shape.rules(), [&](const ShapeRule& rule) {
      return std::ranges::binary_search(rule.Inputs(), free[index]);
    });
    if (!shaped) continue;
    Point direction(free.size());
    direction[index] = 1;
    lines.push_back({free[index], nullptr, PointsOnLine(search.space, centre, direction)});
  }
  for (const ShapeRule& rule : shape.rules()) {
    for (int line = 0; line < kSlantedLines && rule.convex.size() > 1; ++line) {
      Point direction(free.size());
      Point inside = centre;  // a slanted line through a corner may have no length
      for (size_t index = 0; index < free.size(); ++index) {
        if (!std::ranges::binary_search(rule.convex, free[index])) continue;
        direction[index] = search.random.Normal();
        inside[index] *= 1 - static_cast<double>(line) / kSlantedLines;
      }
      if (MaxNorm(direction) == 0) break;
      lines.push_back({-1, &rule, PointsOnLine(search.space, inside, direction)});
    }
  }
}

// With one free input, all the samples are on one line.
ShapeLine LineOfAllSamples(const Search& search) {
  ShapeLine line{search.space.free().front(), nullptr, PointsOf(search.samples.x())};
  std::ranges::sort(line.points);
  return line;
}

void Examine(const Search& search, const ShapeLine& line, const ShapeRule& rule,
             std::optional<Counterexample>& worst) {
  std::vector<int64_t> samples;
  std::vector<double> places;
  for (const Point& point : line.points) {
    const int64_t sample = search.samples.Find(point);
    const double place = MaxNorm(Moved(point, -1, line.points.front()));
    if (sample < 0 || (!places.empty() && place <= places.back())) continue;
    samples.push_back(sample);
    places.push_back(place);
  }
  const auto has_input = [&](const std::vector<int64_t>& inputs) {
    return std::ranges::binary_search(inputs, line.input);
  };
  for (const int64_t output : rule.outputs) {
    std::vector<double> values;
    values.reserve(samples.size());
    for (const int64_t sample : samples) values.push_back(search.samples.y()[sample][output]);
    const auto consider = [&](Counterexample::Kind kind, const Breach& breach) {
      if (breach.size <= 0) return;
      const double largest =
          std::max({std::abs(values[breach.first]), std::abs(values[breach.middle]),
                    std::abs(values[breach.last])});
      const double ratio = breach.size / 2 / search.goal.Allowed(output, largest);
      if (worst && ratio <= worst->ratio) return;
      worst = {
          kind,        output, samples[breach.first], samples[breach.middle], samples[breach.last],
          breach.size, ratio};
    };
    if (has_input(rule.convex) || line.rule == &rule) {
      consider(Counterexample::kBulges, LargestBulge(places, values));
    }
    if (has_input(rule.increasing)) consider(Counterexample::kFalls, LargestFall(values));
    Multiply(values, -1);
    if (has_input(rule.decreasing)) consider(Counterexample::kRises, LargestFall(values));
  }
}

}  // namespace

Breach LargestFall(std::span<const double> values) {
  Breach largest;
  int64_t highest = 0;
  for (int64_t index = 1; index < std::ssize(values); ++index) {
    const double fall = values[highest] - values[index];
    if (fall > largest.size) largest = {highest, highest, index, fall};
    if (fall <= 0) highest = index;
  }
  return largest;
}

Breach LargestBulge(std::span<const double> places, std::span<const double> values) {
  const auto above_chord = [&](int64_t first, int64_t middle, int64_t last) {
    const double part = (places[middle] - places[first]) / (places[last] - places[first]);
    return values[middle] - std::lerp(values[first], values[last], part);
  };
  std::vector<int64_t> hull;
  for (int64_t index = 0; index < std::ssize(values); ++index) {
    while (hull.size() > 1 && above_chord(hull.end()[-2], hull.back(), index) >= 0) hull.pop_back();
    hull.push_back(index);
  }
  Breach largest;
  for (size_t side = 1; side < hull.size(); ++side) {
    for (int64_t index = hull[side - 1] + 1; index < hull[side]; ++index) {
      const double bulge = above_chord(hull[side - 1], index, hull[side]);
      if (bulge > largest.size) largest = {hull[side - 1], index, hull[side], bulge};
    }
  }
  return largest;
}

Resumable<std::optional<Counterexample>> FindCounterexample(Search& search) {
  const Shape shape = search.shape();
  if (shape.empty() || search.space.dimensions() == 0) co_return std::nullopt;
  const Misfit misfit = search.Measure(search.Best());
  if (misfit.worst_ratio <= 1) co_return std::nullopt;
  std::vector<ShapeLine> lines;
  if (search.space.dimensions() == 1) {
    lines.push_back(LineOfAllSamples(search));
  } else {
    for (const Point& centre : WorstPointsApart(search, misfit)) {
      AddLinesThrough(centre, shape, search, lines);
    }
    std::vector<Point> points;
    for (const ShapeLine& line : lines) Append(points, line.points);
    co_await search.Evaluate(std::move(points), search.max_evaluations - search.Reserve() / 2);
  }
  std::optional<Counterexample> worst;
  for (const ShapeLine& line : lines) {
    for (const ShapeRule& rule : shape.rules()) Examine(search, line, rule, worst);
  }
  const bool explains =
      worst && worst->ratio > std::min(1.0, kLeastShareOfMiss * misfit.worst_ratio);
  co_return explains ? worst : std::nullopt;
}

}  // namespace uat
