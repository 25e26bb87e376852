#include "fit/search/choice_losses.h"

#include "fit/folds.h"

namespace uat {
namespace {

constexpr int64_t kRowsForTrainingLoss = 5000;

Term SquaresOf(const Samples& samples) {
  const bool counts = samples.coordinates().counts;
  const Loss loss{counts ? Loss::kPoisson : Loss::kSquared};
  return {samples, {{kValues, counts ? 2.0 : 1.0, std::vector(samples.outputs(), loss)}}};
}

Samples SomeRowsFor(const Trial& trial, const Samples& samples) {
  return Thinned(samples, kRowsForTrainingLoss, 0).WithColumns(trial.samples.columns());
}

}  // namespace

double HeldOutLoss(const Choice& choice, const std::vector<Loss>& losses, Monitor& monitor) {
  double sum = 0;
  for (const Trial& run : choice.held_out_runs) {
    sum += LossOf(run, {*run.held_out, {{kValues, 1, losses}}}, monitor);
  }
  return sum / static_cast<double>(choice.held_out_runs.size());
}

double HeldOutSquare(const Choice& choice, Monitor& monitor) {
  double sum = 0;
  for (const Trial& run : choice.held_out_runs) {
    sum += LossOf(run, SquaresOf(*run.held_out), monitor);
  }
  return sum / static_cast<double>(choice.held_out_runs.size());
}

double TrainingSquare(const Trial& trial, const Samples& samples, Monitor& monitor) {
  const Samples some = SomeRowsFor(trial, samples);
  return LossOf(trial, SquaresOf(some), monitor);
}

double SlopeMismatch(const Trial& trial, const Samples& samples, Monitor& monitor) {
  const Samples some = SomeRowsFor(trial, samples);
  Term term = some.Residuals(std::vector<Loss>(some.outputs()));
  for (ResidualBlock& block : term.blocks) {
    block.weight = block.channel == kValues ? 0 : 1 / static_cast<double>(some.slopes());
  }
  return LossOf(trial, term, monitor);
}

}  // namespace uat
