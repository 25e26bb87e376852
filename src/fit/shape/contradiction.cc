#include "fit/shape/contradiction.h"

#include "fit/coordinates.h"
#include "fit/folds.h"
#include "fit/shape/probes.h"
#include "fit/standardize.h"
#include "fit/warnings.h"
#include "network/shape.h"

namespace uat {
namespace {

// An error below this part of the targets' spread leaves no room for a contradiction that matters.
constexpr double kErrorThatAgrees = 3e-4;
// The free fit needs no polish, and no more rows than a default fit would choose on.
constexpr double kEffortOfFreeFit = 0.25;
constexpr int64_t kRowsForFreeFit = 12'000;
// The RMSE of two good fits, on n held-out rows, differs by less than this share plus this / √n.
constexpr double kUsualDifference = 0.03;
constexpr double kChanceDifference = 1.5;
// Slopes are compared on the rows that were fitted, which flatter the freer model.
constexpr double kClearlyWorseSlopes = 2;
// In a true contradiction, the free fit's distance from the shape is all of the excess. Lines find
// only part of that distance, and the free fit's own noise gives a tenth or two.
constexpr double kLeastShareOfExcess = 0.3;
// Without a contradiction, an error this many times the free fit's is still worth knowing of.
constexpr double kCostWorthAWarning = 2;
constexpr size_t kMostShapeWarnings = 5;

// What is left of an error without one of its causes, which add in square.
double RestOf(double whole, double part) {
  return std::sqrt(std::max(0.0, whole - part)) * std::sqrt(whole + part);
}

// Without held-out rows, the training error stands in. That can only hide a contradiction in the
// shaped fit. The free fit lacks them only if the rows are so few that they are taken to be exact.
// The free fit is not tested between levels, so that part of the error is left out.
ErrorSummary ErrorsToCompare(const FitSummary& summary) {
  ErrorSummary errors = summary.held_out.value_or(summary.training);
  if (!summary.between_levels || summary.held_out_are_validation_rows) return errors;
  for (size_t output = 0; output < errors.rmse.size(); ++output) {
    errors.rmse[output] = RestOf(errors.rmse[output], summary.between_levels->rmse[output]);
  }
  return errors;
}

// A default fit that reads the columns as the model does.
FitSettings FreeFitSettings(const Model& model, const FitSettings& given) {
  FitSettings settings = ParseFitSettings({});
  settings.log_inputs.clear();
  settings.missing_inputs.clear();
  settings.periods.clear();
  for (int64_t input = 0; input < model.inputs(); ++input) {
    const InputEncoding kind = model.encoding() ? (*model.encoding())[input] : InputEncoding{};
    settings.log_inputs.push_back(model.IsLogarithmicInput(input) ? 1 : 0);
    settings.missing_inputs.push_back(kind.missing ? 1 : 0);
    settings.periods.push_back(kind.period);
  }
  settings.log_outputs.clear();
  for (const Scaling::Column& column : model.output_scaling().columns()) {
    settings.log_outputs.push_back(column.logarithmic ? 1 : 0);
  }
  settings.missing_targets = given.missing_targets;
  settings.loss = given.loss;
  settings.searches = false;
  settings.effort = kEffortOfFreeFit * std::min(given.effort, 1.0);
  settings.seed = given.seed;
  return settings;
}

// A table with gaps keeps all its rows, as only a few of them may have some column.
TableFit FitWithoutShape(const Data& free, int64_t rows, const FitSettings& settings,
                         Monitor& monitor) {
  const uint64_t parts = free.training.has_gaps ? 1 : CeilDivide(rows, kRowsForFreeFit);
  return FitTable(free, nullptr, settings, monitor,
                  [&](int64_t row) { return RowKey(free.training, row, 0) % parts == 0; });
}

std::vector<std::string> Untested(std::string_view why) {
  return {Join("The model has its shape, but whether the data contradict it was not tested: ", why,
               ".")};
}

// The factor by which two good fits' errors in one output may differ.
double Margin(const ErrorSummary& with, const ErrorSummary& without, size_t output,
              const Team& team) {
  const auto targets = [&](const ErrorSummary& errors) {
    return team.Total(static_cast<double>(errors.predictions[output].size()));
  };
  const double fewest = std::min(targets(with), targets(without));
  return 1 + kUsualDifference + kChanceDifference / std::sqrt(fewest);
}

// How much worse one output is for having the shape.
struct Excess {
  double with = 0;  // errors in the output's units, or zeros if it is not clearly worse
  double without = 0;
  std::string evidence{};
};

// One property of a rule, with the free fit's distance from it in each output.
struct Violation {
  std::string property;
  std::vector<double> distances;
};

class ShapeCheck {
 public:
  ShapeCheck(const TableFit& fit, const Samples& samples)
      : fit_(fit),
        team_(samples.team()),
        probes_(samples),
        errors_(ErrorsToCompare(fit.summary)),
        spreads_(TargetSpreads(samples)),
        slope_errors_(probes_.SlopeErrors(fit.model)) {}

  bool AgreesClosely() const {
    const auto agrees = [&](int64_t output) {
      const double most = kErrorThatAgrees * spreads_[output];
      return errors_.rmse[output] <= most && slope_errors_[output] <= most;
    };
    return std::ranges::all_of(fit_.model.shape()->rules(), [&](const ShapeRule& rule) {
      return std::ranges::all_of(rule.outputs, agrees);
    });
  }

