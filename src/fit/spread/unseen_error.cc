#include "fit/spread/unseen_error.h"

#include "base/vectors.h"
#include "fit/polished_errors.h"
#include "fit/warnings.h"
#include "model/error_bars.h"
#include "model/support.h"

namespace uat {
namespace {

// With a few hundred rows, the empty corners are about a hundredth of the domain, and so get dozens
// of these points.
constexpr int64_t kPointsInDomain = 4096;
constexpr int64_t kPointsAtOnce = 256;
// With fewer supported points, the rows fill too little of the domain for it to stand for them.
constexpr int64_t kLeastSupportedPoints = 100;

// On exact tables whose held-out error is right, the ratio is seldom above 3.
constexpr double kFarWiderErrorBars = 10;
// Error bars below this share of the targets' size are rounding, and no cause for a warning.
constexpr double kRoundingShare = 1e-12;

// Those of kPointsAtOnce random points of the domain that are supported, a row for each.
std::vector<double> SupportedPoints(const Model& model, Random& random) {
  const Encoding* encoding = model.encoding();
  std::vector<double> points;
  std::vector<double> x(model.inputs());
  for (int64_t point = 0; point < kPointsAtOnce; ++point) {
    for (int64_t input = 0; input < model.inputs(); ++input) {
      const double upper = model.domain().upper[input];
      const bool is_category =
          encoding != nullptr && (*encoding)[input].kind == InputEncoding::kCategory;
      x[input] = is_category ? static_cast<double>(random.Below(static_cast<int64_t>(upper) + 1))
                             : std::lerp(model.domain().lower[input], upper, random.Uniform());
    }
    if (model.support()->Contains<double>(encoding, x)) Append(points, x);
  }
  return points;
}

// For each output, the root mean square of the standard deviations over its entry of `units`. It is
// empty if too few points are supported.
std::vector<double> ErrorBarsOverDomain(const Model& model, std::span<const double> units) {
  std::vector<double> sums(model.outputs());
  int64_t supported = 0;
  Random random(0);
  for (int64_t drawn = 0; drawn < kPointsInDomain; drawn += kPointsAtOnce) {
    const std::vector<double> points = SupportedPoints(model, random);
    const int64_t rows = std::ssize(points) / model.inputs();
    if (rows == 0) continue;
    std::vector<double> deviations(rows * model.outputs());
    StandardDeviations(model, Matrix(points.data(), rows, model.inputs()),
                       Matrix(deviations.data(), rows, model.outputs()));
    for (size_t at = 0; at < deviations.size(); ++at) {
      sums[at % sums.size()] += std::pow(deviations[at] / units[at % sums.size()], 2);
    }
    supported += rows;
  }
  if (supported < kLeastSupportedPoints) return {};
  for (double& sum : sums) sum = std::sqrt(sum / static_cast<double>(supported));
  return sums;
}

}  // namespace

std::vector<std::string> UnseenErrorWarnings(const Model& model, const FitSummary& summary) {
  if (model.spread() == nullptr || model.support() == nullptr) return {};
  // On a grid the folds may swing where the model does not, and interpolation is the better test.
  if (!summary.unpolished_held_out || summary.between_levels) return {};
  const std::vector<double>& rmse = summary.held_out->rmse;
  const std::vector<double> ratios = ErrorBarsOverDomain(Model(model, {.threads = 1}), rmse);
  std::vector<int64_t> outputs;
  for (int64_t output = 0; output < std::ssize(ratios); ++output) {
    const bool above_rounding =
        ratios[output] * rmse[output] > kRoundingShare * summary.training.mean_target_size[output];
    if (HasUnpolishedErrors(summary, output) && above_rounding &&
        ratios[output] > kFarWiderErrorBars) {
      outputs.push_back(output);
    }
  }
  if (outputs.empty()) return {};
  return {
      Join("The held-out error of ", Numbered("output", outputs),
           " is probably far too low: over the domain, the error bars are more than ten times as "
           "large. Add rows where they are widest, which is usually at an edge or a corner.")};
}

}  // namespace uat
