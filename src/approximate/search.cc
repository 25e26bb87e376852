#include "approximate/search.h"

#include <numeric>

#include "approximate/near_border.h"
#include "base/vectors.h"
#include "fit/standardize.h"

namespace uat {
namespace {

// The default caps at an effort of 1. Levenberg-Marquardt takes seconds for a step on more
// parameters than these, and seldom needs a fifth of the evaluations.
constexpr double kDefaultEvaluations = 200'000;
// Pieces trade evaluations for digits, and need this many in four inputs.
constexpr double kDefaultEvaluationsOfAnyForm = 4'000'000;
constexpr double kDefaultParameters = 2000;
constexpr int64_t kParametersForOutput = 40;  // the widest last layer that the cap allows
// Under a tight max_evaluations, more for the check means a truer report of a worse model.
constexpr double kReserveShare = 0.15;
// Later periods get as many probes as the check has in two inputs. If each side is at most a
// period, only its upper face is left to probe.
constexpr int64_t kReserveOverLaterPeriods = 4;
constexpr int64_t kMostProbesOfLaterPeriods = 2000;
constexpr int64_t kMostProbesOfUpperFaces = 200;

// A purely relative goal on a positive output is an absolute goal on its logarithm. Over less than
// this factor the two are much the same, and the exponential would only slow each call.
constexpr double kLeastFactorForLogarithm = 4;

// Where a relative goal meets a zero of the function, weights stop at this factor above the typical
// one.
constexpr double kMostEmphasis = 1e12;

int64_t ReserveForCheck(int64_t max_evaluations) {
  return static_cast<int64_t>(std::ceil(kReserveShare * static_cast<double>(max_evaluations)));
}

void RequireInputsOfPieces(int64_t inputs) {
  if (inputs <= kMaxPieceInputs) return;
  Fail(Fault::kLimitExceeded, "there are ", inputs,
       " inputs; the limit for a function with regions or ", "invalid points is ", kMaxPieceInputs);
}

}  // namespace

Search::Search(const Box& box, int64_t outputs, ApproximationSettings given_settings,
               ProgressCallback progress)
    : settings(std::move(given_settings)),
      angles(box, settings.periods),
      space(angles.FirstPeriod(box), angles.NamedLogarithms(settings.log_inputs)),
      samples(space.inputs(), outputs, settings.has_jacobians, settings.skips_invalid),
      given_labels(space.inputs()),
      labels(space.inputs()),
      monitor({}, settings.allowance, std::move(progress)),
      random(settings.seed),
      max_evaluations(settings.max_evaluations.value_or(
          std::llround(kDefaultEvaluations * std::max(1.0, settings.effort)))) {
  monitor.Watch([this] { return best_ratio_; }, [this] { return angles.Wrapped(Leader()); });
  if (settings.skips_invalid) RequireInputsOfPieces(space.inputs());
  if (settings.form == Form::kAny || settings.skips_invalid)
    RequireAnyForm("skipping invalid points");
}

void Search::RequireAnyForm(std::string_view why) {
  if (settings.form == Form::kPlain) {
    Fail(Fault::kInvalidArgument, "option \"form\" is \"plain\", but ", why,
         " needs a model of pieces");
  }
  any_form_ = true;
  max_evaluations = settings.max_evaluations.value_or(MaxLabels());
}

void Search::ExpectRegions() {
  RequireInputsOfPieces(space.inputs());
  RequireAnyForm("a function with regions");
  has_regions_ = true;
}

void Search::SetStart(const Model& start) {
  if (start.output_groups() != nullptr) {
    Fail(Fault::kUnsupported, "an approximation cannot start from a model with groups of outputs");
  }
  if (start.inputs() != space.inputs() ||
      (samples.outputs() != 0 && start.outputs() != samples.outputs())) {
    Fail(Fault::kInvalidArgument, "the start has ", start.inputs(), " inputs and ", start.outputs(),
         " outputs, but the function has ", space.inputs(), " and ", samples.outputs());
  }
  if (!Affords(start)) {
    Fail(Fault::kInvalidArgument, "option \"max_parameters\" is ", *settings.max_parameters,
         ", but the start has ", start.parameter_count());
  }
  Model copy(start, {.threads = monitor.threads()});
  copy.SetReport({});
  AdoptPeriods(start);
  if (start.pieces() != nullptr) RequireAnyForm("a start that has pieces");
  start_ = angles.Unwrapped(std::move(copy));
}

// Without the option, the periods are the start's. With it, the start may lack some of them.
void Search::AdoptPeriods(const Model& start) {
  const std::vector<double> periods = PeriodsOfStart(start);
  Angles adopted(angles.box(), settings.periods.empty() ? periods : settings.periods);
  for (int64_t input = 0; input < start.inputs(); ++input) {
    if (periods[input] > 0 && periods[input] != adopted.period(input)) {
      Fail(Fault::kInvalidArgument, "option \"periodic\" is ", adopted.period(input), " for input ",
           input, ", but the start has the period ", periods[input], " there");
    }
    if (adopted.period(input) > 0 && start.IsLogarithmicInput(input)) {
      Fail(Fault::kInvalidArgument, "input ", input,
           " has a period, but the start takes its logarithm");
    }
  }
  space = Space(adopted.FirstPeriod(adopted.box()), adopted.NamedLogarithms(settings.log_inputs));
  if (adopted.any()) samples.KeepWithin(space.box());
  angles = std::move(adopted);
}

int64_t Search::MaxLabels() const {
  const int64_t usual = std::llround(kDefaultEvaluationsOfAnyForm * std::max(1.0, settings.effort));
  return std::max(usual, settings.max_evaluations.value_or(0));
}

int64_t Search::MaxParameters() const {
  const double usual = kDefaultParameters * std::sqrt(std::max(1.0, settings.effort));
  const int64_t most = settings.max_parameters.value_or(
      static_cast<int64_t>(usual) + kParametersForOutput * (samples.outputs() - 1) +
      space.inputs() * samples.outputs());
  return aside_ ? std::min(most, aside_->most_parameters) : most;
}

int64_t Search::Reserve() const {
  return ReserveForCheck(max_evaluations) + ReserveForLaterPeriods();
}

int64_t Search::ReserveForLaterPeriods() const {
  if (angles.whole().empty()) return 0;
  const int64_t on_faces = space.dimensions() == 1 ? 1 : kMostProbesOfUpperFaces;
  return std::min(CeilDivide(ReserveForCheck(max_evaluations), kReserveOverLaterPeriods),
                  angles.has_later_periods() ? kMostProbesOfLaterPeriods : on_faces);
}

Resumable<> Search::Evaluate(std::vector<Point> points, std::optional<int64_t> limit) {
  return Ask(std::move(points), true, limit);
}

Resumable<> Search::Label(std::vector<Point> points, std::optional<int64_t> limit) {
  return Ask(std::move(points), settings.skips_invalid, limit);
}

Resumable<> Search::Ask(std::vector<Point> points, bool values, std::optional<int64_t> limit) {
  if (has_regions_) {
    given_labels.Request(points, MaxLabels());
    if (!given_labels.pending().empty()) {
      co_await Pause();
    }
    RecordLabels(points);
    std::erase_if(
        points, [&](const Point& point) { return given_labels.At(point).value_or(kOutside) < 0; });
  }
  if (values) samples.Request(points, limit.value_or(max_evaluations - Reserve()));
  if (!samples.pending().empty()) {
    co_await Pause();
    // Across a border a function may change its sign without passing through zero.
    if (!regional()) goal.RequireReachable(samples);
  }
  if (settings.skips_invalid) RecordLabels(points);
}

// Of those points whose label is now known.
void Search::RecordLabels(const std::vector<Point>& points) {
  for (const Point& point : points) {
    const std::optional<int32_t> given = has_regions_ ? given_labels.At(point) : 0;
    if (!given) continue;
    if (*given < 0 || samples.invalid().Find(point) >= 0) {
      labels.Add(point, kOutside);
    } else if (!settings.skips_invalid || samples.Find(point) >= 0) {
      labels.Add(point, *given);
    }
  }
}

std::vector<Point> Search::Design(int64_t count) {
  std::vector<Point> points = space.Design(count, random);
  features.SpreadEvenly(space.box(), points, random);
  return points;
}

std::vector<Point> Search::MissingDesign(int64_t count) {
  const int64_t missing = std::min(count - samples.size(), Spare());
  if (missing <= 0) return {};
  std::vector<Point> points = space.Corners(std::max<int64_t>(2, missing / 4));
  std::erase_if(points, [&](const Point& point) { return samples.Find(point) >= 0; });
  Append(points, Design(std::max<int64_t>(0, missing - std::ssize(points))));
  return points;
}

Resumable<> Search::Fill(int64_t count) { return Evaluate(MissingDesign(count)); }

std::vector<int64_t> Search::NetworkInputs() const {
  if (!samples.has_jacobians() || space.dimensions() == space.inputs()) return space.free();
  const Observations table = samples.AsTable();
  const Coordinates raw{Scaling(space.inputs()), Scaling(samples.outputs())};
  const SlopeSizes slopes = LargestSlopes(Samples(table, raw, monitor.team()));
  std::vector<int64_t> inputs;
  for (int64_t input = 0; input < space.inputs(); ++input) {
    const bool free = std::ranges::binary_search(space.free(), input);
    if (free || slopes.along_input[input] > 0) inputs.push_back(input);
  }
  return inputs;
}

Coordinates Search::MakeCoordinates() const {
  const Observations table = samples.AsTable();
  Coordinates coordinates{space.scaling(), Scaling(samples.outputs())};
  const Samples all(table, coordinates, monitor.team());
  const Box values = Extent(all, table.targets);
  std::vector<Scaling::Column> columns(samples.outputs());
  for (int64_t output = 0; output < samples.outputs(); ++output) {
    const double least = values.lower[output];
    const bool chosen = !log_outputs.empty() && log_outputs[output];
    const bool suits_goal = values.upper[output] > kLeastFactorForLogarithm * least &&
                            goal.tolerance(output) < goal.relative(output) * least;
    columns[output].logarithmic = least > 0 && (chosen || (suits_goal && !has_final_logarithms));
  }
  coordinates.outputs = Standardized(Scaling(std::move(columns)), all, table.targets);
  coordinates.outputs = OutputsScaledBySlopes(all);
  coordinates.inputs = InputsScaledBySlopes(all);
  return coordinates;
}

double Search::Resolution(const Coordinates& coordinates) const {
  const Matrix<const double> y = samples.y();
  double least = 1;
  for (int64_t row = 0; row < y.rows; ++row) {
    for (int64_t output = 0; output < y.columns; ++output) {
      const double slope = coordinates.outputs[output].UnscaledSlope(y[row][output]);
      least = std::min(least, goal.Allowed(output, y[row][output]) / std::abs(slope));
    }
  }
  return std::max(least, std::numeric_limits<double>::min());
}

std::vector<double> Search::Emphasis(const Coordinates& coordinates) const {
  std::vector<double> weights;
  for (int64_t row = 0; row < samples.size(); ++row) {
    for (int64_t output = 0; output < samples.outputs(); ++output) {
      const double value = samples.y()[row][output];
      weights.push_back(std::abs(coordinates.outputs[output].UnscaledSlope(value)) /
                        goal.Allowed(output, value));
    }
  }
  const double typical = Quantile(weights, 0.5);
  for (double& weight : weights) {
    const double square = std::pow(weight / typical, 2);
    weight = std::isnan(square) ? 1 : std::min(square, kMostEmphasis);
  }
  Multiply(weights,
           static_cast<double>(weights.size()) / std::reduce(weights.begin(), weights.end()));
  return weights;
}

Model Search::Assemble(const Stack& stack, std::span<const int64_t> columns,
                       const Coordinates& coordinates) const {
  Stack whole = WithUnusedInputs(stack, columns, space.inputs() + features.extra());
  Network network(std::move(whole.architecture), std::move(whole.parameters),
                  {.threads = monitor.threads()});
  network.SetInputScaling(coordinates.inputs);
  network.SetOutputScaling(coordinates.outputs);
  return features.Attach(std::move(network));
}

bool Search::IsNearTrueBorder(std::span<const double> x) const {
  const std::optional<int32_t> own = labels.At(x);
  return own && std::ranges::any_of(
                    NeighboursOf(space, x, settings.border_distance),
                    [&](const Point& other) { return labels.At(other).value_or(*own) != own; });
}

bool Search::Counts(const Model& model, int64_t sample) const {
  if (!regional()) return true;
  const std::span<const double> x = samples.x().Row(sample);
  const int32_t label = labels.At(x).value_or(0);
  if (label < 0 || (label != LabelAt(model, x) && IsNearTrueBorder(x))) return false;
  return !IsNearBorder(model, space, x, border_distance);
}

Misfit Search::Measure(const Model& model, int64_t first) const {
  return {model, samples, goal, first, [&](int64_t sample) { return Counts(model, sample); }};
}

void Search::SetAside(int64_t most_parameters) {
  aside_.emplace(Aside{Best(), space, log_outputs, most_parameters});
  best_.reset();
}

void Search::EndAside(bool keep_other) {
  if (aside_ && !keep_other) {
    Offer(aside_->model, true);
    space = aside_->space;
    log_outputs = aside_->log_outputs;
  }
  aside_.reset();
}

Misfit Search::Offer(Model model, bool regardless) {
  if (best_) {
    best_ratio_ = std::max(best_ratio_, Measure(*best_, best_samples_).worst_ratio);
  }
  first_unseen = best_samples_ = samples.size();
  Misfit misfit = Measure(model);
  const double median = Quantile(misfit.ratios, 0.5);
  if (regardless || !best_ ||
      Demerit(misfit.worst_ratio, median) < Demerit(best_ratio_, best_median_)) {
    model.SetDomain(space.box());
    best_median_ = median;
    best_ratio_ = misfit.worst_ratio;
    best_ = std::move(model);
  }
  return misfit;
}

Model Search::Best() const {
  if (best_) return *best_;
  const Architecture linear({{space.inputs(), std::max<int64_t>(1, samples.outputs()), {}}});
  Network network(linear, std::vector<double>(linear.parameter_count()));
  if (samples.size() > 0) network.SetOutputScaling(MakeCoordinates().outputs);
  Model constant(std::move(network));
  constant.SetDomain(space.box());
  return constant;
}

}  // namespace uat
