#include "approximate/pieces/cell_fit.h"

#include <algorithm>

#include "approximate/pieces/cell_design.h"
#include "approximate/pieces/error_floor.h"
#include "base/indices.h"
#include "base/vectors.h"

namespace uat {
namespace {

// Equations for each unknown. With this many, the error between the samples is about twice that at
// them. A few more keep a small piece from missing a feature altogether.
constexpr double kEquationsForUnknown = 2;
constexpr int64_t kSpareSamples = 12;
// When the evaluations run out, a fit makes do with the first figure. It never takes more samples
// than the second times those it wants, though it is measured on all.
constexpr double kLeastEquationsForUnknown = 1.3;
constexpr double kMostSamplesOverWanted = 1.5;
// If samples that were left out are the worst, this share more of them join the fit, once.
constexpr double kWorstShare = 0.3;

// A solve with this many units takes under a millisecond. With more it pays to share one
// factorisation, unless the caller has capped the evaluations (any_black_scholes). A caller
// who gives Jacobians is taken to prize evaluations too, but a goal on the slopes needs so many
// cells that their own solves would use up the work.
constexpr int64_t kMostUnitsSolvedAnew = 128;

// Samples that a shared fit was not made on serve as a check, so they may be this much worse than
// the aim.
constexpr double kOverAimBetweenSamples = 1.5;

// The two halves of a cell are compared at a degree that this part of its samples can bear.
constexpr int64_t kSamplesOverSmallerHalf = 3;

// As kReachOfError, in a cell's unit coordinates. A piece's error builds up over much less, so this
// only weighs the samples, and it is the measured slopes that decide.
constexpr double kReachInCell = 1;
// Chords are not fitted, so fresh ones show little more. They count for this much beside a value.
constexpr double kWeightOfChords = 0.7;

}  // namespace

CellFitter::CellFitter(const Search& search, Coordinates coordinates, double noise_ratio)
    : search_(search),
      coordinates_(std::move(coordinates)),
      noise_ratio_(noise_ratio),
      resolution_(search.Resolution(coordinates_)),
      inputs_(search.NetworkInputs()),
      degrees_(Degrees(std::ssize(inputs_))) {
  for (const int64_t degree : degrees_) {
    bases_.emplace_back(inputs_, search.space.inputs(), degree, resolution_);
    tails_.emplace_back(bases_.back(), inputs_, resolution_);
  }
  const int64_t top = std::ssize(degrees_) - 1;
  design_ = ChebyshevDesign(search.space.dimensions(), SamplesFor(top), search.settings.seed);
  if (Units(top) > kMostUnitsSolvedAnew && !search.settings.max_evaluations &&
      (!search.samples.has_jacobians() || search.slope_goal.any())) {
    solvers_.resize(degrees_.size());
  }
}

// Slopes tell less than values, since they are at the same points.
int64_t CellFitter::SamplesFor(int64_t level) const {
  const double in_row =
      1 + (search_.samples.has_jacobians() ? search_.space.dimensions() / 2.0 : 0);
  return static_cast<int64_t>(kEquationsForUnknown * static_cast<double>(Units(level) + 1) /
                              in_row) +
         kSpareSamples;
}

int64_t CellFitter::AffordableLevel(int64_t level, int64_t samples) const {
  const auto least = [&] {
    return static_cast<double>(SamplesFor(level) - kSpareSamples) * kLeastEquationsForUnknown /
           kEquationsForUnknown;
  };
  while (level >= 0 && static_cast<double>(samples) < least()) --level;
  return level;
}

std::shared_ptr<const LocalNetwork> CellFitter::Constant(int64_t sample) const {
  const int64_t outputs = search_.samples.outputs();
  std::vector<double> weights(Units(0) * outputs);
  for (int64_t output = 0; output < outputs; ++output) {
    weights.push_back(coordinates_.Target(search_.samples.y()[sample][output], output));
  }
  return std::make_shared<LocalNetwork>(
      LocalNetwork{bases_[0].layer(), coordinates_.inputs, std::move(weights)});
}

FitPoints CellFitter::Gather(const Space& cell, const Scaling& inputs,
                             std::span<const int64_t> samples) const {
  const SampleStore& store = search_.samples;
  FitPoints points{store.inputs(), store.outputs()};
  for (const int64_t sample : samples) {
    const std::span<const double> x = store.x().Row(sample);
    for (int64_t input = 0; input < points.inputs; ++input) {
      points.x.push_back(inputs[input].Scaled(x[input]));
    }
    for (int64_t output = 0; output < points.outputs; ++output) {
      const double y = store.y()[sample][output];
      const double slope = coordinates_.outputs[output].ScaledSlope(y);
      points.y.push_back(coordinates_.Target(y, output));
      points.allowed.push_back(
          std::max(search_.Allowed(sample, output, cell, kReachInCell) * std::abs(slope),
                   std::numeric_limits<double>::min()));
      for (int64_t input = 0; store.has_jacobians() && input < points.inputs; ++input) {
        points.jacobians.push_back(store.jacobians()[sample][output * points.inputs + input] *
                                   slope * inputs[input].UnscaledSlope(x[input]));
      }
    }
  }
  return points;
}

std::optional<SlopeError> CellFitter::WorstSlope(const LocalNetwork& piece, const Box& box,
                                                 std::span<const int64_t> samples) const {
  std::optional<SlopeError> worst;
  if (!search_.slope_goal.any() || !AllFinite(piece.weights)) return worst;
  VisitSlopeErrors(
      piece.AsModel(coordinates_.outputs), {search_.samples, search_.chords, search_.slope_goal},
      samples, [&](int64_t sample) { return box.Contains(search_.samples.x().Row(sample)); },
      [&](const SlopeError& slope) {
        if (!worst || slope.Ratio() > worst->Ratio()) worst = slope;
      });
  return worst;
}

const DesignSolver& CellFitter::SolverFor(int64_t level) const {
  const std::lock_guard lock(solvers_mutex_);
  if (solvers_[level]) return *solvers_[level];
  FitPoints points{search_.space.inputs(), 0};
  for (const Point& unit : Design(level)) {
    points.x.resize(points.x.size() + points.inputs);
    for (size_t index = 0; index < unit.size(); ++index) {
      points.x.end()[search_.space.free()[index] - points.inputs] = unit[index];
    }
  }
  return solvers_[level].emplace(bases_[level], points, search_.samples.has_jacobians(),
                                 resolution_);
}

// Returns how many of the design's points, from its first on, are among the samples.
int64_t CellFitter::PutDesignFirst(const Space& cell, int64_t level,
                                   std::vector<int64_t>& samples) const {
  std::vector<int64_t> ordered;
  for (int64_t index = 0; PrefersWholeDesign() && index < SamplesFor(level); ++index) {
    const int64_t sample = search_.samples.Find(cell.FromUnit(design_[index]));
    if (!std::ranges::binary_search(samples, sample)) break;
    ordered.push_back(sample);
  }
  const int64_t count = std::ssize(ordered);
  std::vector<int64_t> sorted = ordered;
  std::ranges::sort(sorted);
  std::ranges::set_difference(samples, sorted, std::back_inserter(ordered));
  samples = std::move(ordered);
  return count;
}

SineFit CellFitter::FitLevel(int64_t level, const FitPoints& points,
                             const std::vector<Point>& units, int64_t on_design, double aim) const {
  const auto wanted = static_cast<double>(SamplesFor(level));
  std::vector<int64_t> rows;
  SineFit fit;
  const bool shared = on_design >= SamplesFor(level) && SolverFor(level).Suits(points);
  if (shared) {
    rows = Consecutive(SamplesFor(level));
    fit = SolverFor(level).Fit(points, aim);
    if (fit.worst_ratio <= kOverAimBetweenSamples * aim &&
        MaxNorm(std::span(fit.ratios).first(rows.size())) <= aim) {
      fit.worst_ratio = std::min(fit.worst_ratio, aim);
    }
  } else {
    rows = SpreadSubset(units, std::llround(kMostSamplesOverWanted * wanted));
    fit = FitSines(bases_[level], points, rows, resolution_);
  }
  double worst_fitted = 0;
  std::vector<double> left_out = fit.ratios;
  for (const int64_t row : rows)
    worst_fitted = std::max(worst_fitted, std::exchange(left_out[row], 0));
  if (fit.worst_ratio <= aim || worst_fitted > aim) return fit;

  for (const int64_t row : LargestFirst(left_out, std::llround(kWorstShare * wanted))) {
    if (left_out[row] > worst_fitted) rows.push_back(row);
  }
  SineFit second = FitSines(bases_[level], points, rows, resolution_);
  second.work += fit.work;
  return second;
}

int64_t CellFitter::RoughestInput(int64_t level, const SineFit& fit) const {
  std::vector<double> weights;
  for (int64_t unit = 0; unit < Units(level); ++unit) {
    weights.push_back(fit.weights[unit * search_.samples.outputs() + fit.worst_output]);
  }
  const std::vector<double> roughness = tails_[level].Roughness(weights);
  return std::ranges::max(search_.space.free(), {},
                          [&](int64_t input) { return roughness[input]; });
}

// Halving across a rough place leaves one half smooth, so the product of the two ratios tells.
int64_t CellFitter::BestInputToHalve(const Box& box, std::span<const int64_t> samples,
                                     int64_t level, double aim) const {
  const Space cell = search_.space.Part(box);
  const auto product = [&](int64_t input) {
    const double middle = cell.scaling()[input].Unscaled(0);
    std::vector<int64_t> halves[2];
    for (const int64_t sample : samples)
      halves[search_.samples.x()[sample][input] < middle ? 0 : 1].push_back(sample);
    const int64_t affordable =
        AffordableLevel(level, std::ssize(samples) / kSamplesOverSmallerHalf);
    double result = 1;
    for (const std::vector<int64_t>& half : halves) {
      if (affordable < 0 || AffordableLevel(affordable, std::ssize(half)) < affordable)
        return std::numeric_limits<double>::infinity();
      result *= std::max(aim, Fit(box, half, affordable, aim).ratio);
    }
    return result;
  };
  std::vector<double> products;
  for (const int64_t input : search_.space.free()) products.push_back(product(input));
  const auto least = std::ranges::min_element(products);
  return std::isfinite(*least) ? search_.space.free()[least - products.begin()] : -1;
}

CellFit CellFitter::Fit(const Box& box, std::vector<int64_t> samples, int64_t level,
                        double aim) const {
  const Space cell = search_.space.Part(box);
  std::vector<Scaling::Column> columns = coordinates_.inputs.columns();
  for (const int64_t input : cell.free()) columns[input] = cell.scaling()[input];
  const Scaling inputs(std::move(columns));
  const int64_t on_design = PutDesignFirst(cell, level, samples);
  const FitPoints points = Gather(cell, inputs, samples);
  std::vector<Point> units;
  for (const int64_t sample : samples)
    units.push_back(cell.ToUnit(search_.samples.x().Row(sample)));

  std::vector<std::optional<SineFit>> fits(level + 1);
  std::vector<double> slope_ratios(level + 1);
  const double weight_of_slopes = search_.slope_goal.by_differences() ? kWeightOfChords : 1;
  double work = 0;
  const auto ratios_at = [&](int64_t other) {
    if (!fits[other]) {
      SineFit& fit = fits[other].emplace(FitLevel(other, points, units, on_design, aim));
      work += fit.work;
      const std::optional<SlopeError> slope =
          WorstSlope({bases_[other].layer(), inputs, fit.weights}, box, samples);
      if (slope) slope_ratios[other] = weight_of_slopes * slope->Ratio();
      if (slope_ratios[other] > fit.worst_ratio) {
        fit.worst_ratio = slope_ratios[other];
        fit.worst_output = slope->output;
      }
    }
    return LevelRatios{fits[other]->worst_ratio, slope_ratios[other]};
  };
  const double floor =
      std::max(FloorOfValues(search_, {inputs, coordinates_.outputs}, points, noise_ratio_),
               FloorOfSlopes(search_, cell, samples, degrees_[level]));
  const LevelChoice choice = ChooseLevel(degrees_, level, aim, floor, ratios_at);

  SineFit& fit = *fits[choice.level];
  if (!AllFinite(fit.weights)) {
    return {{CellFit::kAtFloor, 0}, Constant(samples[0]), fit.worst_ratio, 0, work};
  }
  const int64_t roughest = choice.verdict >= CellFit::kRaiseDegree ? RoughestInput(level, fit) : 0;
  LocalNetwork piece{bases_[choice.level].layer(), inputs, std::move(fit.weights)};
  return {choice, std::make_shared<LocalNetwork>(std::move(piece)), fit.worst_ratio, roughest,
          work};
}

}  // namespace uat
