#include "fit/default/candidates.h"

#include <algorithm>

#include "fit/shape/shaped_trial.h"
#include "fit/training/budget.h"
#include "fit/training/sizing.h"

namespace uat {
namespace {

// A candidate stops once ten steps gain less than this part of its objective, which is below the
// differences that decide between candidates.
constexpr double kLeastGain = 0.01;
// One whose steps cost little gets up to kMostCheapSteps of them within this work, since the
// evidence rule is slow to settle on few rows.
constexpr double kCheapWork = 2e9;
constexpr double kMostCheapSteps = 120;
// A family that is over the budget even at its narrowest is still tried up to this factor.
constexpr double kOverBudget = 3;

// Weight decay is the mini-batch networks' only defence against noise, so the two candidates
// bracket it. The mild one falls with the root of the rows past kRowsForMildDecay, as they need
// less of a prior. Too much shows on power-plant, and too little on concrete.
constexpr double kStrongDecay = 0.3;
constexpr double kMildDecay = 0.1;
constexpr double kRowsForMildDecay = 1000;

// A network on quantile steps can pass through every row, so its decay falls faster with the rows.
// Each update shrinks the weights by the share kShrinkTimesRows / rows, and at most by kMostShrink.
// All the steps of one input move together, so a long run needs a low learning rate (power_plant),
// while the short run of a small table needs the usual one (energy). Between those two, the rate is
// kRateTimesRootOfRows / √rows.
constexpr double kShrinkTimesRows = 2.5;
constexpr double kMostShrink = 0.006;
constexpr double kRateTimesRootOfRows = 0.25;
constexpr double kLeastRateAfterSteps = 0.004;
// With more inputs than this, the usual size has no room for their steps.
constexpr int64_t kMostSteppedInputs = 128;

// A mini-batch candidate's run is this part of a usual one, which is enough to rank it.
constexpr double kCandidateLength = 0.4;
// Up to this effort, the fit averages more networks and does not train each for longer. So
// candidates are not trained for longer either: they would overfit a small table, and lose wrongly
// (concrete).
constexpr double kEffortForMembers = 4;

void RequireConsistent(const FitSettings& settings) {
  if (settings.layers.differ_by_layer() && !settings.hidden) {
    Fail(Fault::kInvalidArgument,
         "a list with an activation or a bias for each layer needs option \"hidden\"");
  }
  if (settings.members.value_or(1) > 1 && settings.OutputActivation() != Activation{}) {
    Fail(Fault::kInvalidArgument, "option \"members\" needs the output_activation identity");
  }
}

class CandidateList {
 public:
  CandidateList(const Samples& samples, const FitSettings& settings)
      : samples_(samples), settings_(settings) {}

  void AddSecondOrder(const Architecture& layers) {
    const bool cannot_shrink = settings_.hidden || layers.depth() == 1;
    if (!Affords(layers, cannot_shrink ? kMostOverBudget : kOverBudget)) return;
    Add(SecondOrderCandidate(layers, samples_, settings_));
  }

  // With many outputs the normal equations leave room for only a few units.
  void AddLbfgsIfNeeded() {
    const Family modest{kDeepTanh.hidden_layers, kDeepSoftplus.width, kDeepTanh.activation};
    if (Affords(LayersOf(modest, samples_, settings_), settings_.hidden ? kMostOverBudget : 1)) {
      return;
    }
    Trial trial = NewTrial(samples_, LayersOf(kDeepTanh, samples_, settings_), Optimizer::kLbfgs,
                           settings_.optimizer);
    trial.method.steps = LbfgsSteps(settings_);
    Add(std::move(trial));
  }

  void AddAdamW(const Architecture& layers, double weight_decay, bool robust,
                double rate = kUsualRate, std::shared_ptr<const QuantileSteps> steps = {}) {
    Trial trial = NewTrial(samples_, layers, Optimizer::kAdamW, settings_.optimizer, Evidence::kOff,
                           weight_decay);
    Follow(
        ScheduleFor(samples_.total_rows(), WidestTrained(layers, steps != nullptr), settings_,
                    kCandidateLength / std::clamp(settings_.effort, 1.0, kEffortForMembers), rate),
        trial.method);
    trial.method.mini_batches.in_float = true;
    trial.robust = robust;
    trial.step_layer = std::move(steps);
    Add(std::move(trial));
  }

