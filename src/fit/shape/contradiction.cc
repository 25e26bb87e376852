#include "fit/shape/contradiction.h"

#include "base/vectors.h"
#include "fit/folds.h"
#include "fit/standardize.h"
#include "fit/warnings.h"
#include "model/evaluate.h"
#include "network/shape.h"

namespace uat {
namespace {

// An error below this part of the targets' spread leaves no room for a contradiction that matters.
constexpr double kErrorThatAgrees = 3e-4;
// The witness needs no polish.
constexpr double kEffortOfWitness = 0.25;
// The RMSE of two good fits, on n held-out rows, differs by less than this share plus this / √n.
constexpr double kUsualDifference = 0.03;
constexpr double kChanceDifference = 1.5;
// Slopes are compared on the rows that were fitted, which flatter the freer model.
constexpr double kClearlyWorseSlopes = 2;
// Only some of the moves below cross the place of a breach, and none goes far.
constexpr double kLeastShareOfExcess = 0.1;
constexpr int64_t kRowsForBreaches = 500;
constexpr size_t kMostContradictions = 5;

bool WasStopped(const FitSummary& summary) {
  return summary.stop_reason == StopReason::kTimeLimit ||
         summary.stop_reason == StopReason::kCancelled;
}

// Without held-out rows, the training error stands in. That can only hide a contradiction in the
// shaped fit. The witness lacks them only if the rows are so few that they are taken to be exact.
const ErrorSummary& ErrorsToCompare(const FitSummary& summary) {
  return summary.held_out ? *summary.held_out : summary.training;
}

// A default fit that reads the columns as the model does.
FitSettings WitnessSettings(const Model& model, const FitSettings& given) {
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
  settings.jacobian_weight = given.jacobian_weight;
  settings.searches = false;
  settings.effort = kEffortOfWitness * std::min(given.effort, 1.0);
  settings.seed = given.seed;
  return settings;
}

// Some of the rows, at which models are tested. Each result is a root mean square over the team,
// for each output and in its units.
class Probes {
 public:
  Probes(const Samples& samples, int threads)
      : samples_(Thinned(samples, kRowsForBreaches, 0)), threads_(threads) {
    const Table& inputs = samples.observations().inputs;
    for (int64_t position = 0; position < samples_.size(); ++position) {
      for (int64_t input = 0; input < inputs.columns(); ++input) {
        rows_.push_back(inputs(samples_.Row(position), input));
      }
    }
    Random random(0);
    partners_.resize(samples_.size());
    std::iota(partners_.begin(), partners_.end(), 0);
    random.Shuffle(partners_);
  }

  // How far the model moves against `direction` as an input goes halfway to another row's.
  std::vector<double> MonotoneBreach(const Model& model, int64_t input, double direction) const {
    std::vector<double> breaches = Moved(At(model, {}, 0), -1, At(model, {&input, 1}, 0.5));
    for (int64_t at = 0; at < std::ssize(breaches); ++at) {
      const double move = Distance(at / model.outputs(), input);
      breaches[at] = std::max(0.0, breaches[at] * direction * (move < 0 ? -1 : 1));
    }
    return RootMeanSquares(breaches);
  }

  // How far it lies above its chord, in the middle of the way to another row's inputs.
  std::vector<double> ConvexBreach(const Model& model, std::span<const int64_t> inputs) const {
    std::vector<double> breaches = At(model, inputs, 0.5);
    AddScaled(breaches, -0.5, At(model, inputs, 0));
    AddScaled(breaches, -0.5, At(model, inputs, 1));
    for (double& breach : breaches) breach = std::max(0.0, breach);
    return RootMeanSquares(breaches);
  }

  // What the errors in the supplied slopes add up to on the way to another row.
  std::vector<double> SlopeErrors(const Model& model) const {
    const Table& supplied = samples_.observations().jacobians;
    std::vector<double> errors(samples_.size() * model.outputs());
    std::vector<double> slopes(supplied.columns());
    for (int64_t row = 0; supplied.given() && row < samples_.size(); ++row) {
      Jacobian<double>(model, x().Rows(row, 1), {}, {slopes.data(), 1, supplied.columns()});
      for (int64_t at = 0; at < supplied.columns(); ++at) {
        const double error = slopes[at] - supplied(samples_.Row(row), at);
        if (std::isnan(error)) continue;
        errors[row * model.outputs() + at / model.inputs()] +=
            error * Distance(row, at % model.inputs());
      }
    }
    return RootMeanSquares(errors);
  }

 private:
  Matrix<const double> x() const { return {rows_.data(), samples_.size(), samples_.inputs()}; }

  // To the row's partner. It is 0 if either has a gap.
  double Distance(int64_t row, int64_t input) const {
    const double distance = x()[partners_[row]][input] - x()[row][input];
    return std::isnan(distance) ? 0 : distance;
  }

  // The predictions with these inputs moved this part of the way to the partners'.
  std::vector<double> At(const Model& model, std::span<const int64_t> inputs, double part) const {
    std::vector<double> moved = rows_;
    const Matrix points(moved.data(), samples_.size(), samples_.inputs());
    for (int64_t row = 0; row < points.rows; ++row) {
      for (const int64_t input : inputs) points[row][input] += part * Distance(row, input);
    }
    return Predictions<double>(Model(model, {.threads = threads_}), points);
  }

