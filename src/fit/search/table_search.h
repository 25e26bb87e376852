// What is tried around the default fit, for tables on which it would fail by itself.
//
// 1. Fit the table. Many outputs are fitted through their principal components (components.h), and
//    also as they are if what those leave out is more than noise.
// 2. If supplied slopes leave a clear error in the values, fit again without them, and with the
//    weight that their disagreement suggests.
// 3. If the table oscillates, fit again on its waves (oscillations.h).
// 4. If the network swings between the levels of an input, fit again with rows there
//    (between_levels.h). Warn if the folds disagree just off the rows (disagreement.h).
//
// Each further fit needs evidence that is cheap to gather, so most tables are fitted once. In steps
// 2 and 3 the values of the held-out rows decide which fit is kept.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fit/errors.h"
#include "fit/levels/between_levels.h"
#include "fit/search/components.h"
#include "fit/search/derived_table.h"
#include "fit/waves/oscillations.h"

namespace uat {

struct SearchResult {
  Choice choice;
  double slope_weight = 1;
  bool filled = false;  // whether the result, unlike the checks, had rows between levels
  std::optional<ErrorSummary> between_levels{};
  std::vector<std::string> warnings{};
};

class TableSearch {
 public:
  // `variance` is the targets' in the samples' coordinates. `finish` makes a model for the progress
  // callback.
  TableSearch(Monitor& monitor, const Samples& samples, const std::optional<Samples>& validation,
              const FitSettings& settings, double variance,
              std::function<Model(const Trial&)> finish);

  // Call one of these two: the steps above, or a single run from a start that may be null.
  void Choose();
  void RunOnce(const Network* start);

  // After either has returned or been interrupted.
  const SearchResult& found() const { return *found_; }

 private:
  using Restore = FunctionRef<Trial(const Trial&)>;

  Choice Watched(const FitRows& rows, Restore restore, FunctionRef<Choice(Trainer&)> train);
  Choice FitOutputs(const FitRows& rows, const FitSettings& settings);
  Choice FitAsTheyAre(const FitRows& rows, const FitSettings& settings);
  bool LeavesOnlyNoise(const FitRows& rows, FitSettings settings, const Components& all);
  Choice FitComponents(const FitRows& rows, const FitSettings& settings, const Components& all);
  Choice FitWithSlopeWeight(double weight);
  std::optional<Choice> FitOnWaves(std::span<const Wave> waves, FitSettings settings);
  bool KeepWaves(std::span<const Wave> waves, const FitSettings& settings, double most_loss);
  void Keep(const Choice& choice);
  // On the held-out rows, as a share of that of an error as large as the targets' spread.
  double ValueLoss(const Choice& choice) const;

  void WeighSlopes();
  void TryWaves();
  void CheckLevels();
  void FitWithFilledRows(LevelCheck& check, const Samples& samples, double first_loss);
  bool CheckNearRows(double between);

  Monitor& monitor_;
  FitRows rows_;
  const FitSettings& settings_;
  double variance_;
  std::function<Model(const Trial&)> finish_;
  std::optional<SearchResult> found_;
  double shown_loss_ = std::numeric_limits<double>::quiet_NaN();
};

}  // namespace uat