  // This candidate suits sharp structure and wild values. It has the Huber loss, and a layer of
  // quantile steps where the settings allow one.
  void AddRelu() {
    const auto rows = static_cast<double>(samples_.total_rows());
    const bool robust = !settings_.loss.given;
    if (AllowsSteps()) {
      const auto steps = std::make_shared<const QuantileSteps>(samples_);
      const int64_t size = std::min(kUsualSize, SizeAllowance(settings_));
      if (const auto layers = SteppedLayers(*steps, samples_, settings_, size)) {
        const double rate =
            std::clamp(kRateTimesRootOfRows / std::sqrt(rows), kLeastRateAfterSteps, kUsualRate);
        return AddAdamW(*layers, std::min(kMostShrink, kShrinkTimesRows / rows) / rate, robust,
                        rate, steps);
      }
    }
    AddAdamW(MiniBatchLayers(kWideRelu, samples_, settings_),
             kMildDecay / std::sqrt(std::max(1.0, rows / kRowsForMildDecay)), robust);
  }

  // The candidates that are added from now on are of the next family.
  void NextFamily() { ++family_; }

  std::vector<Trial> Take() { return std::move(trials_); }

 private:
  // Quantile steps are ruled out by the caller's own layers; by a penalty, which would be spent on
  // the steps' large weights; by supplied slopes, which call for a smooth network; and by
  // convexity, which a step lacks.
  bool AllowsSteps() const {
    const LayerSettings& layers = settings_.layers;
    return !settings_.hidden && !layers.activations &&
           layers.hidden_biases == std::vector<int64_t>{1} && !settings_.optimizer.penalty &&
           samples_.slopes() == 0 && samples_.inputs() <= kMostSteppedInputs &&
           !ShapeOf(samples_).any_convex();
  }

  bool Affords(const Architecture& layers, double over_budget) const {
    return AffordsSecondOrder(samples_, layers, kCandidateSteps,
                              over_budget * kCandidateWork * settings_.effort);
  }

  void Add(Trial trial) {
    trial.family = family_;
    const bool repeats = std::ranges::any_of(trials_, [&](const Trial& other) {
      return other.architecture == trial.architecture &&
             other.method.optimizer == trial.method.optimizer &&
             other.method.mini_batches.weight_decay == trial.method.mini_batches.weight_decay;
    });
    if (!repeats && IsSmallEnough(trial.architecture, samples_, settings_) &&
        settings_.optimizer.Suit(trial.method.optimizer)) {
      trials_.push_back(std::move(trial));
    }
  }

  const Samples& samples_;
  const FitSettings& settings_;
  std::vector<Trial> trials_;
  int family_ = 0;
};

}  // namespace

Trial SecondOrderCandidate(const Architecture& architecture, const Samples& samples,
                           const FitSettings& settings) {
  Trial trial = NewTrial(samples, architecture, Optimizer::kLevenbergMarquardt, settings.optimizer,
                         Evidence::kCautious);
  if (!settings.optimizer.sets_own_stop) trial.method.convergence.least_gain = kLeastGain;
  const double steps = std::clamp<double>(kCheapWork / SecondOrderWork(samples, architecture),
                                          kCandidateSteps, kMostCheapSteps);
  trial.method.steps = settings.optimizer.iterations.value_or(
      Scaled(static_cast<int64_t>(steps), std::sqrt(settings.effort)));
  return trial;
}

std::vector<Trial> Candidates(const Samples& samples, const FitSettings& settings) {
  RequireConsistent(settings);
  CandidateList list(samples, settings);
  const Family linear{0, 0, Activation::kTanh};
  if (!settings.layers.activations) list.AddSecondOrder(LayersOf(linear, samples, settings));
  for (const Family family : {kTinyTanh, kDeepSoftplus, kShallowTanh, kDeepTanh}) {
    list.NextFamily();
    list.AddSecondOrder(SecondOrderLayers(family, samples, settings));
  }
  list.NextFamily();
  list.AddLbfgsIfNeeded();
  list.NextFamily();
  list.AddAdamW(MiniBatchLayers(kWideSilu, samples, settings), kStrongDecay, false);
  list.NextFamily();
  list.AddRelu();

  std::vector<Trial> trials = list.Take();
  if (!trials.empty()) return trials;
  if (settings.optimizer.Suit(Optimizer::kAdamW)) FailTooLarge(settings);
  Fail(Fault::kInvalidArgument, "of the optimizers that a default fit would try here, none uses ",
       "all of the options, ",
       Quoted(settings.optimizer.unused_option[static_cast<size_t>(Optimizer::kAdamW)]),
       " among them; name one with option \"optimizer\"");
}

}  // namespace uat
