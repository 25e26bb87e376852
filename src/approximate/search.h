// The state that every part of an approximation shares: the box, the goal, the samples, the budget
// and the best model so far.
//
// Errors are measured as ratios to the goal at their point (misfit.h). A goal on the slopes adds
// their errors to each sample's ratio, so every strategy works on both goals at once.
#pragma once

#include <algorithm>
#include <optional>

#include "approximate/angles/features.h"
#include "approximate/label_store.h"
#include "approximate/misfit.h"
#include "approximate/resumable.h"
#include "approximate/settings.h"
#include "approximate/space.h"
#include "approximate/wanted_shape.h"
#include "fit/samples.h"
#include "network/blend.h"

namespace uat {

// A strategy asks for a check when its largest error is this share of the goal, since fresh points
// will show more. A lower aim makes larger models, and a higher one more failed checks.
constexpr double kAim = 0.6;

// In unit coordinates: about the distance over which the error of one network rises from zero to
// its peak, at a face. It turns a goal on the slopes into a guess at the accuracy that the values
// need. Only scales and weights follow from it, since the slopes themselves are measured.
constexpr double kReachOfError = 1.0 / 30;

// The cap on the evaluations of a plain search, unless the caller sets one.
int64_t DefaultEvaluations(double effort);

class Search {
 public:
  Search(const Box& box, int64_t outputs, ApproximationSettings settings,
         ProgressCallback progress);

  const ApproximationSettings settings;
  const Goal& goal = settings.goal;
  Angles angles;
  // It has the first period of each angle. Its logarithms are the caller's, until a strategy
  // chooses more.
  Space space;
  Features features;  // that the next network reads
  // Empty, or whether a strategy has chosen each output's logarithm. See MakeCoordinates.
  std::vector<bool> log_outputs;
  bool has_final_logarithms = false;  // a relative goal may add none to log_outputs
  SlopeGoal slope_goal;
  SampleStore samples;
  ChordStore chords;  // among those, if slopes are measured by differences
  // The labels as the caller gave them, with the points that wait for one.
  LabelStore given_labels;
  // The same, but with invalid points outside the domain. Empty unless the search is regional.
  LabelStore labels;
  Monitor monitor;
  Random random;
  // The cap on all evaluations. It is lowered if the function is too slow for max_seconds.
  int64_t max_evaluations;
  bool short_of_time = false;  // it has been lowered
  // As a share of the box. It rises from the caller's if the borders cannot be found so closely.
  double border_distance = settings.border_distance;
  // Samples before this one may have been fitted, or have steered the fit.
  int64_t first_unseen = 0;

  // The model to continue from. Like every model of a search, it is not wrapped (angles/angles.h).
  const std::optional<Model>& start() const { return start_; }
  // Each of these two fails if the caller asked for a plain model, or a shape, that it rules out.
  void SetStart(const Model& start);
  void ExpectRegions();

  // Whether the caller labels points, and whether there may be borders for that reason or another.
  bool has_regions() const { return has_regions_; }
  bool regional() const { return has_regions_ || settings.skips_invalid; }
  // Whether any point is known to have a label other than 0.
  bool HasBorders() const {
    return std::ranges::any_of(labels.distinct(), [](int32_t label) { return label != 0; });
  }
  // It is 0 unless the search is regional, and kOutside for a sample that has no label.
  int32_t LabelOfSample(int64_t sample) const {
    return regional() ? labels.At(samples.x().Row(sample)).value_or(kOutside) : 0;
  }
  // Whether uat chooses the model's structure.
  bool any_form() const { return any_form_; }

  // The shape that every model must have, in the caller's inputs, or in these features.
  Shape shape() const { return WantedShape(settings, angles, samples.outputs()); }
  Shape ShapeOn(const std::vector<int64_t>& columns) const {
    return shape().OnInputs(features.SourcesOf(columns));
  }
  // The model as the caller gets it: wrapped, and with the guarantee of its shape.
  Model ForCaller(Model model) const;

  // The cap for one network.
  int64_t MaxParameters() const;

  // Labels are often much cheaper than values, so they have a cap of their own.
  int64_t MaxLabels() const;

  // The evaluations that are kept for the last check, and those that a strategy may still ask for.
  int64_t Reserve() const;
  // The part of the reserve that the check leaves for the rest of the box, beyond the first period.
  int64_t ReserveForLaterPeriods() const;
  int64_t Spare() const {
    return std::max<int64_t>(0, max_evaluations - Reserve() - samples.evaluations());
  }
  // A check that would eat into the reserve has to be the last.
  bool NextCheckIsLast() const { return Spare() < Reserve(); }

  // The samples that are not auxiliary.
  int64_t DistinctSamples() const { return samples.size() - chords.auxiliary_count(); }
  // The values and slopes that one output can have, with those that it has.
  int64_t AffordableEquations() const {
    return (DistinctSamples() + Spare()) * (samples.has_jacobians() ? 1 + space.dimensions() : 1);
  }

