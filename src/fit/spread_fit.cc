#include "fit/spread_fit.h"

#include <limits>

#include "base/random.h"
#include "base/vectors.h"
#include "fit/calibration.h"
#include "fit/error_shape.h"
#include "fit/held_out_rows.h"
#include "fit/spread_points.h"
#include "model/evaluate.h"
#include "network/blend.h"

namespace uat {
namespace {

constexpr size_t kLeastHeldOutTargets = 4;
// More outputs than this share one pattern, each at its own size.
constexpr int64_t kMostOwnShapes = 4;

// The network has no more weights than the model, within these widths. The least is one vector.
constexpr int64_t kLeastSpreadWidth = 8;
constexpr int64_t kMostSpreadWidth = 16;
constexpr int64_t kSpreadSteps = 30;
// Points near the rows, for each row and at an effort of 1. A third as many fill the box.
constexpr double kPointsForHeldOutRow = 3;
constexpr double kLeastNearPoints = 300;
constexpr double kMostNearPoints = 1500;
constexpr double kWeightOfBoxPoint = 0.1;

// The disagreement of a few networks is near zero in places by chance alone.
constexpr double kLeastDisagreement = 0.2;
constexpr double kMostDisagreement = 1e12;
// Its share of the variance near the rows. Some is always kept, for it to grow from far away.
constexpr double kLeastShareOfDisagreement = 0.01;
constexpr double kMostShareOfDisagreement = 0.5;
// The final model is taken to have at least this share of the folds' squared error.
constexpr double kLeastShareLeft = 0.5;

constexpr double kWildCovariate = 4;  // deviations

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
        shapes_(outputs_ <= kMostOwnShapes ? outputs_ : 1),
        space_(model_, Matrix(rows_.features.data(), rows_.size, model_.features())) {
    const double total = std::reduce(rows_.weights.begin(), rows_.weights.end());
    Multiply(rows_.weights, static_cast<double>(rows_.size) / total);
    for (int64_t output = 0; output < outputs_; ++output) mean_errors_.push_back(MeanError(output));
  }

  Spread Learn() const {
    const std::vector<double> covariates = Covariates(rows_.features, rows_.predictions);
    const ErrorShape shape = LearnShape(covariates);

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
    return Calibrated(copy, logarithms, own_shares);
  }

