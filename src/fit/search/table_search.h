// The state that the steps of a search for a fit share: the table, and the best fit so far.
// search_steps.h lists the steps.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "fit/default/default_fit.h"
#include "fit/errors.h"
#include "fit/search/derived_table.h"

namespace uat {

struct SearchResult {
  Choice choice;
  double slope_weight = 1;
  bool filled = false;  // whether the result, unlike the held-out runs, had rows between levels
  std::optional<ErrorSummary> between_levels{};
  std::vector<std::string> warnings{};
};

class TableSearch {
 public:
  // Turns a trial on a derived table into one on the original rows.
  using Restore = FunctionRef<Trial(const Trial&)>;

  // `variance` is that of the targets in the samples' coordinates. `finish` makes a model for the
  // progress callback.
  TableSearch(Monitor& monitor, const Samples& samples, const std::optional<Samples>& validation,
              const FitSettings& settings, double variance,
              std::function<Model(const Trial&)> finish);

  Monitor& monitor() const { return monitor_; }
  const FitRows& rows() const { return rows_; }
  const FitSettings& settings() const { return settings_; }
  double variance() const { return variance_; }

  // There is a result once the first call of Train has returned or been interrupted.
  SearchResult& found() { return *found_; }
  // Makes this the best fit so far.
  void Keep(const Choice& choice);

  // Calls `train` with a trainer for these rows, and restores its result. The first such result is
  // kept. Until then, the progress callback and an interruption get the trainer's best trial.
  Choice Train(const FitRows& rows, Restore restore, FunctionRef<Choice(Trainer&)> train);
  // The same for the default fit, with nothing to restore.
  Choice FitByDefault(const FitRows& rows, const FitSettings& settings);

  // The loss on the held-out values, where 1 is that of an error as large as the targets' spread.
  double ValueLoss(const Choice& choice) const;

 private:
  Monitor& monitor_;
  FitRows rows_;
  const FitSettings& settings_;
  double variance_;
  std::function<Model(const Trial&)> finish_;
  std::optional<SearchResult> found_;
  double shown_loss_ = std::numeric_limits<double>::quiet_NaN();
};

}  // namespace uat
