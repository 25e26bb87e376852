#include "fit/waves/wave_step.h"

#include <limits>

#include "fit/search/many_outputs.h"
#include "fit/search/slope_weight.h"
#include "fit/waves/oscillations.h"

namespace uat {
namespace {

// Waves must lower the held-out loss by this factor, which is more than their frequencies flatter
// it.
constexpr double kGainOfWaves = 1.03;
// Losses below which a plain sum of waves, or a network on them, counts as exact.
constexpr double kExactSumOfWaves = 1e-12;
constexpr double kExactWaves = 1e-4;
// Eight harmonics leave less than this of a square wave's variance, and noise may leave more.
constexpr double kLeftOfPeriodic = 0.05;

// There is no result if the cap on the size leaves no room for the sines.
std::optional<Choice> FitOnWaves(TableSearch& search, std::span<const Wave> waves,
                                 FitSettings settings) {
  const Samples& samples = search.rows().training;
  const WaveLayer sines(waves, samples);
  if (std::optional<int64_t>& most = settings.max_parameters) {
    *most -= (samples.observations().inputs.columns() + 1) * sines.units();
    if (*most < settings.members.value_or(1) * (sines.units() + 1) * samples.outputs()) {
      return std::nullopt;
    }
  }
  DerivedTable table(search.rows(), 0);
  table.ReplaceInputs(sines.units(), [&](auto from, auto to) { sines.Apply(from, to); });
  return Transformed(FitOutputs(search, table.rows(), settings),
                     [&](const Trial& trial) { return sines.Before(trial, search.rows()); });
}

// Returns whether the fit on these waves was kept, for a loss below `most_loss` and the best so
// far. Evenly spaced rows cannot tell a wave from its aliases, which matters if all else is exact.
bool KeepWaves(TableSearch& search, std::span<const Wave> waves, const FitSettings& settings,
               double most_loss) {
  const std::optional<Choice> choice = FitOnWaves(search, waves, settings);
  if (!choice) return false;
  const double loss = search.ValueLoss(*choice);
  if (loss >= std::min(most_loss, search.ValueLoss(search.found().choice) / kGainOfWaves)) {
    return false;
  }
  search.Keep(*choice);
  search.found().slope_weight = 0;
  const bool adds_harmonics = choice->result.architecture.depth() > 2;
  if (loss < kExactWaves &&
      (std::ranges::any_of(waves, &Wave::IsBarelyResolved) ||
       (adds_harmonics && RepeatsFewPhases(waves[0], search.rows().training)))) {
    search.found().warnings.emplace_back(
        "The table oscillates, but its rows fall on only a few phases of a cycle, so nothing "
        "between those was tested.");
  }
  return true;
}

}  // namespace

// Of the fits that are exact, the simplest is the least likely to rest on aliases. So a plain sum
// of the waves is tried first. Then comes a network on the first wave alone, if the others are its
// harmonics, and last a network on them all.
void TryWaves(TableSearch& search) {
  const FitSettings& settings = search.settings();
  const Samples& samples = search.rows().training;
  const LayerSettings& layers = settings.layers;
  const bool callers_layers =
      settings.hidden || layers.activations || std::ranges::count(layers.hidden_biases, 0) > 0;
  const bool needs_slopes =
      samples.slopes() > 0 && (settings.jacobian_weight || OnlySlopesShowAnInput(samples));
  if (callers_layers || needs_slopes || samples.observations().shape) return;
  const HarmonicFit harmonics =
      FindWaves(search.found().choice, samples, search.monitor().threads());
  if (harmonics.waves.empty()) return;

  const std::span<const Wave> waves = harmonics.waves;
  if (harmonics.exact() && !settings.members) {
    FitSettings linear = settings;
    linear.hidden.emplace();
    linear.optimizer.penalty = 0;
    if (KeepWaves(search, waves, linear, kExactSumOfWaves)) return;
  }
  const bool repeats = waves.size() > 1 && waves[1].IsHarmonicOf(waves[0]) &&
                       harmonics.after < kLeftOfPeriodic * harmonics.before;
  if (repeats && KeepWaves(search, waves.first(1), settings, kExactWaves)) return;
  KeepWaves(search, waves, settings, std::numeric_limits<double>::infinity());
}

}  // namespace uat
