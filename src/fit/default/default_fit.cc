#include "fit/default/default_fit.h"

#include <algorithm>

#include "base/random.h"
#include "base/vectors.h"
#include "fit/default/candidates.h"
#include "fit/default/comparison.h"
#include "fit/default/distillation.h"
#include "fit/default/screen.h"
#include "fit/default/selection.h"
#include "fit/training/budget.h"

namespace uat {
namespace {

// On a handful of rows one start in three ends in a local minimum, as on XOR, and starts are cheap.
// The penalty is just enough to prefer the smoother of two networks that pass through the rows.
constexpr int64_t kStartsOnFewRows = 16;
constexpr double kPenaltyOnFewRows = 1e-7;

// The variance of a mean falls as 1 / members. Effort buys more of them, up to the most, before it
// buys longer runs. A candidate that only joins the winner has fewer.
constexpr int64_t kMembers = 6;
constexpr int64_t kMostMembers = 24;
// A mini-batch member's run is this many times the usual length, as more short runs beat a few long
// ones (power_plant).
constexpr double kMemberLength = 0.65;
// With more rows than this a member's variance is small, and its run is long.
constexpr int64_t kMostRowsToAverage = 100'000;

// L-BFGS beats AdamW on the sample that candidates are compared on. But on this many rows AdamW
// trains a caller's wide layers as well in a small part of the time (tests/bench/large.py).
constexpr int64_t kMostRowsForLbfgs = 250'000;

// Polishing buys digits on noise-free tables, about in step with its work. A refit only adjusts a
// trained network to more rows.
constexpr Budget kPolish{.work = 8e10, .least_steps = 30, .most_steps = 600};
constexpr Budget kRefit{.work = 1.5e10, .least_steps = 2, .most_steps = 40};
// A mini-batch network that is not averaged gets a run this much longer than the usual one.
constexpr double kSoleRefitLength = 2.5;

void SortByTrainingLoss(Runs& runs) {
  std::ranges::stable_sort(runs, {}, [](const Trial& trial) { return trial.run.loss; });
}

class Chooser {
 public:
  Chooser(Trainer& trainer, const Samples& all, const FitSettings& settings)
      : trainer_(trainer), all_(all), settings_(settings), random_(settings.seed) {}

  Choice Fit(const std::optional<Samples>& validation) {
    if (!MakeFolds(validation)) return {.result = Interpolate(), .too_few_rows = true};
    std::vector<Runs> finalists =
        DropUselessColumns(comparison_->Finalists(CandidatesFor(all_.columns()), random_));
    Runs& best = finalists.front();
    const bool noise_free = best.front().method.optimizer == Optimizer::kLevenbergMarquardt &&
                            IsNoiseFree(comparison_->ScoreOf(best));
    Runs unpolished = noise_free ? best : Runs();
    best = noise_free ? Polish(best) : RestartStalled(best);
    if (settings_.members || noise_free || !GainsFromAveraging(best.front())) {
      return {.result = Averaged(Refit(best, settings_.members.value_or(1), kSoleRefitLength)),
              .held_out_runs = best,
              .unpolished_runs = std::move(unpolished)};
    }
    return {.result = SmallAverage(finalists), .held_out_runs = best};
  }

 private:
  // False if the rows are too few.
  bool MakeFolds(const std::optional<Samples>& validation) {
    const int64_t rows = RowsToChooseOn(all_.residuals_in_row(), settings_.effort);
    const Samples sample = Thinned(all_, rows, random_.Bits());
    const uint64_t seed = random_.Bits();
    std::vector<Fold> folds = validation ? std::vector(FoldsToRun(sample.total_rows()),
                                                       Fold{sample, Thinned(*validation, rows, 0)})
                                         : FoldsToChooseOn(sample, seed);
    if (folds.empty()) return false;
    comparison_.emplace(trainer_, std::move(folds));
    return true;
  }

  std::vector<Trial> CandidatesFor(const std::vector<int64_t>& columns) const {
    std::vector<Trial> candidates =
        Candidates(comparison_->training_rows().WithColumns(columns), settings_);
    if (settings_.hidden && all_.total_rows() > kMostRowsForLbfgs &&
        std::ranges::any_of(candidates, &Trial::stochastic)) {
      std::erase_if(candidates,
                    [](const Trial& trial) { return trial.method.optimizer == Optimizer::kLbfgs; });
    }
    return candidates;
  }

  // Only the winner and the runner-up train again, unless most of the columns go.
  std::vector<Runs> DropUselessColumns(std::vector<Runs> finalists) {
    const Runs& best = finalists.front();
    const size_t columns = best.front().samples.columns().size();
    const std::vector<int64_t> useful = UsefulColumns(trainer_, best);
    if (useful.empty() || useful.size() == columns) return finalists;
    std::vector<Trial> candidates = CandidatesFor(useful);
    const bool another_problem = IsAnotherProblem(useful.size(), columns);
    std::erase_if(candidates, [&](const Trial& candidate) {
      return !another_problem && candidate.family != best.front().family &&
             (finalists.size() == 1 || candidate.family != finalists[1].front().family);
    });
    if (candidates.empty()) return finalists;
    std::vector<Runs> fewer = comparison_->Finalists(candidates, random_);
    if (comparison_->ScoreOf(fewer.front()) > comparison_->ScoreOf(best)) return finalists;
    return another_problem ? DropUselessColumns(std::move(fewer)) : fewer;
  }

