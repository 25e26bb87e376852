#include "approximate/search.h"

#include "base/vectors.h"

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
// A design has the corners only if they are at most this part of it.
constexpr int64_t kDesignOverCorners = 4;

int64_t ReserveForCheck(int64_t max_evaluations) {
  return static_cast<int64_t>(std::ceil(kReserveShare * static_cast<double>(max_evaluations)));
}

void RequireInputsOfPieces(int64_t inputs) {
  if (inputs <= kMaxPieceInputs) return;
  Fail(Fault::kLimitExceeded, "there are ", inputs,
       " inputs; the limit for a function with regions or invalid points is ", kMaxPieceInputs);
}

}  // namespace

int64_t DefaultEvaluations(double effort) {
  return std::llround(kDefaultEvaluations * std::max(1.0, effort));
}

Search::Search(const Box& box, int64_t outputs, ApproximationSettings given_settings,
               ProgressCallback progress)
    : settings(std::move(given_settings)),
      angles(box, settings.periods),
      space(angles.FirstPeriod(box), angles.NamedLogarithms(settings.log_inputs)),
      slope_goal(settings.slope_tolerances, box, settings.has_jacobians),
      samples(space.inputs(), outputs, settings.has_jacobians, settings.skips_invalid),
      chords(space.inputs()),
      given_labels(space.inputs()),
      labels(space.inputs()),
      monitor({}, settings.allowance, std::move(progress)),
      random(settings.seed),
      max_evaluations(settings.max_evaluations.value_or(DefaultEvaluations(settings.effort))) {
  monitor.Watch([this] { return best_ratio_; }, [this] { return ForCaller(Leader()); });
  shape();  // which fails for flags that cannot be met
  if (settings.skips_invalid) {
    RequireInputsOfPieces(space.inputs());
    RequirePiecesAllowed("skipping invalid points");
  }
  if (settings.form == Form::kAny || settings.skips_invalid) TakeAnyForm();
}

void Search::RequirePiecesAllowed(std::string_view why) const {
  if (settings.form == Form::kPlain) {
    Fail(Fault::kInvalidArgument, "option \"form\" is \"plain\", but ", why,
         " needs a model of pieces");
  }
  if (!shape().empty()) {
    Fail(Fault::kInvalidArgument,
         R"(options "increasing", "decreasing" and "convex" can be guaranteed only for one )",
         "network, but ", why, " needs a model of pieces");
  }
}

void Search::TakeAnyForm() {
  any_form_ = true;
  max_evaluations = settings.max_evaluations.value_or(MaxLabels());
}

void Search::ExpectRegions() {
  RequireInputsOfPieces(space.inputs());
  RequirePiecesAllowed("a function with regions");
  TakeAnyForm();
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
  if (start.pieces() != nullptr) RequirePiecesAllowed("a start that has pieces");
  if (!start.CanProve(WantedShape(settings, angles, start.outputs()))) {
    Fail(Fault::kInvalidArgument,
         "the signs of the start's weights do not prove the shape that is asked for; start from a ",
         "model that was made with that shape, or pass only its samples");
  }
  AdoptPeriods(start);
  if (start.pieces() != nullptr) TakeAnyForm();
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

Model Search::ForCaller(Model model) const {
  model = angles.Wrapped(std::move(model));
  model.SetShape(shape());
  return model;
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

Resumable<> Search::EvaluateAuxiliary(std::vector<Point> points, std::optional<int64_t> limit) {
  const int64_t first_new = samples.size();
  co_await Evaluate(std::move(points), limit);
  for (int64_t sample = first_new; sample < samples.size(); ++sample) chords.MarkAuxiliary(sample);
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
  const int64_t missing = std::min(count - DistinctSamples(), Spare());
  if (missing <= 0) return {};
  std::vector<Point> points = space.Corners(std::max<int64_t>(2, missing / kDesignOverCorners));
  std::erase_if(points, [&](const Point& point) { return samples.Find(point) >= 0; });
  Append(points, Design(std::max<int64_t>(0, missing - std::ssize(points))));
  return points;
}

Resumable<> Search::Fill(int64_t count) { return Evaluate(MissingDesign(count)); }

}  // namespace uat
