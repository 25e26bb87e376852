#include "fit/spread/spread_fit.h"

#include <limits>

#include "base/random.h"
#include "base/vectors.h"
#include "fit/output_range.h"
#include "fit/spread/calibration.h"
#include "fit/spread/error_pattern.h"
#include "fit/spread/fold_variance.h"
#include "fit/spread/held_out_rows.h"
#include "fit/spread/output_patterns.h"
#include "fit/spread/spread_points.h"
#include "model/evaluate.h"
#include "network/blend.h"

namespace uat {
namespace {

constexpr size_t kLeastHeldOutTargets = 4;

// The network has no more weights than the model, within these widths. The least is one vector.
constexpr int64_t kLeastSpreadWidth = 8;
constexpr int64_t kMostSpreadWidth = 16;
constexpr int64_t kSpreadSteps = 30;
// Points near the rows, for each row and at an effort of 1. A third as many fill the box.
constexpr double kPointsForHeldOutRow = 3;
constexpr double kLeastNearPoints = 300;
constexpr double kMostNearPoints = 1500;
constexpr double kWeightOfBoxPoint = 0.1;

// The final model is taken to have at least this share of the folds' squared error.
constexpr double kLeastShareLeft = 0.5;

constexpr double kWildCovariate = 4;  // deviations

// Uneven weights are told of if the rows count for fewer than this, and for under half their
// number.
constexpr double kRowsToBackUsualLevels = 19;

std::vector<double> ColumnOfRows(const std::vector<double>& values, int64_t columns,
                                 int64_t column) {
  std::vector<double> own(std::ssize(values) / columns);
  for (int64_t row = 0; row < std::ssize(own); ++row) own[row] = values[row * columns + column];
  return own;
}

std::optional<std::string> WarningOf(const Calibration& calibration, int64_t rows) {
  if (calibration.effective_rows <
      std::min(kRowsToBackUsualLevels, static_cast<double>(rows) / 2)) {
    return Join("A few rows have most of the weight, so that the ", rows,
                " held-out rows count as ", std::llround(calibration.effective_rows),
                ". The error bars are unreliable, and intervals at high levels are refused.");
  }
  if (!calibration.widened) return std::nullopt;
  return Join("The held-out rows share part of their error within groups, and those count as only ",
              std::llround(calibration.effective_groups),
              ". Intervals at high levels are widened, on the assumption that the groups' errors "
              "are normal. More groups would make them narrower and surer.");
}

class SpreadLearner {
 public:
  SpreadLearner(const TableFit& fit, HeldOutRows rows, std::vector<bool> relative,
                const FitSettings& settings, int threads)
      : fit_(fit),
        model_(fit.model),
        rows_(std::move(rows)),
        relative_(std::move(relative)),
        settings_(settings),
        threads_(threads),
        outputs_(model_.outputs()),
        space_(model_, Matrix(rows_.features.data(), rows_.size, model_.features())) {
    const double total = std::reduce(rows_.weights.begin(), rows_.weights.end());
    Multiply(rows_.weights, static_cast<double>(rows_.size) / total);
    for (int64_t output = 0; output < outputs_; ++output) mean_errors_.push_back(MeanError(output));
    shape_of_output_ = ChooseShapes();
    shapes_ = std::ranges::max(shape_of_output_) + 1;
    outputs_in_shape_.resize(shapes_);
    for (const int64_t shape : shape_of_output_) ++outputs_in_shape_[shape];
  }