  // Trains the two runs with the least training loss for much longer, and keeps the one that then
  // does better on its held-out rows. The first changes from the cautious evidence rule to the
  // plain one, since the stronger penalty costs digits on exact data.
  Runs Polish(Runs runs) {
    // Going by the held-out loss among all runs would pick the luckiest fold, and flatter the
    // report.
    SortByTrainingLoss(runs);
    runs.erase(runs.begin() + 2, runs.end());
    for (Trial& run : runs) Continue(run, settings_, kPolish);
    Evidence& evidence = runs.front().method.evidence;
    if (evidence == Evidence::kCautious) evidence = Evidence::kMacKay;
    trainer_.Train("polishing", 0.8, runs);
    return {std::ranges::min(runs, {}, &Trial::held_out_loss)};
  }

  Runs RestartStalled(Runs runs) {
    std::vector<double> losses;
    for (const Trial& run : runs) losses.push_back(run.run.loss / trainer_.losses().unit);
    std::vector<Trial*> stalled;
    for (const size_t index : Stalled(losses)) {
      runs[index].Restart(random_);
      stalled.push_back(&runs[index]);
    }
    trainer_.Train("restarting", 0.1, stalled);
    return runs;
  }

  // Averaging does nothing for a linear model, cannot pass an output activation, and would change a
  // caller's own widths.
  bool GainsFromAveraging(const Trial& trial) const {
    return !settings_.hidden && trial.architecture.depth() > 1 &&
           settings_.OutputActivation() == Activation{} &&
           (!trial.stochastic() || all_.total_rows() <= kMostRowsToAverage);
  }

  // Refits several networks of the winner, and of any finalists that add to it, and returns the
  // smallest network that stands for their mean.
  Trial SmallAverage(std::vector<Runs> finalists) {
    const double score = comparison_->ScoreOf(finalists.front());
    const bool mixes = IsNoisy(score) && CanDistill(all_, settings_);
    finalists.resize(mixes ? finalists.size() : 1);
    const std::vector<Runs> averaged = comparison_->WorthAveraging(std::move(finalists));
    const int64_t wanted = std::clamp(Scaled(kMembers, settings_.effort), kMembers, kMostMembers);
    std::vector<Trial> members;
    for (const Runs& runs : averaged) {
      const int64_t count =
          averaged.size() == 1 ? wanted : 2 * CeilDivide(wanted, 2 * std::ssize(averaged));
      Append(members,
             Refit(runs, count,
                   kMemberLength * static_cast<double>(kMembers) / static_cast<double>(wanted)));
    }
    const double tolerance = Negligible(comparison_->held_out_rows()) * score *
                             trainer_.losses().unit / std::max(1.0, settings_.effort);
    return Distilled(trainer_, members, tolerance, settings_, random_);
  }

  // Full-batch members go on from the folds' best networks, through growing samples. Mini-batch
  // ones start anew on all rows, as their schedule has run down.
  std::vector<Trial> Refit(Runs runs, int64_t count, double length) {
    SortByTrainingLoss(runs);
    const Samples all = all_.WithColumns(runs.front().samples.columns());
    const bool stochastic = runs.front().stochastic();
    std::vector<Trial> members;
    for (int64_t index = 0; index < count; ++index) {
      Trial& member = members.emplace_back(runs[index % std::ssize(runs)]);
      member.held_out.reset();
      if (stochastic || index >= std::ssize(runs)) member.Restart(random_);
    }
    int64_t rows = stochastic ? all.total_rows() : runs.front().samples.total_rows();
    do {
      rows = NextRefitRows(rows, all.total_rows());
      const Samples samples = Thinned(all, rows, random_.Bits());
      for (Trial& member : members) MoveTo(samples, length, member);
      trainer_.Train("refitting", rows < all.total_rows() ? 0.2 : 0.6, members);
    } while (rows < all.total_rows());
    return members;
  }

  void MoveTo(const Samples& samples, double length, Trial& member) const {
    member.samples = samples;
    if (member.stochastic()) {
      Follow(ScheduleFor(samples.total_rows(),
                         WidestTrained(member.architecture, member.step_layer != nullptr),
                         settings_, length, member.method.mini_batches.learning_rate),
             member.method);
    } else if (!member.run.parameters.empty()) {
      Continue(member, settings_, kRefit);
    }
  }

  // The smoothest network through the rows, of many starts. The evidence rule would take a few
  // exact rows for noise, so it is off.
  Trial Interpolate() {
    const auto full_batch_with_one_hidden_layer = [](const Trial& trial) {
      return std::pair(!trial.stochastic(), trial.architecture.depth() == 2);
    };
    Trial trial =
        std::ranges::max(Candidates(all_, settings_), {}, full_batch_with_one_hidden_layer);
    if (!settings_.optimizer.penalty && !settings_.optimizer.evidence) {
      trial.method.evidence = Evidence::kOff;
      trial.penalty = {kPenaltyOnFewRows * trainer_.losses().unit};
    }
    const int64_t members = settings_.members.value_or(1);
    std::vector<Trial> starts(kStartsOnFewRows + members - 1, trial);
    for (Trial& start : starts) start.Restart(random_);
    trainer_.Train("fitting", 1, starts);
    std::ranges::stable_sort(starts, {}, [](const Trial& start) {
      return start.run.loss + start.penalty.Apply(start.architecture, start.run.parameters);
    });
    return Averaged({starts.begin(), starts.begin() + members});
  }

  Trainer& trainer_;
  const Samples& all_;
  const FitSettings& settings_;
  Random random_;
  std::optional<Comparison> comparison_;
};

}  // namespace

Choice DefaultFit(Trainer& trainer, const Samples& samples,
                  const std::optional<Samples>& validation, const FitSettings& settings) {
  return Chooser(trainer, samples, settings).Fit(validation);
}

}  // namespace uat