  // Pauses until the function has been evaluated at these points, or at as many as keep the
  // evaluations within `limit`. Without one, the reserve is kept. A regional search gets their
  // labels first, and passes over the points that are outside the domain.
  Resumable<> Evaluate(std::vector<Point> points, std::optional<int64_t> limit = std::nullopt);
  // The same for points that serve only for differences (slopes/chord_store.h).
  Resumable<> EvaluateAuxiliary(std::vector<Point> points,
                                std::optional<int64_t> limit = std::nullopt);
  // The same for their labels alone. Only where invalid points are skipped does that take values.
  Resumable<> Label(std::vector<Point> points, std::optional<int64_t> limit = std::nullopt);
  // The space's design, but even along the angles that have harmonics.
  std::vector<Point> Design(int64_t count);
  // What is missing of a design of `count` samples, corners included, within the spare evaluations.
  std::vector<Point> MissingDesign(int64_t count);
  // Evaluates the function at that missing design.
  Resumable<> Fill(int64_t count);

  // The inputs that a network reads: the free ones, and fixed ones along which the function has a
  // slope.
  std::vector<int64_t> NetworkInputs() const;
  // Unit inputs, and outputs standardised on the samples so far. An output has a logarithm if that
  // was chosen or a relative goal calls for it, as long as all its samples are positive.
  Coordinates MakeCoordinates() const;
  // The error that a fit should allow itself in a value. It is the goal, or less if an error that
  // builds up over `reach`, in the unit coordinates of `part`, would break the goal on the slopes.
  double Allowed(int64_t sample, int64_t output, const Space& part, double reach) const;
  double Allowed(int64_t sample, int64_t output) const {
    return Allowed(sample, output, space, kReachOfError);
  }
  // The least allowed error at any sample, in those coordinates, and at most 1.
  double Resolution(const Coordinates& coordinates) const;
  // The weight of each [sample, output] that makes equal shares of the goal count equally. The mean
  // is 1.
  std::vector<double> Emphasis(const Coordinates& coordinates) const;
  // The model of layers that read these features, whose coordinates these are.
  Model Assemble(const Stack& stack, std::span<const int64_t> columns,
                 const Coordinates& coordinates) const;

  // Whether a labelled point gets another label from fitted borders, although it is near neither
  // one of those nor a true one. `is_near_fitted` is asked only if the labels differ.
  bool IsMislabelled(std::span<const double> x, int32_t fitted_label,
                     FunctionRef<bool()> is_near_fitted) const;
  bool IsMislabelled(const Model& model, std::span<const double> x) const;
  // Whether the goal applies at a sample: it is inside the domain, and not near one of the model's
  // borders, nor on the wrong side of a true one that is near.
  bool Counts(const Model& model, int64_t sample) const;
  // The errors at the samples that count, from `first` on.
  Misfit Measure(const Model& model, int64_t first = 0) const;
  void VisitSlopeErrors(const Model& model, int64_t first,
                        FunctionRef<void(const SlopeError&)> visit) const;

  // Whether it is within the caller's cap on the parameters.
  bool Affords(const Model& model) const {
    return model.parameter_count() <= settings.max_parameters.value_or(model.parameter_count());
  }
  // Keeps the model if it is the best so far on all the samples, or if `regardless`.
  Misfit Offer(Model model, bool regardless = false);
  bool has_model() const { return best_ || aside_; }
  // A constant, until a model is offered.
  Model Best() const;
  double best_ratio() const { return best_ratio_; }

  // Puts the best model aside, so that another strategy can try for one of at most this many
  // parameters.
  void SetAside(int64_t most_parameters);
  // Brings it back, with its logarithms, unless the other's is to be kept. Does nothing if none is
  // aside.
  void EndAside(bool keep_other = false);
  // The model that is aside, or else the best.
  Model Leader() const { return aside_ ? aside_->model : Best(); }

 private:
  void RequirePiecesAllowed(std::string_view why) const;
  void TakeAnyForm();
  void AdoptPeriods(const Model& start);
  Resumable<> Ask(std::vector<Point> points, bool values, std::optional<int64_t> limit);
  void RecordLabels(const std::vector<Point>& points);
  // Whether a labelled point has a neighbour (borders/near_border.h) that is known to have another
  // label.
  bool IsNearTrueBorder(std::span<const double> x) const;

  bool has_regions_ = false;
  bool any_form_ = false;
  std::optional<Model> start_;
  struct Aside {
    Model model;
    Space space;
    std::vector<bool> log_outputs;
    int64_t most_parameters;
  };
  std::optional<Aside> aside_;
  std::optional<Model> best_;
  double best_ratio_ = std::numeric_limits<double>::infinity();
  double best_median_ = 0;
  // The samples and chords on which best_ratio_ has been measured.
  int64_t best_samples_ = 0;
  int64_t best_chords_ = 0;
};

}  // namespace uat