  Spread Learn(Box limits, std::vector<std::string>* warnings) const {
    const std::vector<double> covariates = Covariates(rows_.features, rows_.predictions);
    const ErrorPattern shape = LearnShape(covariates);

    Random random(Random::Mix(settings_.seed));
    const auto near =
        static_cast<int64_t>(std::clamp(kPointsForHeldOutRow * static_cast<double>(rows_.size),
                                        kLeastNearPoints, kMostNearPoints) *
                             std::sqrt(std::clamp(settings_.effort, 0.1, 4.0)));
    std::vector<double> points = space_.NearRows(near, random);
    Append(points, space_.InLargerBox(near / 3, random));
    const std::vector<double> values = ValuesAt(points);
    std::vector<double> targets = shape.At(CovariateRows(Covariates(points, values)));
    const std::vector<double> own_shares = AddDisagreement(points, values, near, targets);
    const SmallRegression copy = Copied(points, near, targets);

    // What the copy would give had the pattern not seen each row's error.
    const std::vector<double> scaled = space_.Scaled(rows_.features);
    std::vector<double> logarithms = copy.At(Matrix(scaled.data(), rows_.size, space_.columns()));
    AddScaled(logarithms, 1, shape.cross_fitted());
    AddScaled(logarithms, -1, shape.At(CovariateRows(covariates)));
    return Calibrated(copy, logarithms, own_shares, std::move(limits), warnings);
  }

 private:
  int64_t ShapeOf(int64_t output) const { return shape_of_output_[output]; }
  double OutputsLike(int64_t output) const { return outputs_in_shape_[ShapeOf(output)]; }
  // Its size, or NaN.
  double Error(int64_t row, int64_t output) const {
    return std::abs(rows_.errors[row * outputs_ + output]);
  }

  // It is never below rounding, so that its logarithm is finite.
  double MeanError(int64_t output) const {
    double sum = 0;
    double total = 0;
    for (int64_t row = 0; row < rows_.size; ++row) {
      if (std::isnan(Error(row, output))) continue;
      sum += rows_.weights[row] * Error(row, output);
      total += rows_.weights[row];
    }
    const double size = relative_[output] ? 1 : fit_.summary.training.mean_target_size[output];
    return std::max({sum / total, std::numeric_limits<double>::epsilon() * size,
                     std::numeric_limits<double>::min()});
  }

  std::vector<int64_t> ChooseShapes() const {
    std::vector<double> sizes(rows_.errors.size());
    std::vector<double> weights(sizes.size());
    for (int64_t at = 0; at < std::ssize(sizes); ++at) {
      if (std::isnan(rows_.errors[at])) continue;
      sizes[at] = std::abs(rows_.errors[at]) / mean_errors_[at % outputs_];
      weights[at] = rows_.weights[at / outputs_];
    }
    const std::vector<double> scaled = space_.Scaled(rows_.features);
    return PatternsOfOutputs({Matrix(scaled.data(), rows_.size, space_.columns()),
                              Matrix(sizes.data(), rows_.size, outputs_),
                              Matrix(weights.data(), rows_.size, outputs_)});
  }

  std::vector<double> ValuesAt(const std::vector<double>& points) const {
    const Matrix x(points.data(), std::ssize(points) / model_.features(), model_.features());
    std::vector<double> values(x.rows * outputs_);
    model_.VisitInner(
        [&](const auto& inner) { Forward(inner, x, Matrix(values.data(), x.rows, outputs_)); });
    return values;
  }

  Matrix<const double> CovariateRows(const std::vector<double>& covariates) const {
    const int64_t columns = space_.columns() + shapes_;
    return {covariates.data(), std::ssize(covariates) / columns, columns};
  }

  // The scaled features, and for each shape the mean of its outputs' scaled values.
  std::vector<double> Covariates(const std::vector<double>& points,
                                 const std::vector<double>& values) const {
    const std::vector<double> scaled = space_.Scaled(points);
    std::vector<double> covariates;
    for (int64_t row = 0; row * outputs_ < std::ssize(values); ++row) {
      Append(covariates, std::span(scaled).subspan(row * space_.columns(), space_.columns()));
      std::vector<double> means(shapes_);
      for (int64_t output = 0; output < outputs_; ++output) {
        const double value =
            model_.output_scaling()[output].Scaled(values[row * outputs_ + output]);
        if (std::isfinite(value)) means[ShapeOf(output)] += value / OutputsLike(output);
      }
      Append(covariates, means);
    }
    for (double& covariate : covariates)
      covariate = std::clamp(covariate, -kWildCovariate, kWildCovariate);
    return covariates;
  }

