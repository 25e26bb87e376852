#include "fit/default_fit.h"

#include <algorithm>

#include "base/random.h"
#include "fit/candidates.h"
#include "fit/folds.h"
#include "fit/screen.h"
#include "fit/selection.h"
#include "fit/sizing.h"

namespace uat {
namespace {

// On a handful of rows one start in three ends in a local minimum, as on XOR, and starts are cheap.
// The penalty is just enough to prefer the smoother of two networks that pass through the rows.
constexpr int64_t kStartsOnFewRows = 16;
constexpr double kPenaltyOnFewRows = 1e-7;

// The variance of a mean falls as 1 / members, while a deep mean's size grows as their square.
constexpr int64_t kMembers = 4;

// Dropping inputs can show that more are useless. A third round seldom finds any.
constexpr int kScreeningRounds = 2;

// Polishing buys digits on noise-free tables, about in step with its work. A refit only adjusts a
// trained network to more rows.
constexpr Budget kPolish{.work = 8e10, .least_steps = 30, .most_steps = 600};
constexpr Budget kRefit{.work = 1.5e10, .least_steps = 2, .most_steps = 40};
// A mini-batch member's last run is this much longer than the many that were only compared.
constexpr double kRefitLength = 2.5;

// One candidate's runs, a fold each.
using Runs = std::vector<Trial>;

void SortByTrainingLoss(Runs& runs) {
  std::ranges::stable_sort(runs, {}, [](const Trial& trial) { return trial.run.loss; });
}

class Chooser {
 public:
  Chooser(Trainer& trainer, const Samples& all, const FitSettings& settings)
      : trainer_(trainer), all_(all), settings_(settings), random_(settings.seed) {}

  Choice Fit(const std::optional<Samples>& validation) {
    if (!MakeFolds(validation)) return {.result = Interpolate(), .too_few_rows = true};
    Runs best = DropUselessColumns(Choose(all_.columns()));
    const bool noise_free = best.front().method.optimizer == Optimizer::kLevenbergMarquardt &&
                            IsNoiseFree(ScoreOf(best));
    best = noise_free ? Polish(best) : RestartStalled(best);
    return {.result = Refit(best, Members(best.front(), noise_free)), .checks = best};
  }

 private:
  // False if the rows are too few.
  bool MakeFolds(const std::optional<Samples>& validation) {
    const int64_t rows = RowsToChooseOn(all_.residuals_in_row(), settings_.effort);
    const Samples sample = Thinned(all_, rows, random_.Bits());
    const uint64_t seed = random_.Bits();
    folds_ = validation ? std::vector(FoldsToRun(sample.total_rows()),
                                      Fold{sample, Thinned(*validation, rows, 0)})
                        : FoldsToChooseOn(sample, seed);
    return !folds_.empty();
  }

  double ScoreOf(std::span<const Trial> runs) const {
    std::vector<double> losses;
    for (const Trial& run : runs) losses.push_back(run.held_out_loss / trainer_.losses().unit);
    return ScoreAfterRefit(Score(losses), runs.front().stochastic());
  }

  // The winner among the candidates that read these columns.
  Runs Choose(const std::vector<int64_t>& columns) {
    std::vector<Runs> candidates;
    for (const Trial& trial : Candidates(folds_.front().training.WithColumns(columns), settings_)) {
      Runs& runs = candidates.emplace_back(folds_.size(), trial);
      for (size_t fold = 0; fold < folds_.size(); ++fold) {
        runs[fold].samples = folds_[fold].training.WithColumns(columns);
        runs[fold].held_out = folds_[fold].held_out.WithColumns(columns);
        Restart(runs[fold]);
      }
    }
    std::vector<Runs> promising;
    for (const size_t index : Promising(TrainAndScore(candidates, 0, 2))) {
      promising.push_back(std::move(candidates[index]));
    }
    const size_t winner = Winner(TrainAndScore(promising, 2, folds_.size()));
    return promising[winner];
  }

