#include "approximate/growth/network_attempt.h"

#include <algorithm>

#include "approximate/check/check.h"
#include "approximate/growth/growth_rules.h"
#include "fit/training/budget.h"

namespace uat {
namespace {

// The training set gains at most this share after each segment.
constexpr double kAddedShare = 0.04;
// Lawson's weights slow the descent, so they wait until the goal is within this factor.
constexpr double kNearGoal = 8;

// Long enough that measuring costs little beside it.
constexpr int64_t kSegmentSteps = 15;
// L-BFGS takes over if a segment would take more than this share of the usual work, as with many
// outputs.
constexpr double kMostWorkInSegment = 0.1;
constexpr int64_t kLbfgsSegmentSteps = 300;

// A gradient, and so a correction of a chord step, runs at about a quarter of the speed of syrk.
constexpr double kGradientSlowness = 4;

// What an attempt typically takes.
constexpr double kUsualSteps = 100;
constexpr double kUsualCorrectionsInStep = 20;

}  // namespace

NetworkAttempt::NetworkAttempt(Search& search, ScaledStack network, TrainingSet set)
    : search_(search), network_(std::move(network)), set_(std::move(set)) {
  set_.Draw(search.samples.size(), TrainingRows(search, network_.stack.architecture),
            search.random);
}

Resumable<std::optional<StopReason>> NetworkAttempt::Train(WorkBudget& budget, bool is_last) {
  const double rows = TrainingRows(search_, network_.stack.architecture);
  while (budget.left() > 0) {
    const bool converged = TrainSegment(budget);
    const Misfit misfit = search_.Offer(ToModel(search_, network_));
    budget.Spend(MeasuringWork(search_));
    if (misfit.worst_ratio <= kAim) {
      const std::optional<StopReason> reason = co_await TryToFinish(search_);
      if (reason) co_return reason;
      continue;
    }
    set_.AddWorst(misfit, static_cast<int64_t>(std::ceil(kAddedShare * rows)));
    if (misfit.worst_ratio < kNearGoal) set_.Reweigh(misfit);
    least_ratios_.push_back(least_ratios_.empty()
                                ? misfit.worst_ratio
                                : std::min(least_ratios_.back(), misfit.worst_ratio));
    if (ShouldLeaveWidth(least_ratios_, kAim, converged, is_last)) co_return std::nullopt;
  }
  co_return StopReason::kEffortSpent;
}

bool NetworkAttempt::TrainSegment(WorkBudget& budget) {
  const SampleStore& store = search_.samples;
  const Coordinates& coordinates = network_.coordinates;
  std::vector<double> weights = set_.Weights(store.size());
  for (int64_t row = 0; row < store.size(); ++row) {
    for (int64_t output = 0; output < store.outputs() && weights[row] > 0; ++output) {
      if (!std::isfinite(coordinates.Target(store.y()[row][output], output))) weights[row] = 0;
    }
  }
  const std::vector<double> emphasis = search_.Emphasis(coordinates);
  Observations table = store.AsTable();
  table.weights = Matrix<const double>(weights.data(), store.size(), 1);
  table.emphasis = {emphasis.data(), store.size(), store.outputs()};
  const auto descend = [&](const Observations& observations, const Coordinates& scalings) {
    std::vector<double> storage;
    const Observations encoded = search_.features.Encode(observations, storage);
    const Samples samples(encoded, scalings, search_.monitor.team());
    return Descend(samples.WithColumns(network_.inputs), budget);
  };
  if (!network_.combinations) return descend(table, coordinates);
  const CombinedTable combined(table, coordinates.outputs, *network_.combinations);
  return descend(combined.table(), {coordinates.inputs, Scaling(network_.combinations->count)});
}

bool NetworkAttempt::Descend(const Samples& samples, WorkBudget& budget) {
  const Architecture& layers = network_.stack.architecture;
  const double gradient = kGradientSlowness * GradientWork(samples, layers);
  Method method{.steps = kSegmentSteps, .damping = damping_, .chord_steps = true};
  double work = kSegmentSteps * SecondOrderWork(samples, layers);
  if (!AffordsSecondOrder(samples, layers, kSegmentSteps,
                          kMostWorkInSegment * kUsualNetworkWork * search_.settings.effort)) {
    method = {.optimizer = Optimizer::kLbfgs, .steps = kLbfgsSegmentSteps};
    work = kLbfgsSegmentSteps * gradient;
  }
  search_.monitor.BeginStage("fitting", std::min(1.0, work / budget.left()), 1);
  const Term residuals = samples.Residuals(std::vector<Loss>(samples.outputs()));
  Run run{.parameters = network_.stack.parameters};
  Optimize({layers, {residuals}, {}, search_.monitor, network_.signs}, method, run);
  network_.stack.parameters = std::move(run.parameters);
  damping_ = run.damping;
  budget.Spend(work + static_cast<double>(run.corrections) * gradient);
  return run.stop == Run::kConverged;
}

double WorkOfAttempt(const Search& search, const Architecture& layers) {
  const auto rows = static_cast<int64_t>(TrainingRows(search, layers));
  const int64_t slopes =
      search.samples.has_jacobians() ? layers.inputs() - search.features.extra() : 0;
  const double step =
      SecondOrderWork(rows * layers.outputs() * (1 + slopes), layers.parameter_count());
  const double correction = kGradientSlowness * kGradientWork *
                            static_cast<double>(layers.parameter_count() * rows * (1 + 2 * slopes));
  return kUsualSteps * (step + kUsualCorrectionsInStep * correction);
}

}  // namespace uat
