#include "fit/form/form_search.h"

#include "base/indices.h"
#include "base/limits.h"
#include "base/vectors.h"
#include "fit/coordinates.h"
#include "fit/encoding/encoded_data.h"
#include "fit/encoding/input_kinds.h"
#include "fit/form/allowed_logarithms.h"
#include "fit/form/box_cox.h"
#include "fit/form/residual_pattern.h"
#include "fit/form/selection_by_output.h"
#include "fit/form/some_outputs.h"
#include "fit/form/table_cells.h"
#include "fit/form/tested_pieces.h"
#include "fit/standardize.h"
#include "fit/training/budget.h"
#include "fit/warnings.h"

namespace uat {
namespace {

// The rows that the quick tests look at.
constexpr int64_t kRowsToInspect = 4000;
// A fit whose RMSE is below this share of the targets' spread is trusted to have dropped only
// useless inputs.
constexpr double kErrorOfTrustedFit = 0.1;

// Each group costs a default fit, so a small table has none, and no table more than these at an
// effort of 1.
constexpr int64_t kLeastRowsForGroups = 200;
constexpr int64_t kUsualGroups = 8;
constexpr int64_t kMostGroups = 64;
// Under max_parameters, a group is tried if its share has room for this many hidden units.
constexpr int64_t kLeastUnitsInGroup = 4;

// Each step's share of the progress that remains when it starts.
constexpr double kProgressOfDefaultFit = 0.4;
constexpr double kProgressOfLogarithms = 0.3;
constexpr double kProgressOfPieces = 0.2;

// Drops the warnings that follow from the errors. They are made anew for the outputs that end up in
// the model.
TableFit WithoutErrorWarnings(TableFit fit, const Samples& samples) {
  for (const std::string& warning : ErrorWarnings(fit.summary, samples)) {
    std::erase(fit.summary.warnings, warning);
  }
  return fit;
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
        samples_(Samples(data.training, raw_, monitor.team()).Where(includes)),
        spreads_(Standardized(Scaling(samples_.outputs()), samples_, data.training.targets)),
        inspected_(Gather(samples_, kRowsToInspect, settings.seed)),
        choices_(AllowedLogarithms(data, raw_, settings, ColumnsInUse(data.training, plain.summary),
                                   monitor.team())),
        selection_(WithoutErrorWarnings(plain, samples_),
                   settings.loss.kind == Loss::kAbsolute || settings.loss.kind == Loss::kHuber,
                   settings.max_parameters.value_or(kMaxParameters)) {}

  TableFit Fit() {
    monitor_.WhileShowing([&] { return selection_.SelectedModel(); }, [&] { TryRivals(); });
    TableFit result{selection_.SelectedModel(), selection_.SelectedSummary()};
    Measure(Model(result.model, {.threads = monitor_.threads()}), result.summary);
    if (!stopped_) return result;
    result.summary.stop_reason = *stopped_;
    result.summary.warnings.push_back(
        Join(HowInterrupted(*stopped_),
             " before it had tried every form, and this is the best model so far."));
    return result;
  }

 private:
  void Measure(const Model& model, FitSummary& summary) const {
    const Coordinates units{raw_.inputs, model.output_scaling()};
    summary.training = MeasureErrors(model, samples_.In(units));
    summary.float_error = FloatError(model, samples_);
    Append(summary.warnings, ErrorWarnings(summary, samples_));
  }

  void TryRivals() {
    const std::vector<int64_t> all = Consecutive(samples_.outputs());
    const LogarithmFlags logarithms = PromisingLogarithms(inspected_, choices_, all);
    if (logarithms != choices_.given) {
      TryNetwork(all, logarithms, settings_.max_parameters, kProgressOfLogarithms);
    }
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

  // Returns whether the new network took any output. `share` is its part of the progress that
  // remains.
  bool TryNetwork(const std::vector<int64_t>& outputs, const LogarithmFlags& logarithms,
                  std::optional<int64_t> max_parameters, double share) {
    FitSettings settings = settings_;
    settings.log_inputs = logarithms.inputs;
    settings.log_outputs = logarithms.outputs;
    settings.max_parameters = max_parameters;
    const SomeOutputs some(data_, settings, outputs);
    monitor_.BeginFit(share);
    TableFit fit = FitTable(some.data(), nullptr, some.settings(), monitor_, includes_);
    if (fit.summary.interrupted()) stopped_ = fit.summary.stop_reason;
    if (stopped_ || !fit.summary.held_out) return false;
    fit.model = Model(WithoutUnusedLogarithms(*fit.model.inner_network(), raw_,
                                              ColumnsInUse(data_.training, fit.summary)));
    const Coordinates raw = RawCoordinates(some.data(), some.settings());
    const Samples fitted = Samples(some.data().training, raw, monitor_.team()).Where(includes_);
    return selection_.Challenge({WithoutErrorWarnings(std::move(fit), fitted), outputs});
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
          TryNetwork(group, PromisingLogarithms(inspected_, choices_, group), cap, share) ? 1 : -1;
    }
  }

  // A cap that a default fit for this many outputs is sure to meet.
  int64_t LeastParameters(int64_t outputs) const {
    if (settings_.hidden || settings_.members) return plain_.model.parameter_count();
    return kLeastUnitsInGroup * (inspected_.inputs + outputs + 1) + outputs;
  }

  void TryPieces(const Network& network, const std::vector<int64_t>& columns,
                 const std::vector<int64_t>& outputs) {
    if (!AllowsPieces(data_.training, settings_, plain_.summary) ||
        !SuitsPieces(inspected_, columns))
      return;
    monitor_.BeginFit(kProgressOfPieces);
    std::optional<PartialFit> pieces =
        TestedPieces(data_, samples_, network, columns, outputs, selection_, settings_, monitor_);
    if (pieces) selection_.Challenge(std::move(*pieces));
  }

  const Data& data_;
  const FitSettings& settings_;
  Monitor& monitor_;
  FunctionRef<bool(int64_t)> includes_;
  const TableFit& plain_;
  Coordinates raw_;
  Samples samples_;  // the rows that are fitted
  Scaling spreads_;  // whose scales are the deviations of the targets
  GatheredRows inspected_;
  LogarithmChoices choices_;
  SelectionByOutput selection_;
  std::optional<StopReason> stopped_;
};

// This is apart so that a plain fit does not need its stack.
[[gnu::noinline]] TableFit FitEncoded(const Data& data, const FitSettings& settings,
                                      Monitor& monitor, FunctionRef<bool(int64_t)> includes) {
  monitor.BeginFit(kProgressOfDefaultFit);
  TableFit plain = FitTable(data, nullptr, settings, monitor, includes);
  if (plain.summary.interrupted() || !plain.summary.held_out) return plain;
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
  if (!NeedsEncoding(InputKinds(data, start, settings))) {
    return FitEncoded(data, settings, monitor, includes);
  }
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
