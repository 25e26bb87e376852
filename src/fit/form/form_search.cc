#include "fit/form/form_search.h"

#include "base/limits.h"
#include "base/random.h"
#include "base/vectors.h"
#include "fit/coordinates.h"
#include "fit/encoding/encoded_data.h"
#include "fit/encoding/input_kinds.h"
#include "fit/folds.h"
#include "fit/form/box_cox.h"
#include "fit/form/residual_pattern.h"
#include "fit/form/selection_by_output.h"
#include "fit/form/some_outputs.h"
#include "fit/form/table_cells.h"
#include "fit/shape/shaped_trial.h"
#include "fit/standardize.h"
#include "fit/training/budget.h"
#include "fit/warnings.h"

namespace uat {
namespace {

// The rows that the quick tests look at.
constexpr int64_t kRowsToInspect = 4000;
// Over a smaller factor, a logarithm is all but linear.
constexpr double kLeastSpanOfLogarithm = 1.05;

// As a share of the spread.
constexpr double kErrorOfTrustedFit = 0.1;

// Each group costs a default fit, so a small table has none, and no table more than these at an
// effort of 1.
constexpr int64_t kLeastRowsForGroups = 200;
constexpr int64_t kUsualGroups = 8;
constexpr int64_t kMostGroups = 64;
// Under max_parameters, a group is tried if its share has room for this many hidden units.
constexpr int64_t kLeastUnitsInGroup = 4;

// At an effort of 1.
constexpr int64_t kRowsForPieces = 100'000;
constexpr int64_t kUsualCapOnPieces = 250'000;
// Pieces are tested on one part of the rows after another, until they have met this many rows.
constexpr int64_t kPartsForPieces = 10;
constexpr int64_t kRowsToTestPieces = 2000;
constexpr int64_t kMostTestsOfPieces = 4;

constexpr int64_t kRowsForFloatErrorOfForm = 100'000;

bool IsStopped(const FitSummary& summary) {
  return summary.stop_reason == StopReason::kTimeLimit ||
         summary.stop_reason == StopReason::kCancelled;
}

std::vector<int64_t> LogarithmsOf(const Scaling& scaling) {
  std::vector<int64_t> flags;
  for (const Scaling::Column& column : scaling.columns())
    flags.push_back(column.logarithmic ? 1 : 0);
  return flags;
}

// Those warnings are made anew for the outputs that end up in the model.
TableFit WithoutErrorWarnings(TableFit fit, const Samples& samples) {
  for (const std::string& warning : ErrorWarnings(fit.summary, samples)) {
    std::erase(fit.summary.warnings, warning);
  }
  return fit;
}

// The columns that a fit reads, among the features.
std::vector<int64_t> ColumnsInUse(const Observations& data, const FitSummary& summary) {
  std::vector<int64_t> columns;
  for (int64_t column = 0; column < data.inputs.columns(); ++column) {
    if (std::ranges::count(summary.unused_inputs, data.Source(column)) == 0)
      columns.push_back(column);
  }
  return columns;
}

// Flags the columns that vary and are positive in every row that counts, fitted or not.
std::vector<int64_t> PositiveColumns(std::span<const Samples> tables, Table Observations::*table) {
  std::vector<int64_t> flags;
  for (const Samples& samples : tables) {
    const Box box = Extent(samples, samples.observations().*table);
    for (size_t column = 0; column < box.lower.size(); ++column) {
      if (&samples == &tables.front()) {
        flags.push_back(box.upper[column] > kLeastSpanOfLogarithm * box.lower[column] ? 1 : 0);
      }
      if (box.lower[column] <= 0) flags[column] = 0;
    }
  }
  return flags;
}

class FormSearch {
 public:
  // The data are encoded already, if they need to be. `plain` has held-out errors.
  FormSearch(const Data& data, const FitSettings& settings, Monitor& monitor,
             FunctionRef<bool(int64_t)> includes, const TableFit& plain)
      : data_(data),
        settings_(settings),
        monitor_(monitor),
        includes_(includes),
        plain_(plain),
        raw_(RawCoordinates(data, settings)),
        tables_(Tables()),
        samples_(tables_.front().Where(includes)),
        spreads_(Standardized(Scaling(samples_.outputs()), samples_, data.training.targets)),
        inspected_(Gather(samples_, kRowsToInspect, settings.seed)),
        question_(Question()),
        selection_(WithoutErrorWarnings(plain, samples_),
                   settings.loss.kind == Loss::kAbsolute || settings.loss.kind == Loss::kHuber,
                   settings.max_parameters.value_or(kMaxParameters)) {}

