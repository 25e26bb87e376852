// The default fit's decisions, as functions of plain numbers. default_fit.h tells where each is
// made. Every loss here is a share of that of an error as large as the targets' spread.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace uat {

// The rows on which candidates are compared.
int64_t RowsToChooseOn(int64_t residuals_in_row, double effort);

// Whether there are enough distinct rows of inputs to hold some out.
bool CanHoldOut(int64_t distinct_rows);

// The rows are cut into kFolds parts, and this many of those are each held out once.
constexpr int64_t kFolds = 6;
int64_t FoldsToRun(int64_t rows);

// A candidate's score from its held-out losses, one for each fold. Lower is better.
double Score(std::span<const double> losses);

// The score to expect of its final model, which is what candidates are compared on.
double ScoreAfterRefit(double score, bool mini_batch);

// How many folds every candidate trains on, if each holds out this many rows.
size_t FirstFolds(int64_t held_out_rows);

// Whether a run would stay behind its rival even if its held-out loss went on falling, by the
// factor from `before` to `now`, at each of the tests that are left. `before` is NaN at the first
// test.
bool CannotCatchUp(double before, double now, int64_t tests_left, double rival);

// The part of a loss on this many held-out rows that is too small to be worth a larger network.
double Negligible(int64_t held_out_rows);

// Which candidates go on from the first folds to the rest. The order is kept.
std::vector<size_t> Promising(std::span<const double> scores, int64_t held_out_rows);

// The first candidate, and so the simplest, that is about as good as the best.
size_t Winner(std::span<const double> scores, int64_t held_out_rows);

// The same, from each candidate's score and its losses on all the folds. A simpler one also wins if
// it is behind by less than the standard error of the difference (Breiman, Friedman, Olshen and
// Stone, 1984), which is large where a few rows make most of the loss.
size_t Winner(std::span<const double> scores, const std::vector<std::vector<double>>& losses,
              int64_t held_out_rows);

// Whether a mean of more candidates lowers the loss by enough to be worth their time.
bool IsClearlyBetter(double loss, double best, int64_t held_out_rows);

// Whether so many columns were dropped that another kind of network may now be the best.
bool IsAnotherProblem(size_t columns_left, size_t columns_before);

// Whether a table is noisy enough for a student to copy a mean of unlike networks.
bool IsNoisy(double score);

// Whether the winner's score shows a table without noise.
bool IsNoiseFree(double score);

// The runs of one candidate that ended far above the best of them, by their training losses.
std::vector<size_t> Stalled(std::span<const double> training_losses);

// The rows for the next stage of a refit that has trained on `rows` of `total` so far.
int64_t NextRefitRows(int64_t rows, int64_t total);

}  // namespace uat
