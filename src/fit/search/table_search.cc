#include "fit/search/table_search.h"

#include "base/limits.h"
#include "fit/coordinates.h"
#include "fit/folds.h"
#include "fit/levels/level_inputs.h"
#include "fit/search/choice_losses.h"
#include "fit/search/long_run.h"
#include "fit/standardize.h"
#include "fit/training/single_run.h"

namespace uat {
namespace {

// Losses here are shares of that of an error as large as the targets' spread.

// More components are fitted while those left out cause more error than the network does, with up
// to this many times less left out, at most this often.
constexpr double kFinerShare = 1e4;
constexpr int kComponentRounds = 3;
// The components that are left out count as noise, unless a quick fit of the first of them leaves
// less than this share of its variance.
constexpr double kLeftOfNoise = 0.9;
constexpr double kEffortOnNoise = 0.1;

// Slopes that allow the values this loss agree with them.
constexpr double kSlopesAgree = 1e-9;
// A lower weight must beat none at all by this factor, and costs a fit, so it is not tried if the
// full weight has done so already.
constexpr double kClearlyBetterLoss = 1.2;
constexpr double kLeastSlopeWeight = 1e-6;
constexpr double kMostLoweredSlopeWeight = 0.3;
// A column whose values span less than this, in the layers' coordinates, was scaled by its slopes.
constexpr double kFixedColumnSpan = 0.5;
// Up to this many levels, values alone leave an input's curvature unknown.
constexpr size_t kLevelsThatNeedSlopes = 3;

// Waves must lower the held-out loss by this factor, which is more than their frequencies flatter
// it.
constexpr double kGainOfWaves = 1.03;
// Losses below which a plain sum of waves, or a network on them, counts as exact.
constexpr double kExactSumOfWaves = 1e-12;
constexpr double kExactWaves = 1e-4;
// Eight harmonics leave less than this of a square wave's variance, and noise may leave more.
constexpr double kLeftOfPeriodic = 0.05;

// A cap on the size is shared out roughly among components, so it must allow this many parameters
// for each output.
constexpr int64_t kLeastParametersForOutput = 20;

// The targets' mean is a better guess than a random start.
Choice BestSoFar(const Trainer& trainer) {
  Choice choice{*trainer.Best()};
  Trial& best = choice.result;
  if (best.run.steps == 0 && best.fresh) std::ranges::fill(best.run.parameters, 0);
  if (best.held_out) choice.held_out_runs = {best};
  return choice;
}

Choice FitReduced(Trainer& trainer, const FitRows& rows, const FitSettings& settings, bool exact) {
  Choice first = DefaultFit(trainer, rows.training, rows.validation, settings);
  if (!exact || first.held_out_runs.empty()) return first;
  return LongRun(trainer, first, settings).value_or(std::move(first));
}

bool HasTargetGaps(const Samples& samples) {
  if (!samples.observations().has_gaps) return false;
  return samples.Where([](int64_t /*row*/) { return true; }).known_share() < 1;
}

// Targets that never vary only fix a level, as for an energy that is known by its slopes. A
// constant would fit them perfectly.
bool OnlySlopesShowAnOutput(const Samples& samples) {
  const std::vector<double> spreads = TargetSpreads(samples);
  const std::vector<double> slopes = LargestSlopes(samples).of_output;
  for (size_t output = 0; output < spreads.size(); ++output) {
    if (spreads[output] == 0 && slopes[output] > 0) return true;
  }
  return false;
}

// Whether held-out values could not show what the slopes add.
bool OnlySlopesShowAnInput(const Samples& samples) {
  const Box box = Extent(samples, samples.observations().inputs);
  const auto fixed = [&](int64_t column) {
    const Scaling::Column& scaling = samples.coordinates().inputs[column];
    return samples.observations().HasSlopes(column) &&
           std::abs(scaling.Scaled(box.upper[column]) - scaling.Scaled(box.lower[column])) <
               kFixedColumnSpan;
  };
  const auto few = [](const LevelInput& input) {
    return input.levels.size() <= kLevelsThatNeedSlopes;
  };
  return std::ranges::any_of(samples.columns(), fixed) ||
         std::ranges::any_of(LevelInputs(samples), few);
}

}  // namespace

TableSearch::TableSearch(Monitor& monitor, const Samples& samples,
                         const std::optional<Samples>& validation, const FitSettings& settings,
                         double variance, std::function<Model(const Trial&)> finish)
    : monitor_(monitor),
      rows_{samples, validation},
      settings_(settings),
      variance_(variance),
      finish_(std::move(finish)) {}

void TableSearch::RunOnce(const Network* start) {
  const auto train = [&](Trainer& trainer) {
    std::vector<Trial> trials = {SingleRun(rows_.training, settings_, start)};
    trials.front().held_out = rows_.validation;
    trials.front().stop_early = rows_.validation.has_value();
    trainer.Train("fitting", 1, trials);
    return Choice{trials.front()};
  };
  Keep(Watched(
      rows_, [](const Trial& trial) { return trial; }, train));
}

void TableSearch::Choose() {
  Keep(FitOutputs(rows_, settings_));
  if (!settings_.searches || found_->choice.held_out_runs.empty()) return;
  if (rows_.training.slopes() > 0 && !settings_.jacobian_weight) WeighSlopes();
  TryWaves();
  CheckLevels();
}

void TableSearch::Keep(const Choice& choice) {
  if (!found_) found_ = {choice, rows_.training.observations().slope_weight};
  found_->choice = choice;
  monitor_.Watch([this] { return shown_loss_; }, [this] { return finish_(found_->choice.result); });
}

// Until a first fit is kept, the progress callback and an interruption get this one's best trial.
Choice TableSearch::Watched(const FitRows& rows, Restore restore,
                            FunctionRef<Choice(Trainer&)> train) {
  Trainer trainer(monitor_, MakeLosses(rows.training.coordinates(), settings_.loss, variance_));
  if (found_) return Transformed(train(trainer), restore);
  monitor_.Watch([&] { return trainer.BestLoss(); },
                 [&] { return finish_(restore(*trainer.Best())); });
  try {
    const Choice choice = Transformed(train(trainer), restore);
    shown_loss_ = trainer.BestLoss();
    Keep(choice);
    return choice;
  } catch (const Interrupted&) {
    Keep(Transformed(BestSoFar(trainer), restore));
    throw;
  }
}

Choice TableSearch::FitOutputs(const FitRows& rows, const FitSettings& settings) {
  const Samples& samples = rows.training;
  const int64_t most_parameters = settings.max_parameters.value_or(kMaxParameters);
  // Components have no shape of their own.
  if (settings.searches && !samples.observations().shape && samples.outputs() >= kManyOutputs &&
      samples.slopes() == 0 && settings.loss.kind == Loss::kSquared &&
      settings.OutputActivation() == Activation{} && variance_ == 1 &&
      most_parameters / samples.outputs() >= kLeastParametersForOutput && !HasTargetGaps(samples) &&
      !(rows.validation && HasTargetGaps(*rows.validation))) {
    const Components components(samples);
    if (components.Suffice()) {
      const Choice reduced = FitComponents(rows, settings, components);
      if (reduced.held_out_runs.empty() || LeavesOnlyNoise(rows, settings, components))
        return reduced;
      const Choice whole = FitAsTheyAre(rows, settings);
      return ValueLoss(whole) < ValueLoss(reduced) ? whole : reduced;
    }
  }
  return FitAsTheyAre(rows, settings);
}

Choice TableSearch::FitAsTheyAre(const FitRows& rows, const FitSettings& settings) {
  return Watched(
      rows, [](const Trial& trial) { return trial; },
      [&](Trainer& trainer) {
        return DefaultFit(trainer, rows.training, rows.validation, settings);
      });
}

// Noise has about the same variance along every axis, but so have outputs that are independent.
bool TableSearch::LeavesOnlyNoise(const FitRows& rows, FitSettings settings,
                                  const Components& all) {
  const int64_t count = all.CountFor(0);
  if (all.ShareBeyond(count) <= kFirstShareBeyond) return true;
  DerivedTable table(rows, 0);
  table.ReplaceTargets(1, [&](auto from, auto to) { to[0] = all.Standardized(from, count); });
  settings.effort *= kEffortOnNoise;
  const Choice choice = FitAsTheyAre(table.rows(), settings);
  return choice.held_out_runs.empty() || HeldOutSquare(choice, monitor_) > kLeftOfNoise;
}

Choice TableSearch::FitComponents(const FitRows& rows, const FitSettings& settings,
                                  const Components& all) {
  std::optional<Choice> best;
  double least_loss = std::numeric_limits<double>::infinity();
  int64_t count = all.CountFor(kFirstShareBeyond);
  for (int round = 0; round < kComponentRounds; ++round) {
    DerivedTable table(rows, 0);
    table.ReplaceTargets(count, [&](auto from, auto to) { all.Project(from, to); });
    const FitRows reduced = table.rows();
    FitSettings own = settings;
    // Restoring the outputs multiplies the size by no more than their number over this count.
    if (own.max_parameters)
      *own.max_parameters = *own.max_parameters * count / rows.training.outputs();
    double of_network = 0;
    const Choice choice = Watched(
        reduced,
        [&](const Trial& trial) {
          return rows.Adopt(trial, all.Restored(trial.stack()), trial.samples.columns());
        },
        [&](Trainer& trainer) {
          Choice fitted = FitReduced(trainer, reduced, own, all.LookExact());
          of_network = fitted.held_out_runs.empty() ? 0 : HeldOutSquare(fitted, monitor_);
          return fitted;
        });
    if (of_network + all.ShareBeyond(count) < least_loss || !best) best = choice;
    least_loss = std::min(least_loss, of_network + all.ShareBeyond(count));
    const int64_t more =
        all.CountFor(std::max(of_network / 2, all.ShareBeyond(count) / kFinerShare));
    if (all.ShareBeyond(count) <= of_network || more <= count) break;
    count = more;
  }
  return *best;
}

double TableSearch::ValueLoss(const Choice& choice) const {
  const Losses losses = MakeLosses(rows_.training.coordinates(), settings_.loss, variance_);
  return HeldOutLoss(choice, losses.chosen, monitor_) / losses.unit;
}

Choice TableSearch::FitWithSlopeWeight(double weight) {
  const DerivedTable table(rows_, weight);
  return Transformed(FitOutputs(table.rows(), settings_), [&](const Trial& trial) {
    return rows_.Adopt(trial, trial.stack(), trial.samples.columns());
  });
}

// If both kinds of error were independent and normal, the best weight would be the ratio of their
// variances. Slopes from another method are wrong in patterns, so no weight at all may be better.
void TableSearch::WeighSlopes() {
  if (OnlySlopesShowAnOutput(rows_.training)) return;
  const double with_all = ValueLoss(found_->choice);
  if (with_all < kSlopesAgree) return;
  const Choice values_only = FitWithSlopeWeight(0);
  const double with_none = ValueLoss(values_only);
  if (kClearlyBetterLoss * with_all <= with_none) return;
  double to_beat = with_all;
  if (with_none < with_all && !OnlySlopesShowAnInput(rows_.training)) {
    Keep(values_only);
    found_->slope_weight = 0;
    to_beat = with_none / kClearlyBetterLoss;
  }
  const double weight = std::clamp(
      variance_ * with_none / SlopeMismatch(values_only.result, rows_.training, monitor_),
      kLeastSlopeWeight, kMostLoweredSlopeWeight);
  if (std::isnan(weight)) return;
  const Choice lowered = FitWithSlopeWeight(weight);
  if (ValueLoss(lowered) < to_beat) {
    Keep(lowered);
    found_->slope_weight = weight;
  }
  if (found_->slope_weight < 1 && with_all > kClearlyBetterLoss * with_none) {
    found_->warnings.push_back(
        Join("The jacobians made the held-out values worse, so they were given the weight ",
             Rounded(found_->slope_weight), ". They may disagree with the values."));
  }
}

// There is no result if the cap on the size leaves no room for the sines.
std::optional<Choice> TableSearch::FitOnWaves(std::span<const Wave> waves, FitSettings settings) {
  const Samples& samples = rows_.training;
  const WaveLayer sines(waves, samples);
  if (std::optional<int64_t>& most = settings.max_parameters) {
    *most -= (samples.observations().inputs.columns() + 1) * sines.units();
    if (*most < settings.members.value_or(1) * (sines.units() + 1) * samples.outputs()) {
      return std::nullopt;
    }
  }
  DerivedTable table(rows_, 0);
  table.ReplaceInputs(sines.units(), [&](auto from, auto to) { sines.Apply(from, to); });
  return Transformed(FitOutputs(table.rows(), settings),
                     [&](const Trial& trial) { return sines.Before(trial, rows_); });
}

// Returns whether the fit on these waves was kept, for a loss below `most_loss` and the best so
// far. Evenly spaced rows cannot tell a wave from its aliases, which matters if all else is exact.
bool TableSearch::KeepWaves(std::span<const Wave> waves, const FitSettings& settings,
                            double most_loss) {
  const std::optional<Choice> choice = FitOnWaves(waves, settings);
  if (!choice) return false;
  const double loss = ValueLoss(*choice);
  if (loss >= std::min(most_loss, ValueLoss(found_->choice) / kGainOfWaves)) return false;
  Keep(*choice);
  found_->slope_weight = 0;
  const bool adds_harmonics = choice->result.architecture.depth() > 2;
  if (loss < kExactWaves && (std::ranges::any_of(waves, &Wave::IsBarelyResolved) ||
                             (adds_harmonics && RepeatsFewPhases(waves[0], rows_.training)))) {
    found_->warnings.emplace_back(
        "The table oscillates, but its rows fall on only a few phases of a cycle, so nothing "
        "between those was tested.");
  }
  return true;
}

// The fewest parts that are exact are the least likely to be aliases: a plain sum of the waves, or
// else a network on the first, if the others are its harmonics.
void TableSearch::TryWaves() {
  const LayerSettings& layers = settings_.layers;
  const bool callers_layers =
      settings_.hidden || layers.activations || std::ranges::count(layers.hidden_biases, 0) > 0;
  const bool needs_slopes = rows_.training.slopes() > 0 &&
                            (settings_.jacobian_weight || OnlySlopesShowAnInput(rows_.training));
  if (callers_layers || needs_slopes || rows_.training.observations().shape) return;
  const HarmonicFit harmonics = FindWaves(found_->choice, rows_.training, monitor_.threads());
  if (harmonics.waves.empty()) return;

  const std::span<const Wave> waves = harmonics.waves;
  if (harmonics.exact() && !settings_.members) {
    FitSettings linear = settings_;
    linear.hidden.emplace();
    linear.optimizer.penalty = 0;
    if (KeepWaves(waves, linear, kExactSumOfWaves)) return;
  }
  const bool repeats = waves.size() > 1 && waves[1].IsHarmonicOf(waves[0]) &&
                       harmonics.after < kLeftOfPeriodic * harmonics.before;
  if (repeats && KeepWaves(waves.first(1), settings_, kExactWaves)) return;
  KeepWaves(waves, settings_, std::numeric_limits<double>::infinity());
}

}  // namespace uat
