#include "fit/search/search_steps.h"

#include "fit/levels/level_step.h"
#include "fit/search/many_outputs.h"
#include "fit/search/slope_weight.h"
#include "fit/training/single_run.h"
#include "fit/waves/wave_step.h"

namespace uat {

void SearchForFit(TableSearch& search) {
  const FitSettings& settings = search.settings();
  search.Keep(FitOutputs(search, search.rows(), settings));
  if (!settings.searches || search.found().choice.held_out_runs.empty()) return;
  if (search.rows().training.slopes() > 0 && !settings.jacobian_weight) WeighSlopes(search);
  TryWaves(search);
  CheckLevels(search);
}

void FitOnce(TableSearch& search, const Network* start) {
  const FitRows& rows = search.rows();
  const auto unchanged = [](const Trial& trial) { return trial; };
  search.Train(rows, unchanged, [&](Trainer& trainer) {
    std::vector<Trial> trials = {SingleRun(rows.training, search.settings(), start)};
    trials.front().held_out = rows.validation;
    trials.front().stop_early = rows.validation.has_value();
    trainer.Train("fitting", 1, trials);
    return Choice{trials.front()};
  });
}

}  // namespace uat