  std::vector<double> RootMeanSquares(std::span<const double> values) const {
    std::vector<double> sums(samples_.outputs());
    for (size_t at = 0; at < values.size(); ++at) sums[at % sums.size()] += values[at] * values[at];
    samples_.team().Sum(sums);
    for (double& sum : sums) sum = std::sqrt(sum / static_cast<double>(samples_.total_rows()));
    return sums;
  }

  Samples samples_;
  int threads_;
  std::vector<double> rows_;
  std::vector<int64_t> partners_;
};

// How much worse one output is for having the shape.
struct Excess {
  double size = 0;  // in the output's units, or 0 if it is not clearly worse
  std::string evidence{};
};

std::vector<Excess> Excesses(const TableFit& shaped, const TableFit& witness,
                             const Probes& probes) {
  const ErrorSummary& with = ErrorsToCompare(shaped.summary);
  const ErrorSummary& without = ErrorsToCompare(witness.summary);
  const double margin =
      1 + kUsualDifference + kChanceDifference / std::sqrt(std::min(with.rows, without.rows));
  const std::vector<double> slopes_with = probes.SlopeErrors(shaped.model);
  const std::vector<double> slopes_without = probes.SlopeErrors(witness.model);
  std::vector<Excess> excesses(with.rmse.size());
  for (size_t output = 0; output < excesses.size(); ++output) {
    if (with.rmse[output] > margin * without.rmse[output]) {
      excesses[output] = {with.rmse[output] - without.rmse[output],
                          Join("an RMSE of ", Rounded(with.rmse[output]), ", and a fit without it ",
                               Rounded(without.rmse[output]))};
    } else if (slopes_with[output] > kClearlyWorseSlopes * slopes_without[output]) {
      excesses[output] = {slopes_with[output] - slopes_without[output],
                          "over twice the error in the supplied slopes of a fit without it"};
    }
  }
  return excesses;
}

// One property of a rule, with how far the witness breaches it in each output.
struct Breach {
  std::string property;
  std::vector<double> sizes;
};

std::vector<Breach> Breaches(const ShapeRule& rule, const Model& witness, const Probes& probes) {
  std::vector<Breach> breaches;
  for (const int64_t input : rule.increasing) {
    breaches.push_back(
        {Join("increasing in input ", input), probes.MonotoneBreach(witness, input, 1)});
  }
  for (const int64_t input : rule.decreasing) {
    breaches.push_back(
        {Join("decreasing in input ", input), probes.MonotoneBreach(witness, input, -1)});
  }
  if (!rule.convex.empty()) {
    breaches.push_back({Join("convex in ", Numbered("input", rule.convex)),
                        probes.ConvexBreach(witness, rule.convex)});
  }
  return breaches;
}

// Each names the property that is breached most.
std::vector<std::string> Contradictions(const TableFit& fit, const TableFit& witness,
                                        const Probes& probes) {
  const std::vector<Excess> excesses = Excesses(fit, witness, probes);
  std::vector<std::string> warnings;
  for (const ShapeRule& rule : fit.model.shape()->rules()) {
    std::vector<Breach> breaches;
    for (const int64_t output : rule.outputs) {
      const Excess& excess = excesses[output];
      if (excess.size == 0 || warnings.size() == kMostContradictions) continue;
      if (breaches.empty()) breaches = Breaches(rule, witness.model, probes);
      const Breach& worst = *std::ranges::max_element(
          breaches, {}, [&](const Breach& breach) { return breach.sizes[output]; });
      if (worst.sizes[output] < kLeastShareOfExcess * excess.size) continue;
      warnings.push_back(Join("The data contradict the shape: they are not ", worst.property,
                              excesses.size() == 1 ? "" : Join(" for output ", output),
                              ". The model has the shape even so, with ", excess.evidence, "."));
    }
  }
  return warnings;
}

bool AgreesClosely(const TableFit& fit, const Samples& samples, const Probes& probes) {
  const std::vector<double> spreads = TargetSpreads(samples);
  const std::vector<double> slope_errors = probes.SlopeErrors(fit.model);
  return std::ranges::all_of(fit.model.shape()->rules(), [&](const ShapeRule& rule) {
    return std::ranges::all_of(rule.outputs, [&](int64_t output) {
      const double most = kErrorThatAgrees * spreads[output];
      return ErrorsToCompare(fit.summary).rmse[output] <= most && slope_errors[output] <= most;
    });
  });
}

}  // namespace

std::vector<std::string> ContradictionWarnings(const Data& data, const TableFit& fit,
                                               const FitSettings& settings, Monitor& monitor) {
  if (WasStopped(fit.summary)) return {};
  const Coordinates raw{Scaling(fit.model.inputs()), Scaling(fit.model.outputs())};
  const Samples samples(data.training, raw, monitor.team());
  const Probes probes(samples, monitor.threads());
  if (AgreesClosely(fit, samples, probes)) return {};

  Data free = data;
  free.training.shape.reset();
  std::optional<TableFit> witness;
  monitor.WhileShowing(
      [&] { return fit.model; },
      [&] { witness = FitTable(free, nullptr, WitnessSettings(fit.model, settings), monitor); });
  if (!WasStopped(witness->summary)) return Contradictions(fit, *witness, probes);
  return {
      "The fit is done, but was stopped before it had tested whether the data contradict the "
      "shape."};
}

}  // namespace uat
