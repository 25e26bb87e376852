// The fits of one table that have been tried, and which of them each output is taken from.
//
// Each fit brings its own held-out errors. An output that stays with an earlier fit keeps its
// column of that fit's last layer, so its errors hold as they were measured.
#pragma once

#include <vector>

#include "fit/table_fit.h"

namespace uat {

// A network, or pieces, for some of the outputs. Its held-out errors are known.
struct PartialFit {
  TableFit fit;                  // any encoding of its model is ignored
  std::vector<int64_t> outputs;  // the table's, rising
};

class SelectionByOutput {
 public:
  // `plain` has held-out errors. They are compared by their mean absolute size, or else their RMSE.
  SelectionByOutput(TableFit plain, bool by_mean_absolute, int64_t max_parameters);

  // Both return whether the fit wins any output. The second also lets it take those.
  bool WouldWin(const PartialFit& challenger) const { return !Won(challenger).empty(); }
  bool Challenge(PartialFit challenger);

  // The fit that gives an output, with all of its own outputs.
  const TableFit& FitOf(int64_t output) const { return fits_[owners_[output]].fit; }

  // Both are of the last selection that was within max_parameters. The summary has each output's
  // held-out errors and folds, and every part's warnings. Its other fields describe the first
  // network.
  Model SelectedModel() const;
  FitSummary SelectedSummary() const;

 private:
  std::vector<int64_t> Won(const PartialFit& challenger) const;
  double Ratio(const PartialFit& challenger, int64_t index) const;
  Model Function(std::span<const int64_t> owners) const;

  bool by_mean_absolute_;
  int64_t max_parameters_;
  std::vector<PartialFit> fits_;  // the plain one is first
  std::vector<int64_t> owners_;   // for each output, into those
  std::vector<int64_t> affordable_owners_;
};

}  // namespace uat
