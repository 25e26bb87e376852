// The default fit: chooses a network and an optimiser on held-out rows, then refits on all rows.
//
// 1. Take a sample of the rows, and cut it into folds. The caller's validation rows, if there are
//    any, are held out in place of each fold, whose runs then differ only in their random starts.
// 2. Compare the candidates (candidates.h, comparison.h). The simplest that is about as good as the
//    best wins.
// 3. Drop the inputs that the winner does not need (screen.h), and train the best two candidates
//    again. Keep the result if it is no worse.
// 4. If the table is free of noise, train the winner's two best runs for much longer and keep one.
//    Otherwise restart those of its runs that stalled.
// 5. Refit on all rows. On a noisy table, refit several networks (Perrone and Cooper, 1993), and
//    return the smallest network that stands for their mean (distillation.h).
//
// With too few rows to hold any out, it returns the smoothest network through them instead.
//
// The trade-off is time, for the candidates that lose and for the copy of the mean. The held-out
// error that is reported is that of the winner's runs after step 4. It is a little optimistic
// because those rows guided the choices, and a little pessimistic because step 5 improves the
// model. selection.h holds the decisions.
#pragma once

#include <optional>
#include <vector>

#include "fit/settings.h"
#include "fit/training/trainer.h"

namespace uat {

struct Choice {
  Trial result;
  // Runs of the same candidate that did not see their held-out rows, which estimate its error.
  std::vector<Trial> held_out_runs{};
  // If one run was polished, it alone is among those, and these are the runs of all the folds as
  // they were before the polish.
  std::vector<Trial> unpolished_runs{};
  bool too_few_rows = false;  // to hold any out

  // One run for each fold, all trained for equally long.
  const std::vector<Trial>& fold_runs() const {
    return unpolished_runs.empty() ? held_out_runs : unpolished_runs;
  }
};

Choice DefaultFit(Trainer& trainer, const Samples& samples,
                  const std::optional<Samples>& validation, const FitSettings& settings);

}  // namespace uat