  std::vector<std::string> Warnings(const TableFit& free_fit) const {
    const std::vector<Excess> excesses = Excesses(free_fit);
    std::vector<std::string> warnings;
    for (const ShapeRule& rule : fit_.model.shape()->rules()) {
      std::vector<Violation> violations;
      for (const int64_t output : rule.outputs) {
        if (excesses[output].with == 0 || warnings.size() == kMostShapeWarnings) continue;
        if (violations.empty()) violations = Violations(rule, free_fit.model);
        if (auto warning = Warning(output, excesses[output], violations)) {
          warnings.push_back(std::move(*warning));
        }
      }
    }
    return warnings;
  }

 private:
  // Targets that do not vary only fix a level, as for an energy that is known by its slopes.
  std::vector<Excess> Excesses(const TableFit& free_fit) const {
    const ErrorSummary& with = errors_;
    const ErrorSummary without = ErrorsToCompare(free_fit.summary);
    const std::vector<double> slopes_without = probes_.SlopeErrors(free_fit.model);
    std::vector<Excess> excesses(spreads_.size());
    for (size_t output = 0; output < excesses.size(); ++output) {
      const double margin = Margin(with, without, output, team_);
      if (spreads_[output] > 0 && with.rmse[output] > margin * without.rmse[output]) {
        excesses[output] = {with.rmse[output], without.rmse[output],
                            Join("an RMSE of ", Rounded(with.rmse[output]),
                                 ", where a fit without it has ", Rounded(without.rmse[output]))};
      } else if (slope_errors_[output] > kClearlyWorseSlopes * slopes_without[output]) {
        excesses[output] = {slope_errors_[output], slopes_without[output],
                            "over twice the error in the supplied slopes of a fit without it"};
      }
    }
    return excesses;
  }

  std::vector<Violation> Violations(const ShapeRule& rule, const Model& free_fit) const {
    std::vector<Violation> violations;
    for (const int64_t input : rule.increasing) {
      violations.push_back(
          {Join("increasing in input ", input), probes_.DistanceFromMonotone(free_fit, input, 1)});
    }
    for (const int64_t input : rule.decreasing) {
      violations.push_back(
          {Join("decreasing in input ", input), probes_.DistanceFromMonotone(free_fit, input, -1)});
    }
    for (const int64_t input : rule.convex) {
      violations.push_back(
          {Join("convex in input ", input), probes_.DistanceFromConvex(free_fit, {&input, 1})});
    }
    if (rule.convex.size() > 1) {
      violations.push_back({Join("convex in ", Numbered("input", rule.convex)),
                            probes_.DistanceFromConvex(free_fit, rule.convex)});
    }
    return violations;
  }

  // It names the property that is violated most.
  std::optional<std::string> Warning(int64_t output, const Excess& excess,
                                     std::span<const Violation> violations) const {
    const auto distance = [&](const Violation& violation) { return violation.distances[output]; };
    const Violation& worst = *std::ranges::max_element(violations, {}, distance);
    const std::string which = spreads_.size() == 1 ? "" : Join(" for output ", output);
    if (distance(worst) >= kLeastShareOfExcess * RestOf(excess.with, excess.without)) {
      return Join("The data contradict the shape: they are not ", worst.property, which,
                  ". The model has the shape even so, with ", excess.evidence, ".");
    }
    if (excess.with < kCostWorthAWarning * excess.without) return std::nullopt;
    return Join("The shape costs accuracy", which,
                ", though the data do not clearly go against it. ", "The model has ",
                excess.evidence, ".");
  }

  const TableFit& fit_;
  const Team& team_;
  Probes probes_;
  ErrorSummary errors_;
  std::vector<double> spreads_;
  std::vector<double> slope_errors_;
};

std::vector<std::string> CompareWithFreeFit(Data free, const TableFit& fit,
                                            const FitSettings& settings, Monitor& monitor) {
  free.training.shape.reset();
  free.training.slope_weight = fit.summary.jacobian_weight.value_or(1);
  if (free.training.slope_weight == 0) free.training.jacobians = {};
  const Coordinates raw = UnscaledCoordinates(free.training);
  const Samples samples(free.training, raw, monitor.team());
  RequireSomeKnown("targets", samples, free.training.targets);
  const ShapeCheck check(fit, samples);
  if (check.AgreesClosely()) return {};

  const FitSettings quick = FreeFitSettings(fit.model, settings);
  std::optional<TableFit> free_fit;
  monitor.WhileShowing(
      [&] { return fit.model; },
      [&] { free_fit = FitWithoutShape(free, samples.total_rows(), quick, monitor); });
  if (free_fit->summary.interrupted()) return Untested("the call was stopped first");
  return check.Warnings(*free_fit);
}

}  // namespace

std::vector<std::string> ContradictionWarnings(const Data& data, const TableFit& fit,
                                               const FitSettings& settings, Monitor& monitor) {
  if (fit.summary.interrupted()) return Untested("the call was stopped first");
  try {
    return CompareWithFreeFit(data, fit, settings, monitor);
  } catch (const Error& error) {
    // Rows that can continue a model may be too few for a new one. All ranks find that together.
    if (error.fault() != Fault::kInvalidData) throw;
    return Untested(error.what());
  }
}

}  // namespace uat
