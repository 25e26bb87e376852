#include "fit/cross_validation.h"

#include <new>

#include "base/random.h"
#include "fit/coordinates.h"
#include "fit/folds.h"
#include "fit/form/form_search.h"
#include "fit/shape/shaped_fit.h"

namespace uat {
namespace {

// Adds the errors on the rows that each fold left out to the finished fit's summary, or a warning
// that says why there are none.
void CrossValidate(const Data& data, const Model* start, const FitSettings& settings,
                   const Groups& groups, Monitor& monitor, TableFit& fit) {
  const int64_t folds = *settings.folds;
  std::vector<std::string>& warnings = fit.summary.warnings;
  Errors errors({Scaling(fit.model.features()), fit.model.output_scaling()});
  int64_t out_of_time = 0;
  for (int64_t fold = 0; fold < folds; ++fold) {
    monitor.BeginPart("validating", 1 / static_cast<double>(folds + 1));
    const TableFit part = FitInForm(data, start, settings, monitor,
                                    [&](int64_t row) { return groups.PartOf(row, folds) != fold; });
    if (part.summary.stop_reason == StopReason::kCancelled) {
      warnings.emplace_back("The cross-validation was cancelled after the fit was done.");
      return;
    }
    if (part.summary.stop_reason == StopReason::kTimeLimit) ++out_of_time;
    errors.Add(Model(part.model, {.threads = monitor.threads()}),
               groups.HoldOut(fold, folds).held_out);
  }
  fit.summary.cross_validation = std::move(errors).Summary(monitor.team());
  if (out_of_time == 0) return;
  warnings.push_back(Join(out_of_time, " of the ", folds,
                          " folds reached max_seconds, so their error is of unfinished fits."));
}

}  // namespace

TableFit FitAndCrossValidate(const Data& data, const Model* start, const FitSettings& settings,
                             Monitor& monitor) {
  const int64_t folds = *settings.folds;
  const Coordinates raw = UnscaledCoordinates(data.training);
  const Samples samples = CheckedSamples("", data.training, raw, monitor.team());
  const Groups groups(samples, Random::Mix(settings.seed), monitor.team().alone());
  if (folds > groups.count()) {
    Fail(Fault::kInvalidArgument, "option \"folds\" is ", folds, "; it must be from 2 to the ",
         groups.count(), data.training.groups.given() ? " groups" : " distinct rows of inputs");
  }

  monitor.BeginPart(nullptr, 1 / static_cast<double>(folds + 1));
  TableFit fit = FitInShape(data, start, settings, monitor);
  if (fit.summary.stop_reason == StopReason::kCancelled) return fit;

  // The folds that did finish would flatter the fit, so after a failure none is reported.
  const auto give_up = [&](std::string_view why) {
    fit.summary.cross_validation.reset();
    fit.summary.warnings.push_back(
        Join("The fit is done, but its cross-validation failed: ", why, "."));
  };
  try {
    monitor.team().Together([&] {
      monitor.KeepShowing(fit.model);
      CrossValidate(data, start, settings, groups, monitor, fit);
    });
  } catch (const Error& error) {
    if (error.fault() == Fault::kCollective) throw;
    give_up(error.what());
  } catch (const std::bad_alloc&) {
    give_up("out of memory");
  }
  return fit;
}

}  // namespace uat