  TableFit Fit() {
    monitor_.WhileShowing([&] { return selection_.SelectedModel(); }, [&] { TryRivals(); });
    TableFit result{selection_.SelectedModel(), selection_.SelectedSummary()};
    Measure(Model(result.model, {.threads = monitor_.threads()}), result.summary);
    if (!stopped_) return result;
    result.summary.stop_reason = *stopped_;
    result.summary.warnings.push_back(Join(
        "The fit ", *stopped_ == StopReason::kTimeLimit ? "reached max_seconds" : "was cancelled",
        " before it had tried every form, and this is the best model so far."));
    return result;
  }

 private:
  void Measure(const Model& model, FitSummary& summary) const {
    Errors errors({raw_.inputs, model.output_scaling()});
    errors.Add(model, samples_);
    summary.training = std::move(errors).Summary(monitor_.team());
    summary.float_error = FloatError(model, Thinned(samples_, kRowsForFloatErrorOfForm, 0));
    Append(summary.warnings, ErrorWarnings(summary, samples_));
  }

  // All the training rows, and any validation rows.
  std::vector<Samples> Tables() const {
    std::vector<Samples> tables = {{data_.training, raw_, monitor_.team()}};
    if (data_.validation.inputs.given())
      tables.emplace_back(data_.validation, raw_, monitor_.team());
    return tables;
  }

  LogarithmQuestion Question() const {
    LogarithmQuestion question{.given = {LogarithmsOf(raw_.inputs), LogarithmsOf(raw_.outputs)},
                               .allowed = {PositiveColumns(tables_, &Observations::inputs),
                                           PositiveColumns(tables_, &Observations::targets)},
                               .smooth_inputs = {},
                               .other_inputs = {}};
    if (raw_.counts || settings_.OutputActivation() != Activation{}) {
      std::ranges::fill(question.allowed.outputs, 0);
    }
    // Convexity does not pass through the logarithm of an input.
    const Shape shape = ShapeOf(data_.training);
    for (const ShapeRule& rule : shape.rules()) {
      for (const int64_t column : rule.convex) question.allowed.inputs[column] = 0;
    }
    // Counts are fitted by their logarithm, but may be zero.
    if (raw_.counts) std::ranges::fill(question.given.outputs, 0);
    const Encoding* encoding = data_.training.encoding;
    for (const int64_t column : ColumnsInUse(data_.training, plain_.summary)) {
      const bool is_number = encoding == nullptr ||
                             (encoding->IsSmooth(column) &&
                              (*encoding)[encoding->source(column)].kind == InputEncoding::kNumber);
      (is_number ? question.smooth_inputs : question.other_inputs).push_back(column);
    }
    return question;
  }

  void TryRivals() {
    std::vector<int64_t> all(samples_.outputs());
    std::iota(all.begin(), all.end(), 0);
    const LogarithmFlags logarithms = PromisingLogarithms(inspected_, question_, all);
    if (logarithms != question_.given) TryNetwork(all, logarithms, settings_.max_parameters, 0.3);
    if (stopped_ || inspected_.size() < kLeastRowsForGroups) return;
    if (settings_.OutputActivation() != Activation{} || !TrainsStandardized(settings_)) return;

    // A copy, as the selection will change.
    const TableFit whole = selection_.FitOf(0);
    const std::vector<int64_t> columns = ColumnsThatMayMatter(whole.summary);
    const std::vector<int64_t> improvable = ImprovableOutputs(Standings(whole, columns));
    if (improvable.empty() || columns.empty()) return;
    try {
      TryPieces(*whole.model.inner_network(), columns, improvable);
    } catch (const Interrupted&) {
      stopped_ = monitor_.Acknowledge();
      return;
    }
    const int64_t most = std::min(kMostGroups, Scaled(kUsualGroups, std::sqrt(settings_.effort)));
    TryGroups(AlikeOutputs(*whole.model.inner_network(), inspected_, columns, improvable, most));
  }

  // A fit that explains little may have dropped an input whose effect it could not follow.
  std::vector<int64_t> ColumnsThatMayMatter(const FitSummary& summary) const {
    bool explains_all = true;
    for (int64_t output = 0; output < samples_.outputs(); ++output) {
      explains_all &= summary.held_out->rmse[output] < kErrorOfTrustedFit * spreads_[output].scale;
    }
    const Box box = Extent(samples_, data_.training.inputs);
    std::vector<int64_t> varying = samples_.columns();
    std::erase_if(varying, [&](int64_t column) { return box.lower[column] == box.upper[column]; });
    const bool are_few = std::ssize(varying) <= kMostInputsOfCells;
    return !explains_all && are_few ? varying : ColumnsInUse(data_.training, summary);
  }