 private:
  int64_t ShapeOf(int64_t output) const { return shapes_ == 1 ? 0 : output; }
  double OutputsInShape() const { return shapes_ == 1 ? static_cast<double>(outputs_) : 1; }
  double Error(int64_t row, int64_t output) const { return rows_.errors[row * outputs_ + output]; }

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
        if (std::isfinite(value)) means[ShapeOf(output)] += value / OutputsInShape();
      }
      Append(covariates, means);
    }
    for (double& covariate : covariates)
      covariate = std::clamp(covariate, -kWildCovariate, kWildCovariate);
    return covariates;
  }

  ErrorShape LearnShape(const std::vector<double>& covariates) const {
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

  // The variance among the folds' networks and the model at each point, [points, shapes], in units
  // of the mean error.
  std::vector<double> Disagreement(const std::vector<double>& points,
                                   const std::vector<double>& values) const {
    const std::vector<Network>& networks = fit_.summary.fold_networks;
    const Matrix x(points.data(), std::ssize(values) / outputs_, model_.features());
    std::vector<double> sums(values.size());
    std::vector<double> squares(values.size());
    for (const Network& network : networks) {
      const std::vector<double> own = Predictions(network, x);
      for (size_t at = 0; at < own.size(); ++at) {
        const size_t output = at % outputs_;
        const double apart =
            relative_[output] ? std::log(own[at] / values[at]) : own[at] - values[at];
        sums[at] += apart / mean_errors_[output];
        squares[at] += std::pow(apart / mean_errors_[output], 2);
      }
    }
    const auto count = static_cast<double>(networks.size());
    std::vector<double> variances(x.rows * shapes_);
    for (int64_t at = 0; at < std::ssize(values); ++at) {
      const double variance = (squares[at] - sums[at] * sums[at] / (count + 1)) / count;
      variances[at / outputs_ * shapes_ + ShapeOf(at % outputs_)] +=
          std::fmin(variance, std::numeric_limits<float>::max()) / OutputsInShape();
    }
    return variances;
  }

  // Lets the disagreement stand for its share of the variance. Returns those shares.
  std::vector<double> AddDisagreement(const std::vector<double>& points,
                                      const std::vector<double>& values, int64_t near,
                                      std::vector<double>& logarithms) const {
    std::vector<double> shares(shapes_);
    if (fit_.summary.fold_networks.empty()) return shares;
    const std::vector<double> variances = Disagreement(points, values);
    for (int64_t shape = 0; shape < shapes_; ++shape) {
      // Medians, since a few points far from the rows would make the means.
      std::vector<double> of_near;
      std::vector<double> ratios;
      for (int64_t at = shape; at < near * shapes_; at += shapes_) {
        of_near.push_back(variances[at]);
        // A normal variance is π/2 times the square of the mean size.
        ratios.push_back(variances[at] * std::exp(-2 * logarithms[at]) / (std::numbers::pi / 2));
      }
      const double typical = Quantile(of_near, 0.5);
      if (!std::isnormal(typical)) continue;
      const double ratio = Quantile(ratios, 0.5);
      shares[shape] = ratio;
      const double share = std::clamp(ratio, kLeastShareOfDisagreement, kMostShareOfDisagreement);
      const double level = std::exp(2 * Quantile(Strided(logarithms, shape, near), 0.5));
      for (size_t at = shape; at < logarithms.size(); at += shapes_) {
        const double excess =
            std::clamp(variances[at] / typical, kLeastDisagreement, kMostDisagreement);
        const double own = std::exp(2 * logarithms[at]);
        logarithms[at] = std::log((1 - share) * own + share * excess * level) / 2;
      }
    }
    return shares;
  }

  std::vector<double> Strided(const std::vector<double>& values, int64_t shape,
                              int64_t rows) const {
    std::vector<double> column(rows);
    for (int64_t row = 0; row < rows; ++row) column[row] = values[row * shapes_ + shape];
    return column;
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

  // Of the held-out squared error. An average is rid of the folds' own variance, and a single
  // network of about half of it, by having more rows. Polished and validated errors need no such
  // guess.
  double ShareLeft(double share_of_disagreement) const {
    if (fit_.summary.held_out_are_validation_rows || fit_.summary.rough_held_out) return 1;
    const bool single = settings_.members.value_or(settings_.hidden ? 1 : 2) == 1;
    return std::max(kLeastShareLeft, 1 - (single ? 0.5 : 1) * share_of_disagreement);
  }

  Spread Calibrated(const SmallRegression& copy, const std::vector<double>& logarithms,
                    const std::vector<double>& own_shares) const {
    std::vector<Scaling::Column> sizes;
    std::vector<double> factors;
    for (int64_t output = 0; output < outputs_; ++output) {
      std::vector<HeldOutScore> scores;
      for (int64_t row = 0; row < rows_.size; ++row) {
        if (std::isnan(Error(row, output))) continue;
        const double size =
            mean_errors_[output] * std::exp(logarithms[row * shapes_ + ShapeOf(output)]);
        scores.push_back({Error(row, output) / size, rows_.weights[row], rows_.groups[row]});
      }
      const double root = RootMeanSquare(scores);
      const double deviation = root > 0 ? root : 1;
      for (HeldOutScore& score : scores) score.value = root > 0 ? score.value / root : 1;
      const double left = ShareLeft(own_shares[ShapeOf(output)]);
      sizes.push_back({std::log(mean_errors_[output] * deviation * std::sqrt(left)), 1, true});
      Append(factors, ConformalFactors(std::move(scores)));
    }
    Network network = space_.Reading(ForAllOutputs(copy));
    network.SetOutputScaling(Scaling(std::move(sizes)));
    Model model(std::move(network));
    if (model_.encoding() != nullptr) model = Model(*model_.encoding(), std::move(model));
    return {std::move(model), relative_, IntervalLevels(), std::move(factors)};
  }

  const TableFit& fit_;
  const Model& model_;
  HeldOutRows rows_;
  std::vector<bool> relative_;
  const FitSettings& settings_;
  int threads_;
  int64_t outputs_;
  int64_t shapes_;
  FeatureSpace space_;
  std::vector<double> mean_errors_;
};

}  // namespace

std::optional<Spread> FitSpread(const Data& data, const TableFit& fit, const FitSettings& settings,
                                const Monitor& monitor) {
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
      .Learn();
}

}  // namespace uat
