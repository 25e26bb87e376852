#include "fit/spread/held_out_rows.h"

#include <limits>
#include <map>

#include "base/random.h"
#include "fit/folds.h"
#include "fit/polished_errors.h"
#include "optimize/join_ranks.h"

namespace uat {
namespace {

// A noisy table is mostly used on its levels, and an exact one between them. So the error between
// the levels counts only by how much its square exceeds that on them. The held-out RMSE includes
// both, so that excess is 2·between² - both².
double ExcessBetweenLevels(const FitSummary& summary, int64_t output) {
  if (!summary.between_levels || summary.held_out_are_validation_rows) return 0;
  const double between = summary.between_levels->rmse[output];
  const double both = summary.held_out->rmse[output];
  return both > 0 ? both * std::sqrt(std::max(0.0, 2 * std::pow(between / both, 2) - 1)) : 0;
}

}  // namespace

HeldOutRows GatherHeldOut(const Data& data, const TableFit& fit, const std::vector<bool>& relative,
                          const Team& team) {
  const FitSummary& summary = fit.summary;
  const Observations& table =
      summary.held_out_are_validation_rows ? data.validation : data.training;
  const auto predictions_of = [&](int64_t output) -> const std::vector<Prediction>& {
    return (HasUnpolishedErrors(summary, output) ? summary.unpolished_held_out : summary.held_out)
        ->predictions[output];
  };
  std::map<int64_t, int64_t> places;
  for (int64_t output = 0; output < fit.model.outputs(); ++output) {
    for (const Prediction& prediction : predictions_of(output)) places[prediction.row] = 0;
  }

  HeldOutRows rows;
  const Model& model = fit.model;
  std::vector<double> x(model.inputs());
  for (auto& [row, place] : places) {
    place = rows.size++;
    for (int64_t input = 0; input < model.inputs(); ++input) x[input] = table.inputs(row, input);
    rows.features.resize(rows.size * model.features());
    double* features = &rows.features[place * model.features()];
    if (model.encoding() != nullptr) {
      model.encoding()->Encode(x.data(), features);
    } else {
      std::ranges::copy(x, features);
    }
    rows.weights.push_back(table.Weight(row));
    rows.groups.push_back(static_cast<double>(Shortened(GroupKey(table, row, 0))));
  }

  rows.errors.assign(rows.size * model.outputs(), std::numeric_limits<double>::quiet_NaN());
  rows.predictions = rows.errors;
  for (int64_t output = 0; output < model.outputs(); ++output) {
    const double gain = HasUnpolishedErrors(summary, output)
                            ? PolishingFactor(table, summary, output, relative[output], team)
                            : 1;
    const double between = ExcessBetweenLevels(summary, output);
    // Between levels, a relative output's error is known only in its own units.
    const double typical = relative[output] ? summary.training.mean_target_size[output] : 1;
    for (const auto [row, value] : predictions_of(output)) {
      const double error = gain * SignedError(value, table.targets(row, output), relative[output]);
      const double further = between / typical * Random(RowKey(table, row, output)).Normal();
      if (!std::isfinite(error)) continue;
      rows.errors[places[row] * model.outputs() + output] =
          std::copysign(std::hypot(error, further), error + further);
      rows.predictions[places[row] * model.outputs() + output] = value;
    }
  }
  for (std::vector<double>* values :
       {&rows.features, &rows.predictions, &rows.errors, &rows.weights, &rows.groups}) {
    JoinRanks(*values, team);
  }
  rows.size = std::ssize(rows.weights);
  return rows;
}

}  // namespace uat
