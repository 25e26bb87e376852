#include "fit/search/many_outputs.h"

#include "base/limits.h"
#include "fit/search/choice_losses.h"
#include "fit/search/components.h"
#include "fit/search/long_run.h"

namespace uat {
namespace {

// Each further round leaves out up to kFinerShare times less of the variance.
constexpr double kFinerShare = 1e4;
constexpr int kComponentRounds = 3;
// The components that are left out count as noise, unless a quick fit of the first of them leaves
// less than this share of its variance.
constexpr double kLeftOfNoise = 0.9;
constexpr double kEffortOnNoise = 0.1;

// A cap on the size is shared among components only approximately, so it must allow this many
// parameters for each output.
constexpr int64_t kLeastParametersForOutput = 20;

// The share of known values may still count the gaps in slopes that a DerivedTable has dropped.
// Taking all the rows again counts only the targets.
bool HasTargetGaps(const Samples& samples) {
  return samples.known_share() < 1 &&
         samples.Where([](int64_t /*row*/) { return true; }).known_share() < 1;
}

// Components are least squares on standardised values, and keep no shape or output activation.
bool AllowsComponents(const TableSearch& search, const FitRows& rows, const FitSettings& settings) {
  const Samples& samples = rows.training;
  if (!settings.searches || samples.outputs() < kManyOutputs) return false;
  if (samples.observations().shape || settings.OutputActivation() != Activation{}) return false;
  if (samples.slopes() > 0 || settings.loss.kind != Loss::kSquared || search.variance() != 1) {
    return false;
  }
  if (HasTargetGaps(samples) || (rows.validation && HasTargetGaps(*rows.validation))) return false;
  return settings.max_parameters.value_or(kMaxParameters) >=
         kLeastParametersForOutput * samples.outputs();
}

Choice FitReduced(Trainer& trainer, const FitRows& rows, const FitSettings& settings, bool exact) {
  Choice first = DefaultFit(trainer, rows.training, rows.validation, settings);
  if (!exact || first.held_out_runs.empty()) return first;
  return LongRun(trainer, first, settings).value_or(std::move(first));
}

// Whether the components that are left out are noise. Noise has about the same variance along every
// axis, but so have outputs that are independent. So a quick fit tries to predict the first of
// them.
bool LeavesOnlyNoise(TableSearch& search, const FitRows& rows, FitSettings settings,
                     const Components& all) {
  const int64_t count = all.CountFor(0);
  if (all.ShareBeyond(count) <= kFirstShareBeyond) return true;
  DerivedTable table(rows, 0);
  table.ReplaceTargets(1, [&](auto from, auto to) { to[0] = all.Standardized(from, count); });
  settings.effort *= kEffortOnNoise;
  const Choice choice = search.FitByDefault(table.rows(), settings);
  return choice.held_out_runs.empty() || HeldOutSquare(choice, search.monitor()) > kLeftOfNoise;
}

struct ComponentFit {
  Choice choice;         // restored to the outputs
  double network_error;  // the held-out mean square on the components
};

ComponentFit FitFirstComponents(TableSearch& search, const FitRows& rows, FitSettings settings,
                                const Components& all, int64_t count) {
  DerivedTable table(rows, 0);
  table.ReplaceTargets(count, [&](auto from, auto to) { all.Project(from, to); });
  const FitRows reduced = table.rows();
  // Restoring the outputs multiplies the size by no more than their number over this count.
  if (settings.max_parameters) {
    *settings.max_parameters = *settings.max_parameters * count / rows.training.outputs();
  }
  const auto restore = [&](const Trial& trial) {
    return rows.Adopt(trial, all.Restored(trial.stack()), trial.samples.columns());
  };
  double error = 0;
  Choice choice = search.Train(reduced, restore, [&](Trainer& trainer) {
    Choice fitted = FitReduced(trainer, reduced, settings, all.LookExact());
    if (!fitted.held_out_runs.empty()) error = HeldOutSquare(fitted, search.monitor());
    return fitted;
  });
  return {std::move(choice), error};
}

// This is apart so that other fits do not need its stack.
[[gnu::noinline]] Choice FitComponents(TableSearch& search, const FitRows& rows,
                                       const FitSettings& settings, const Components& all) {
  std::optional<Choice> best;
  double least_error = 0;
  int64_t count = all.CountFor(kFirstShareBeyond);
  for (int round = 0; round < kComponentRounds; ++round) {
    const auto [choice, network_error] = FitFirstComponents(search, rows, settings, all, count);
    const double left_out = all.ShareBeyond(count);
    if (!best || network_error + left_out < least_error) {
      best = choice;
      least_error = network_error + left_out;
    }
    const int64_t more = all.CountFor(std::max(network_error / 2, left_out / kFinerShare));
    if (left_out <= network_error || more <= count) break;
    count = more;
  }
  return *best;
}

}  // namespace

Choice FitOutputs(TableSearch& search, const FitRows& rows, const FitSettings& settings) {
  if (!AllowsComponents(search, rows, settings)) return search.FitByDefault(rows, settings);
  const Components components(rows.training);
  if (!components.Suffice()) return search.FitByDefault(rows, settings);
  Choice reduced = FitComponents(search, rows, settings, components);
  if (reduced.held_out_runs.empty() || LeavesOnlyNoise(search, rows, settings, components)) {
    return reduced;
  }
  const Choice whole = search.FitByDefault(rows, settings);
  return search.ValueLoss(whole) < search.ValueLoss(reduced) ? whole : reduced;
}

}  // namespace uat
