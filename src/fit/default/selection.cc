#include "fit/default/selection.h"

#include <algorithm>

#include "base/matrix.h"
#include "base/vectors.h"

namespace uat {
namespace {

// Comparing on more residuals than this seldom changes the winner, and the time grows with them.
// Many outputs must still leave enough rows to cover the inputs.
constexpr double kResidualsToChooseOn = 12'000;
constexpr int64_t kFewestRowsToChooseOn = 600;

// Fewer distinct rows than this cannot tell noise from signal.
constexpr int64_t kFewestToHoldOut = 10;

// A mean of this many squared normal errors has a standard error of 4%.
constexpr int64_t kEnoughHeldOut = 1200;

// Squared errors below this are rounding, and all count as equal.
constexpr double kRoundingLoss = 1e-26;

// One network's losses differ between starts and folds by much less than this factor, unless a run
// has stalled or met a wild row.
constexpr double kOutlyingLoss = 4;

// Mini-batch networks gain the most from the longer refit, and from being averaged. On the accuracy
// benchmark's tuning tables this factor changes the winner in about 3 fits of 10. Without it those
// have 6% more error in the mean (concrete, power_plant, outliers), from a much smaller network.
constexpr double kRefitGainOfMiniBatch = 0.9;

// One fold of this many rows is enough to drop the poor candidates.
constexpr int64_t kEnoughForOneFold = 500;

// Two candidates' losses on n rows can be in the wrong order by a factor of 1 + this / √n. A
// smaller margin saves time and loses the winner on small tables (yacht).
constexpr double kPromisingMargin = 10;
// On a table that is mostly noise every candidate is within the margin, and it matters little which
// of them wins.
constexpr int64_t kMostPromising = 3;

// 1% in RMSE is not worth a larger network. Nor, on n rows, is this / √n of the loss, which is
// about the standard error of the difference between two good fits.
constexpr double kNegligibleLoss = 0.02;
constexpr double kUnresolvedLoss = 0.5;

// With fewer folds than this, a standard error means nothing. And however large it is, a network
// with this much more loss does not count as equally good: on an exact table, one wild row can make
// the whole of the standard error.
constexpr size_t kFoldsForStandardError = 4;
constexpr double kMostLossWithinError = 0.3;

// An RMSE of a tenth of the targets' spread. Below it, the error of copying a mean into a student
// is too large a part of the whole (energy).
constexpr double kNoisyLoss = 0.01;

// An RMSE of half a percent of the targets' spread. Measured tables are noisier than this, and
// networks reach it on smooth functions within a candidate's steps.
constexpr double kNoiseFreeLoss = 2e-5;

// Each stage of a refit starts near its optimum, so the last and most costly needs only a few
// steps.
constexpr int64_t kRefitGrowth = 8;

std::vector<size_t> Within(double margin, std::span<const double> scores) {
  const double most = margin * std::ranges::min(scores);
  std::vector<size_t> kept;
  for (size_t index = 0; index < scores.size(); ++index) {
    if (scores[index] <= most) kept.push_back(index);
  }
  return kept;
}

// Of the mean difference between two candidates' losses on the same folds.
double StandardError(std::span<const double> first, std::span<const double> second) {
  const auto folds = static_cast<double>(first.size());
  double sum = 0;
  double squares = 0;
  for (size_t fold = 0; fold < first.size(); ++fold) {
    sum += first[fold] - second[fold];
    squares += std::pow(first[fold] - second[fold], 2);
  }
  return std::sqrt((squares - sum * sum / folds) / (folds * (folds - 1)));
}

}  // namespace

int64_t RowsToChooseOn(int64_t residuals_in_row, double effort) {
  const double rows = effort * kResidualsToChooseOn / static_cast<double>(residuals_in_row);
  return std::max(kFewestRowsToChooseOn, static_cast<int64_t>(rows));
}

bool CanHoldOut(int64_t distinct_rows) { return distinct_rows >= kFewestToHoldOut; }

// Folds come in pairs, to keep two threads busy.
int64_t FoldsToRun(int64_t rows) {
  const int64_t pairs = CeilDivide(kEnoughHeldOut * kFolds / 2, rows);
  return std::min(2 * pairs, kFolds);
}

// The mean, with each outlying loss held to a few times the median.
double Score(std::span<const double> losses) {
  std::vector<double> floored;
  for (const double loss : losses) floored.push_back(std::max(loss, kRoundingLoss));
  const double most = kOutlyingLoss * Quantile(floored, 0.5);
  double sum = 0;
  for (const double loss : floored) sum += std::min(loss, most);
  return sum / static_cast<double>(losses.size());
}

double ScoreAfterRefit(double score, bool mini_batch) {
  return mini_batch ? kRefitGainOfMiniBatch * score : score;
}

size_t FirstFolds(int64_t held_out_rows) { return held_out_rows >= kEnoughForOneFold ? 1 : 2; }

bool CannotCatchUp(double before, double now, int64_t tests_left, double rival) {
  if (std::isnan(before)) return false;
  return now * std::pow(std::min(now / before, 1.0), tests_left) > rival;
}

double Negligible(int64_t held_out_rows) {
  return std::max(kNegligibleLoss, kUnresolvedLoss / std::sqrt(held_out_rows));
}

std::vector<size_t> Promising(std::span<const double> scores, int64_t held_out_rows) {
  std::vector<size_t> kept = Within(1 + kPromisingMargin / std::sqrt(held_out_rows), scores);
  const size_t leader = Winner(scores, held_out_rows);
  std::erase_if(kept, [&](size_t index) {
    const auto is_better = [&](double score) { return score < scores[index]; };
    return index != leader && std::ranges::count_if(scores, is_better) >= kMostPromising;
  });
  return kept;
}

size_t Winner(std::span<const double> scores, int64_t held_out_rows) {
  return Within(1 + Negligible(held_out_rows), scores).front();
}

size_t Winner(std::span<const double> scores, const std::vector<std::vector<double>>& losses,
              int64_t held_out_rows) {
  const size_t winner = Winner(scores, held_out_rows);
  if (losses.front().size() < kFoldsForStandardError) return winner;
  const size_t best = std::ranges::min_element(scores) - scores.begin();
  for (const size_t index : Within(1 + kMostLossWithinError, scores)) {
    if (index == winner) break;
    if (scores[index] - scores[best] < StandardError(losses[index], losses[best])) return index;
  }
  return winner;
}

bool IsClearlyBetter(double loss, double best, int64_t held_out_rows) {
  return loss < (1 - Negligible(held_out_rows) / 2) * best;
}

bool IsAnotherProblem(size_t columns_left, size_t columns_before) {
  return 2 * columns_left <= columns_before;
}

bool IsNoisy(double score) { return score > kNoisyLoss; }

bool IsNoiseFree(double score) { return score < kNoiseFreeLoss; }

std::vector<size_t> Stalled(std::span<const double> training_losses) {
  const double most = kOutlyingLoss * std::max(std::ranges::min(training_losses), kRoundingLoss);
  std::vector<size_t> stalled;
  for (size_t index = 0; index < training_losses.size(); ++index) {
    if (training_losses[index] > most) stalled.push_back(index);
  }
  return stalled;
}

// A stage within a third of all rows would cost nearly as much as the last.
int64_t NextRefitRows(int64_t rows, int64_t total) {
  return 3 * kRefitGrowth * rows < total ? kRefitGrowth * rows : total;
}

}  // namespace uat
