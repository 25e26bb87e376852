#include "fit/default/comparison.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "base/vectors.h"
#include "fit/default/selection.h"
#include "fit/training/budget.h"
#include "network/forward.h"

namespace uat {

int64_t Comparison::HeldOutRows(size_t folds) const {
  int64_t rows = 0;
  for (const Fold& fold : std::span(folds_).first(folds)) rows += fold.held_out.total_rows();
  return rows;
}

std::vector<double> Comparison::LossesOf(std::span<const Trial> runs) const {
  std::vector<double> losses;
  for (const Trial& run : runs) losses.push_back(run.held_out_loss / trainer_.losses().unit);
  return losses;
}

double Comparison::ScoreOf(std::span<const Trial> runs) const {
  return ScoreAfterRefit(Score(LossesOf(runs)), runs.front().stochastic());
}

std::vector<double> Comparison::Scores(const std::vector<Runs>& candidates, size_t folds) const {
  std::vector<double> scores;
  for (const Runs& runs : candidates) scores.push_back(ScoreOf(std::span(runs).first(folds)));
  return scores;
}

// Removes each costly candidate that a cheap one beats on every fold.
void Comparison::TrainOnFirstFolds(std::vector<Runs>& candidates, size_t folds) const {
  std::vector<Trial*> cheap;
  std::vector<Trial*> costly;
  for (Runs& runs : candidates) {
    for (Trial& run : std::span(runs).first(folds)) {
      (IsCostly(run) ? costly : cheap).push_back(&run);
    }
  }
  trainer_.Train("choosing", 0.1, cheap);
  for (size_t fold = 0; fold < folds; ++fold) {
    double best = std::numeric_limits<double>::infinity();
    for (const Runs& runs : candidates) {
      if (!IsCostly(runs[fold])) best = std::min(best, runs[fold].held_out_loss);
    }
    for (Runs& runs : candidates) runs[fold].rival_loss = best;
  }
  trainer_.Train("choosing", 0.2, costly);
  const auto is_beaten = [](const Trial& run) {
    return IsCostly(run) && run.held_out_loss > *run.rival_loss;
  };
  std::erase_if(candidates, [&](const Runs& runs) {
    return std::ranges::all_of(std::span(runs).first(folds), is_beaten);
  });
  for (Runs& runs : candidates) {
    for (Trial& run : runs) run.rival_loss.reset();
  }
}

// Two costly candidates that the first folds cannot tell apart are about as good, so training both
// on the other folds would gain little.
void Comparison::KeepBestCostly(std::vector<Runs>& candidates, size_t folds) const {
  std::vector<int> families;
  std::vector<double> scores;
  for (const Runs& runs : candidates) {
    if (!IsCostly(runs.front())) continue;
    families.push_back(runs.front().family);
    scores.push_back(ScoreOf(std::span(runs).first(folds)));
  }
  if (families.empty()) return;
  const int best = families[Winner(scores, HeldOutRows(folds))];
  std::erase_if(candidates, [&](const Runs& runs) {
    return IsCostly(runs.front()) && runs.front().family != best;
  });
}

std::vector<Runs> Comparison::Finalists(const std::vector<Trial>& candidates,
                                        Random& random) const {
  std::vector<Runs> all;
  for (const Trial& candidate : candidates) {
    Runs& runs = all.emplace_back(folds_.size(), candidate);
    for (size_t fold = 0; fold < folds_.size(); ++fold) {
      runs[fold].samples = folds_[fold].training.WithColumns(candidate.samples.columns());
      runs[fold].held_out = folds_[fold].held_out.WithColumns(candidate.samples.columns());
      runs[fold].Restart(random);
    }
  }
  const size_t first_folds = FirstFolds(HeldOutRows(1));
  TrainOnFirstFolds(all, first_folds);
  KeepBestCostly(all, first_folds);

  std::vector<Runs> finalists;
  for (const size_t index : Promising(Scores(all, first_folds), HeldOutRows(first_folds))) {
    finalists.push_back(std::move(all[index]));
  }
  std::vector<Trial*> rest;
  for (Runs& runs : finalists) {
    for (Trial& run : std::span(runs).subspan(first_folds)) rest.push_back(&run);
  }
  trainer_.Train("choosing", 0.3, rest);

  std::vector<std::vector<double>> losses;
  for (const Runs& runs : finalists) losses.push_back(LossesOf(runs));
  std::swap(finalists.front(),
            finalists[Winner(Scores(finalists, folds_.size()), losses, held_out_rows())]);
  std::ranges::stable_sort(std::span(finalists).subspan(1), {},
                           [&](const Runs& runs) { return ScoreOf(runs); });
  return finalists;
}

double Comparison::LossOfMean(const std::vector<Runs>& candidates) const {
  std::vector<double> losses;
  for (size_t fold = 0; fold < folds_.size(); ++fold) {
    const Samples& samples = *candidates.front()[fold].held_out;
    const std::vector<double> inputs = samples.AllInputs();
    const auto [targets, weights] = samples.AllTargets();
    std::vector<double> mean(targets.size());
    for (const Runs& runs : candidates) {
      const Network network = runs[fold].network(trainer_.monitor().threads());
      AddScaled(mean, 1 / static_cast<double>(candidates.size()),
                Predictions(network, Matrix(inputs.data(), samples.size(), samples.inputs())));
    }
    double& loss = losses.emplace_back(0);
    for (size_t at = 0; at < mean.size(); ++at) {
      loss += weights[at] / static_cast<double>(samples.total_rows()) *
              trainer_.losses().chosen[at % samples.outputs()].Value(mean[at], targets[at]);
    }
  }
  trainer_.monitor().Sum(losses);
  return std::reduce(losses.begin(), losses.end());
}

std::vector<Runs> Comparison::WorthAveraging(std::vector<Runs> finalists) const {
  std::vector<Runs> chosen = {std::move(finalists.front())};
  double best = LossOfMean(chosen);
  for (Runs& runs : std::span(finalists).subspan(1)) {
    chosen.push_back(std::move(runs));
    const double loss = LossOfMean(chosen);
    if (IsClearlyBetter(loss, best, held_out_rows())) {
      best = loss;
    } else {
      chosen.pop_back();
    }
  }
  return chosen;
}

}  // namespace uat