  ErrorPattern LearnShape(const std::vector<double>& covariates) const {
    std::vector<double> sizes(rows_.size * shapes_);
    std::vector<double> weights(sizes.size());
    for (int64_t row = 0; row < rows_.size; ++row) {
      std::vector<double> known(shapes_);
      for (int64_t output = 0; output < outputs_; ++output) {
        if (std::isnan(Error(row, output))) continue;
        const int64_t at = row * shapes_ + ShapeOf(output);
        sizes[at] +=
            (Error(row, output) / mean_errors_[output] - sizes[at]) / ++known[ShapeOf(output)];
        weights[at] = rows_.weights[row];
      }
    }
    return {{CovariateRows(covariates), Matrix(sizes.data(), rows_.size, shapes_),
             Matrix(weights.data(), rows_.size, shapes_)},
            rows_.groups,
            static_cast<uint64_t>(settings_.seed),
            threads_};
  }

  // Brings the folds' disagreement into the logarithms. Returns its share of each output's squared
  // error. Folds that lacked the model's filled rows swing between levels where the model does
  // not, so they are heard only outside the rows' range.
  std::vector<double> AddDisagreement(const std::vector<double>& points,
                                      const std::vector<double>& values, int64_t near,
                                      std::vector<double>& logarithms) const {
    std::vector<double> shares(outputs_);
    if (fit_.summary.fold_networks.empty()) return shares;
    const Matrix x(points.data(), std::ssize(values) / outputs_, model_.features());
    const std::vector<double> all = FoldVariances(fit_.summary, x, values, relative_, mean_errors_);
    for (int64_t shape = 0; shape < shapes_; ++shape) {
      std::vector<double> sizes = ColumnOfRows(logarithms, shapes_, shape);
      std::vector<double> variances(x.rows);
      for (int64_t output = 0; output < outputs_; ++output) {
        if (ShapeOf(output) != shape) continue;
        const std::vector<double> own = ColumnOfRows(all, outputs_, output);
        AddScaled(variances, 1 / OutputsLike(output), own);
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
      for (int64_t row = 0; row < x.rows; ++row) logarithms[row * shapes_ + shape] = sizes[row];
    }
    return shares;
  }

  SmallRegression Copied(const std::vector<double>& points, int64_t near,
                         const std::vector<double>& targets) const {
    const int64_t count = std::ssize(targets) / shapes_;
    std::vector<double> weights(targets.size(), kWeightOfBoxPoint);
    std::fill_n(weights.begin(), near * shapes_, 1);
    const int64_t width = std::clamp(model_.parameter_count() / (model_.features() + outputs_),
                                     kLeastSpreadWidth, kMostSpreadWidth);
    SmallRegression copy(space_.columns(), width, shapes_, false, settings_.seed);
    const std::vector<double> scaled = space_.Scaled(points);
    copy.Train({Matrix(scaled.data(), count, space_.columns()),
                Matrix(targets.data(), count, shapes_), Matrix(weights.data(), count, shapes_)},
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
          copy.parameters()[last + at / outputs_ * shapes_ + ShapeOf(at % outputs_)];
    }
    return stack;
  }

  bool IsOfPieces(int64_t output) const {
    if (model_.output_groups() == nullptr) return model_.pieces() != nullptr;
    return std::ranges::any_of(model_.output_groups()->all(), [&](const auto& group) {
      return std::holds_alternative<Pieces>(group.function) &&
             std::ranges::binary_search(group.outputs, output);
    });
  }

  // Of the held-out squared error. An average is rid of the folds' own variance, and a single
  // network of about half of it, by having more rows. Polished and validated errors need no such
  // guess, and nor do those of pieces, which were tested with nearly all the rows.
  double ShareLeft(int64_t output, double share_of_disagreement) const {
    const FitSummary& summary = fit_.summary;
    if (summary.held_out_are_validation_rows || summary.filled ||
        HasUnpolishedErrors(summary, output) || IsOfPieces(output)) {
      return 1;
    }
    // Mini-batch members have shorter runs than the folds, so for them the low estimate is kept.
    if (summary.optimizer == Optimizer::kLevenbergMarquardt && !summary.fold_networks.empty()) {
      share_of_disagreement /= MedianOverTrueVariance(summary.fold_networks.size());
    }
    const bool single = settings_.members.value_or(settings_.hidden ? 1 : 2) == 1;
    return std::max(kLeastShareLeft, 1 - (single ? 0.5 : 1) * share_of_disagreement);
  }

  std::vector<HeldOutScore> Scores(int64_t output, const std::vector<double>& logarithms,
                                   const std::vector<int64_t>& neighbours) const {
    const auto score = [&](int64_t row) {
      return rows_.errors[row * outputs_ + output] /
             (mean_errors_[output] * std::exp(logarithms[row * shapes_ + ShapeOf(output)]));
    };
    std::vector<HeldOutScore> scores;
    for (int64_t row = 0; row < rows_.size; ++row) {
      if (std::isnan(Error(row, output))) continue;
      const double beside = std::isnan(Error(neighbours[row], output)) ? 0 : score(neighbours[row]);
      scores.push_back({score(row), rows_.weights[row], rows_.groups[row], beside});
    }
    return scores;
  }

  Spread Calibrated(const SmallRegression& copy, const std::vector<double>& logarithms,
                    const std::vector<double>& own_shares, Box limits,
                    std::vector<std::string>* warnings) const {
    const std::vector<double> scaled = space_.Scaled(rows_.features);
    const std::vector<int64_t> neighbours =
        NeighboursInGroups(Matrix(scaled.data(), rows_.size, space_.columns()), rows_.groups);
    std::vector<Scaling::Column> sizes;
    std::vector<double> factors;
    std::optional<std::string> warning;
    for (int64_t output = 0; output < outputs_; ++output) {
      const std::vector<HeldOutScore> scores = Scores(output, logarithms, neighbours);
      Calibration calibration = Calibrate(scores);
      if (!warning) warning = WarningOf(calibration, std::ssize(scores));
      const double root = RootMeanSquare(scores);
      // Errors that are all 0 get an interval as wide as rounding.
      for (double& factor : calibration.factors) factor = root > 0 ? factor / root : factor + 1;
      Append(factors, calibration.factors);
      const double left = ShareLeft(output, own_shares[output]);
      const double deviation = (root > 0 ? root : 1) * std::sqrt(left);
      sizes.push_back({std::log(mean_errors_[output] * deviation), 1, true});
    }
    if (warning && warnings != nullptr) warnings->push_back(*warning);
    Network network = space_.Reading(ForAllOutputs(copy));
    network.SetOutputScaling(Scaling(std::move(sizes)));
    Model model(std::move(network));
    if (model_.encoding() != nullptr) model = Model(*model_.encoding(), std::move(model));
    return {std::move(model), relative_, IntervalLevels(), std::move(factors), std::move(limits)};
  }

  const TableFit& fit_;
  const Model& model_;
  HeldOutRows rows_;
  std::vector<bool> relative_;
  const FitSettings& settings_;
  int threads_;
  int64_t outputs_;
  FeatureSpace space_;
  std::vector<double> mean_errors_;
  std::vector<int64_t> shape_of_output_;
  int64_t shapes_ = 0;
  std::vector<double> outputs_in_shape_;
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
  return SpreadLearner(fit, std::move(rows), std::move(relative), settings, monitor.threads())
      .Learn(TargetLimits(fit.model, data.training, monitor.team()), warnings);
}

}  // namespace uat