  std::vector<OutputStanding> Standings(const TableFit& whole,
                                        std::span<const int64_t> columns) const {
    const std::vector<double> agreement =
        NeighbourAgreement(*whole.model.inner_network(), inspected_, columns);
    std::vector<OutputStanding> standings;
    for (int64_t output = 0; output < samples_.outputs(); ++output) {
      standings.push_back({whole.summary.held_out->rmse[output] / spreads_[output].scale,
                           whole.summary.training.rmse[output] / spreads_[output].scale,
                           agreement[output]});
    }
    return standings;
  }

  // Whether it took any output. `share` is of the progress that remains.
  bool TryNetwork(const std::vector<int64_t>& outputs, const LogarithmFlags& logarithms,
                  std::optional<int64_t> max_parameters, double share) {
    FitSettings settings = settings_;
    settings.log_inputs = logarithms.inputs;
    settings.log_outputs = logarithms.outputs;
    settings.max_parameters = max_parameters;
    const SomeOutputs some(data_, settings, outputs);
    monitor_.BeginFit(share);
    TableFit fit = FitTable(some.data(), nullptr, some.settings(), monitor_, includes_);
    if (IsStopped(fit.summary)) stopped_ = fit.summary.stop_reason;
    if (stopped_ || !fit.summary.held_out) return false;
    fit.model = WithoutIdleLogarithms(fit);
    const Coordinates raw = RawCoordinates(some.data(), some.settings());
    const Samples fitted = Samples(some.data().training, raw, monitor_.team()).Where(includes_);
    return selection_.Challenge({WithoutErrorWarnings(std::move(fit), fitted), outputs});
  }

  // The network alone. An input that it does not read need not be positive.
  Model WithoutIdleLogarithms(const TableFit& fit) const {
    Network network = *fit.model.inner_network();
    std::vector<Scaling::Column> columns = network.input_scaling().columns();
    const std::vector<int64_t> used = ColumnsInUse(data_.training, fit.summary);
    for (int64_t column = 0; column < std::ssize(columns); ++column) {
      const bool added = columns[column].logarithmic && !raw_.inputs[column].logarithmic;
      if (added && !std::ranges::binary_search(used, column)) columns[column] = {};
    }
    network.SetInputScaling(Scaling(std::move(columns)));
    return Model(std::move(network));
  }

  void TryGroups(const std::vector<std::vector<int64_t>>& groups) {
    if (std::ssize(groups.front()) == samples_.outputs()) return;
    int64_t grouped = 0;
    for (const std::vector<int64_t>& group : groups) grouped += std::ssize(group);
    std::optional<int64_t> cap = settings_.max_parameters;
    if (cap) *cap /= std::ssize(groups) + (grouped < samples_.outputs() ? 1 : 0);

    int64_t lead = 0;  // wins less losses
    for (size_t index = 0; index < groups.size() && lead >= 0 && !stopped_; ++index) {
      const std::vector<int64_t>& group = groups[index];
      if (cap && *cap < LeastParameters(std::ssize(group))) return;
      const double share = 1 / static_cast<double>(groups.size() - index);
      lead +=
          TryNetwork(group, PromisingLogarithms(inspected_, question_, group), cap, share) ? 1 : -1;
    }
  }

  // A cap that a default fit for this many outputs is sure to meet.
  int64_t LeastParameters(int64_t outputs) const {
    if (settings_.hidden || settings_.members) return plain_.model.parameter_count();
    return kLeastUnitsInGroup * (inspected_.inputs + outputs + 1) + outputs;
  }

  // Pieces are least squares on values, with layers of their own, and keep no shape.
  bool AllowsPieces() const {
    const Observations& training = data_.training;
    return !training.shape && training.encoding == nullptr && !training.has_gaps &&
           !training.jacobians.given() && settings_.loss.kind == Loss::kSquared &&
           !settings_.hidden && !settings_.members && !settings_.layers.activations &&
           !settings_.optimizer.named && !plain_.summary.between_levels;
  }

  std::optional<Model> PiecesFor(const Samples& samples, const CellPlan& plan) const {
    const GatheredRows rows =
        Gather(samples, Scaled(kRowsForPieces, settings_.effort), settings_.seed);
    std::optional<PieceTree> tree = FitCells(rows, plan, monitor_);
    monitor_.Advance(1);
    if (!tree) return std::nullopt;
    return Model(Pieces(std::move(*tree), {.threads = monitor_.threads()}));
  }

  // They take the logarithms of `network`.
  void TryPieces(const Network& network, const std::vector<int64_t>& columns,
                 std::vector<int64_t> outputs) {
    if (!AllowsPieces() || !SuitsPieces(inspected_, columns)) return;
    std::ranges::sort(outputs);
    const Scaling logarithms =
        Logarithms(LogarithmsOf(network.output_scaling()), "log_outputs", network.outputs());
    const CellPlan plan{
        {network.input_scaling(), Standardized(logarithms, samples_, data_.training.targets)},
        columns,
        outputs,
        settings_.max_parameters.value_or(Scaled(kUsualCapOnPieces, settings_.effort))};
    monitor_.BeginFit(0.2);
    monitor_.BeginStage("choosing", 1, kMostTestsOfPieces + 1);
    if (std::optional<PartialFit> pieces = TestedPieces(plan))
      selection_.Challenge(std::move(*pieces));
  }

