#include "fit/levels/disagreement.h"

#include "base/vectors.h"
#include "fit/folds.h"
#include "network/forward.h"
#include "optimize/join_ranks.h"

namespace uat {
namespace {

constexpr int64_t kPointsNearRows = 300;
// A point lies up to this part of the way from one row to another. Going further would leave a band
// or a ring of rows, where it is for the support to say that there are no data.
constexpr double kFurthestPoint = 0.3;
// Many points stay on their own line, and the worst few are at the edges of any table.
constexpr double kDisagreementQuantile = 0.9;

// Only numbers move, since nothing lies between two labels.
std::vector<double> PointsNearRows(const Samples& samples) {
  const Samples some = Thinned(samples, kPointsNearRows, 0);
  std::vector<double> storage = some.AllInputs();
  JoinRanks(storage, some.team());
  const Matrix rows(storage.data(), some.total_rows(), some.inputs());
  std::vector<double> points;
  Random random(0);
  for (int64_t point = 0; point < kPointsNearRows; ++point) {
    const double* from = rows[point % rows.rows];
    const double* to = rows[random.Below(rows.rows)];
    const double part = kFurthestPoint * random.Uniform();
    for (int64_t index = 0; index < rows.columns; ++index) {
      const bool moves = some.observations().IsPlainNumber(some.columns()[index]);
      points.push_back(std::lerp(from[index], to[index], moves ? part : 0));
    }
  }
  return points;
}

}  // namespace

std::vector<double> Variances(const std::vector<std::vector<double>>& predictions,
                              int64_t outputs) {
  const auto count = static_cast<double>(predictions.size());
  std::vector<double> mean(predictions.front().size());
  for (const std::vector<double>& own : predictions) AddScaled(mean, 1 / count, own);
  std::vector<double> variances(mean.size() / outputs);
  for (const std::vector<double>& own : predictions) {
    for (size_t at = 0; at < own.size(); ++at) {
      variances[at / outputs] += std::pow(own[at] - mean[at], 2);
    }
  }
  Multiply(variances, 1 / ((count - 1) * static_cast<double>(outputs)));
  return variances;
}

double DisagreementNearRows(const std::vector<Trial>& trials, const Samples& samples, int threads) {
  const Samples read = samples.WithColumns(trials.front().samples.columns());
  const std::vector<double> points = PointsNearRows(read);
  std::vector<std::vector<double>> predictions;
  for (const Trial& trial : trials) {
    predictions.push_back(
        Predictions(trial.network(threads), Matrix(points.data(), kPointsNearRows, read.inputs())));
  }
  std::vector<double> variances = Variances(predictions, samples.outputs());
  return AllFinite(variances) ? Quantile(variances, kDisagreementQuantile) : 0;
}

}  // namespace uat