  // Trains on the folds from `first` to `end`, and scores each candidate on all folds up to `end`.
  std::vector<double> TrainAndScore(std::vector<Runs>& candidates, size_t first, size_t end) {
    std::vector<Trial*> trials;
    for (Runs& runs : candidates) {
      for (size_t fold = first; fold < end; ++fold) trials.push_back(&runs[fold]);
    }
    trainer_.Train("choosing", 0.3, trials);
    std::vector<double> scores;
    for (const Runs& runs : candidates) scores.push_back(ScoreOf(std::span(runs).first(end)));
    return scores;
  }

  Runs DropUselessColumns(Runs best) {
    for (int round = 0; round < kScreeningRounds; ++round) {
      const std::vector<int64_t> useful = UsefulColumns(trainer_, best);
      if (useful.empty() || useful == best.front().samples.columns()) break;
      Runs fewer = Choose(useful);
      if (ScoreOf(fewer) > ScoreOf(best)) break;
      best = std::move(fewer);
    }
    return best;
  }

  // Trains the two runs with the least training loss for much longer, and keeps the one that then
  // does better on its held-out rows. The first drops its caution, which costs exact data digits.
  Runs Polish(Runs runs) {
    // Going by the held-out loss among all runs would pick the luckiest fold, and flatter the
    // report.
    SortByTrainingLoss(runs);
    runs.erase(runs.begin() + 2, runs.end());
    for (Trial& run : runs) Continue(run, kPolish);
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
      Restart(runs[index]);
      stalled.push_back(&runs[index]);
    }
    trainer_.Train("restarting", 0.1, stalled);
    return runs;
  }

  // Averaging does nothing for a linear model or exact data, cannot pass an output activation, and
  // would change a caller's own widths.
  int64_t Members(const Trial& trial, bool noise_free) const {
    if (settings_.members) return *settings_.members;
    const Architecture& layers = trial.architecture;
    const bool single = noise_free || settings_.hidden || layers.depth() == 1 ||
                        settings_.OutputActivation() != Activation{};
    int64_t members = single ? 1 : kMembers;
    while (members > 1 && !IsSmallEnough(layers, trial.samples, settings_, members)) --members;
    return members;
  }

  // Full-batch members go on from the folds' best networks, through growing samples. Mini-batch
  // ones start anew on all rows, as their schedule has run down.
  Trial Refit(Runs runs, int64_t count) {
    SortByTrainingLoss(runs);
    const Samples all = all_.WithColumns(runs.front().samples.columns());
    const bool stochastic = runs.front().stochastic();
    std::vector<Trial> members;
    for (int64_t index = 0; index < count; ++index) {
      Trial& member = members.emplace_back(runs[index % std::ssize(runs)]);
      member.held_out.reset();
      if (stochastic || index >= std::ssize(runs)) Restart(member);
    }
    int64_t rows = stochastic ? all.total_rows() : runs.front().samples.total_rows();
    do {
      rows = NextRefitRows(rows, all.total_rows());
      const Samples samples = Thinned(all, rows, random_.Bits());
      for (Trial& member : members) MoveTo(samples, member);
      trainer_.Train("refitting", rows < all.total_rows() ? 0.3 : 1, members);
    } while (rows < all.total_rows());
    return Averaged(members);
  }

  void MoveTo(const Samples& samples, Trial& member) const {
    member.samples = samples;
    if (member.stochastic()) {
      Follow(ScheduleFor(samples.total_rows(), member.architecture.MaxWidth(), settings_,
                         kRefitLength, member.method.mini_batches.learning_rate),
             member.method);
    } else if (!member.run.parameters.empty()) {
      Continue(member, kRefit);
    }
  }

  void Continue(Trial& trial, Budget budget) const {
    trial.method.steps = AffordableSteps(trial, settings_, budget);
    trial.method.damping = trial.run.damping;
    trial.penalty.strength = trial.run.penalty;
  }

  void Restart(Trial& trial) {
    trial.run.parameters.clear();
    trial.method.seed = random_.Bits();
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
    const int64_t members = Members(trial, true);
    std::vector<Trial> starts(kStartsOnFewRows + members - 1, trial);
    for (Trial& start : starts) Restart(start);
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
  std::vector<Fold> folds_;
};

}  // namespace

Choice DefaultFit(Trainer& trainer, const Samples& samples,
                  const std::optional<Samples>& validation, const FitSettings& settings) {
  return Chooser(trainer, samples, settings).Fit(validation);
}

}  // namespace uat