  std::optional<PartialFit> TestedPieces(const CellPlan& plan) const {
    const SomeOutputs some(data_, settings_, plan.outputs);
    std::optional<Model> model = PiecesFor(samples_, plan);
    if (!model) return std::nullopt;
    const Coordinates units{raw_.inputs, model->output_scaling()};
    const Samples all = Samples(some.data().training, units, monitor_.team()).Where(includes_);
    const auto errors_on = [&](const Samples& samples) {
      Errors errors(units);
      errors.Add(*model, samples);
      return std::move(errors).Summary(monitor_.team());
    };
    PartialFit result{{*model, selection_.FitOf(0).summary}, plan.outputs};
    FitSummary& summary = result.fit.summary;
    summary.stop_reason = StopReason::kConverged;
    summary.warnings.clear();
    summary.unpolished_held_out.reset();
    summary.fold_networks.clear();
    std::erase_if(summary.unused_inputs,
                  [&](int64_t input) { return std::ranges::count(plan.columns, input) > 0; });
    summary.training = errors_on(all);
    if (data_.validation.inputs.given()) {
      summary.held_out = errors_on(Samples(some.data().validation, units, monitor_.team()));
      return result;
    }

    const Groups groups(samples_, Random::Mix(settings_.seed));
    Errors held_out(units);
    for (int64_t part = 0; part < kMostTestsOfPieces; ++part) {
      const auto is_held = [&](int64_t row) { return groups.PartOf(row, kPartsForPieces) == part; };
      const std::optional<Model> check =
          PiecesFor(samples_.Where([&](int64_t row) { return !is_held(row); }), plan);
      if (!check) return std::nullopt;
      held_out.Add(*check, all.Where(is_held));
      summary.fold_networks.emplace_back(*check->pieces());
      summary.held_out = Errors(held_out).Summary(monitor_.team());
      if (!selection_.WouldWin(result)) return std::nullopt;
      if (summary.held_out->rows >= kRowsToTestPieces) break;
    }
    return result;
  }

  const Data& data_;
  const FitSettings& settings_;
  Monitor& monitor_;
  FunctionRef<bool(int64_t)> includes_;
  const TableFit& plain_;
  Coordinates raw_;
  std::vector<Samples> tables_;
  Samples samples_;  // the rows that are fitted
  Scaling spreads_;  // whose scales are the deviations of the targets
  GatheredRows inspected_;
  LogarithmQuestion question_;
  SelectionByOutput selection_;
  std::optional<StopReason> stopped_;
};

TableFit FitEncoded(const Data& data, const FitSettings& settings, Monitor& monitor,
                    FunctionRef<bool(int64_t)> includes) {
  monitor.BeginFit(0.4);
  TableFit plain = FitTable(data, nullptr, settings, monitor, includes);
  if (IsStopped(plain.summary) || !plain.summary.held_out) return plain;
  return FormSearch(data, settings, monitor, includes, plain).Fit();
}

void RequireFreeToChoose(const Data& data, const Model* start, const FitSettings& settings) {
  if (start != nullptr) {
    Fail(Fault::kInvalidArgument,
         "option \"form\" is any, but a model that is continued keeps its form");
  }
  if (settings.optimizer.named && !data.validation.inputs.given()) {
    Fail(Fault::kInvalidArgument, "option \"form\" is any, which chooses on held-out rows, so it ",
         "needs the optimizer auto or validation rows");
  }
}

}  // namespace

TableFit FitInForm(const Data& data, const Model* start, const FitSettings& settings,
                   Monitor& monitor, FunctionRef<bool(int64_t)> includes) {
  if (!settings.any_form) return FitTable(data, start, settings, monitor, includes);
  RequireFreeToChoose(data, start, settings);
  if (!NeedsEncoding(InputKinds(data, start, settings)))
    return FitEncoded(data, settings, monitor, includes);
  // All the groups share one encoding.
  const EncodedData encoded(data, start, settings, monitor, includes);
  TableFit fit = FitEncoded(encoded.data(), encoded.settings(), monitor, includes);
  Append(fit.summary.warnings, encoded.warnings());
  return fit;
}

TableFit FitInForm(const Data& data, const Model* start, const FitSettings& settings,
                   Monitor& monitor) {
  return FitInForm(data, start, settings, monitor, [](int64_t /*row*/) { return true; });
}

}  // namespace uat
