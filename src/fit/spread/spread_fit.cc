#include "fit/spread/spread_fit.h"

#include "base/random.h"
#include "base/vectors.h"
#include "fit/output_range.h"
#include "fit/spread/calibration.h"
#include "fit/spread/error_pattern.h"
#include "fit/spread/fold_variance.h"
#include "fit/spread/held_out_rows.h"
#include "fit/spread/spread_points.h"
#include "fit/spread/spread_scales.h"
#include "model/evaluate.h"
#include "network/blend.h"

namespace uat {
namespace {

constexpr size_t kLeastHeldOutTargets = 4;

// The network has no more weights than the model, within these widths. The least is one vector.
constexpr int64_t kLeastSpreadWidth = 8;
constexpr int64_t kMostSpreadWidth = 16;
constexpr int64_t kSpreadSteps = 30;

// The network is trained on points near the rows, and on fewer and lighter ones in a larger box.
// These counts are for an effort of 1, and grow with its root between the two efforts below.
constexpr double kPointsForHeldOutRow = 3;
constexpr double kLeastNearPoints = 300;
constexpr double kMostNearPoints = 1500;
constexpr double kLeastSpreadEffort = 0.1;
constexpr double kMostSpreadEffort = 4;
constexpr int64_t kNearPointsForBoxPoint = 3;
constexpr double kWeightOfBoxPoint = 0.1;

int64_t NearPointCount(int64_t held_out_rows, double effort) {
  const double usual = std::clamp(kPointsForHeldOutRow * static_cast<double>(held_out_rows),
                                  kLeastNearPoints, kMostNearPoints);
  return static_cast<int64_t>(usual *
                              std::sqrt(std::clamp(effort, kLeastSpreadEffort, kMostSpreadEffort)));
}

std::vector<double> ColumnOfRows(const std::vector<double>& values, int64_t columns,
                                 int64_t column) {
  std::vector<double> own(std::ssize(values) / columns);
  for (int64_t row = 0; row < std::ssize(own); ++row) own[row] = values[row * columns + column];
  return own;
}

class SpreadLearner {
 public:
  SpreadLearner(const TableFit& fit, const ErrorSizes& sizes, const FitSettings& settings,
                int threads)
      : fit_(fit),
        model_(fit.model),
        sizes_(sizes),
        space_(sizes.space()),
        settings_(settings),
        threads_(threads),
        outputs_(sizes.outputs()),
        patterns_(sizes.patterns()) {}

  Spread Learn(Box limits, std::vector<std::string>* warnings) const {
    const HeldOutRows& rows = sizes_.rows();
    const std::vector<double> covariates = sizes_.Covariates(rows.features, rows.predictions);
    const ErrorPattern pattern = sizes_.LearnPattern(covariates, settings_.seed, threads_);

    Random random(Random::Mix(settings_.seed));
    const int64_t near = NearPointCount(rows.size, settings_.effort);
    std::vector<double> points = space_.NearRows(near, random);
    Append(points, space_.InLargerBox(near / kNearPointsForBoxPoint, random));
    const std::vector<double> values = ValuesAt(points);
    std::vector<double> targets =
        pattern.At(sizes_.CovariateRows(sizes_.Covariates(points, values)));
    const std::vector<double> disagreement = AddDisagreement(points, values, near, targets);
    const SmallRegression copy = Copied(points, near, targets);

    // What the copy would give had the pattern not seen each row's error.
    std::vector<double> logarithms = copy.At(sizes_.scaled_features());
    AddScaled(logarithms, 1, pattern.cross_fitted());
    AddScaled(logarithms, -1, pattern.At(sizes_.CovariateRows(covariates)));
    SpreadScales scales = CalibrateScales(fit_, settings_, sizes_, logarithms, disagreement);
    if (scales.warning && warnings != nullptr) warnings->push_back(*scales.warning);

    Network network = space_.Reading(ForAllOutputs(copy));
    network.SetOutputScaling(std::move(scales.outputs));
    Model model(std::move(network));
    if (model_.encoding() != nullptr) model = Model(*model_.encoding(), std::move(model));
    return {std::move(model), sizes_.relative(), IntervalLevels(), std::move(scales.factors),
            std::move(limits)};
  }

 private:
  std::vector<double> ValuesAt(const std::vector<double>& points) const {
    const Matrix x(points.data(), std::ssize(points) / model_.features(), model_.features());
    std::vector<double> values(x.rows * outputs_);
    model_.VisitInner(
        [&](const auto& inner) { Forward(inner, x, Matrix(values.data(), x.rows, outputs_)); });
    return values;
  }

  // Brings the folds' disagreement into the logarithms. Returns its share of each output's squared
  // error. Folds that lacked the model's filled rows swing between levels where the model does not,
  // so their disagreement counts only outside the rows' range.
  std::vector<double> AddDisagreement(const std::vector<double>& points,
                                      const std::vector<double>& values, int64_t near,
                                      std::vector<double>& logarithms) const {
    std::vector<double> shares(outputs_);
    if (fit_.summary.fold_networks.empty()) return shares;
    const Matrix x(points.data(), std::ssize(values) / outputs_, model_.features());
    const std::vector<double> all =
        FoldVariances(fit_.summary, x, values, sizes_.relative(), sizes_.mean_errors());
    for (int64_t pattern = 0; pattern < patterns_; ++pattern) {
      std::vector<double> sizes = ColumnOfRows(logarithms, patterns_, pattern);
      std::vector<double> variances(x.rows);
      for (int64_t output = 0; output < outputs_; ++output) {
        if (sizes_.PatternOf(output) != pattern) continue;
        const std::vector<double> own = ColumnOfRows(all, outputs_, output);
        AddScaled(variances, 1 / sizes_.OutputsLike(output), own);
        shares[output] = ShareOfSquaredError(std::span(own).first(near), sizes);
      }
      if (fit_.summary.filled) {
        for (int64_t row = 0; row < x.rows; ++row) {
          variances[row] *= std::pow(space_.Overshoot(x.Row(row)), 2);
        }
        AddVariances(variances, sizes);
      } else {
        BlendWithVariances(variances, near, sizes);
      }
      for (int64_t row = 0; row < x.rows; ++row) logarithms[row * patterns_ + pattern] = sizes[row];
    }
    return shares;
  }

  SmallRegression Copied(const std::vector<double>& points, int64_t near,
                         const std::vector<double>& targets) const {
    const int64_t count = std::ssize(targets) / patterns_;
    std::vector<double> weights(targets.size(), kWeightOfBoxPoint);
    std::fill_n(weights.begin(), near * patterns_, 1);
    const int64_t width = std::clamp(model_.parameter_count() / (model_.features() + outputs_),
                                     kLeastSpreadWidth, kMostSpreadWidth);
    SmallRegression copy(space_.columns(), width, patterns_, false, settings_.seed);
    const std::vector<double> scaled = space_.Scaled(points);
    copy.Train({Matrix(scaled.data(), count, space_.columns()),
                Matrix(targets.data(), count, patterns_), Matrix(weights.data(), count, patterns_)},
               kSpreadSteps, threads_);
    return copy;
  }

  // The copy, with a column of its last layer for each output.
  Stack ForAllOutputs(const SmallRegression& copy) const {
    std::vector<Layer> layers = copy.architecture().layers();
    layers.back().outputs = outputs_;
    const int64_t last = copy.architecture().offset(1);
    Stack stack{Architecture(std::move(layers)), copy.parameters()};
    stack.parameters.resize(stack.architecture.parameter_count());
    for (int64_t at = 0; last + at < std::ssize(stack.parameters); ++at) {
      stack.parameters[last + at] =
          copy.parameters()[last + at / outputs_ * patterns_ + sizes_.PatternOf(at % outputs_)];
    }
    return stack;
  }

  const TableFit& fit_;
  const Model& model_;
  const ErrorSizes& sizes_;
  const FeatureSpace& space_;
  const FitSettings& settings_;
  int threads_;
  int64_t outputs_;
  int64_t patterns_;
};

}  // namespace

std::optional<Spread> FitSpread(const Data& data, const TableFit& fit, const FitSettings& settings,
                                const Monitor& monitor, std::vector<std::string>* warnings) {
  if (!fit.summary.held_out) return std::nullopt;
  const int64_t outputs = fit.model.outputs();
  std::vector<bool> relative;
  for (const Scaling::Column& column : fit.model.output_scaling().columns()) {
    relative.push_back(column.logarithmic && settings.loss.kind != Loss::kPoisson);
  }
  HeldOutRows rows = GatherHeldOut(data, fit, relative, monitor.team());
  std::vector<size_t> known(outputs);
  for (size_t at = 0; at < rows.errors.size(); ++at) {
    if (!std::isnan(rows.errors[at])) ++known[at % outputs];
  }
  if (std::ranges::min(known) < kLeastHeldOutTargets) return std::nullopt;
  const ErrorSizes sizes(fit, std::move(rows), std::move(relative));
  return SpreadLearner(fit, sizes, settings, monitor.threads())
      .Learn(TargetLimits(fit.model, data.training, monitor.team()), warnings);
}

}  // namespace uat
