#include "fit/encoding/learnt_codes.h"

#include "base/indices.h"
#include "base/random.h"
#include "base/vectors.h"
#include "fit/coordinates.h"
#include "fit/encoding/code_posteriors.h"
#include "fit/encoding/label_counts.h"
#include "fit/folds.h"
#include "fit/standardize.h"
#include "kernels/lapack.h"
#include "network/derivatives.h"

namespace uat {
namespace {

// A row's code lacks one part of its label's rows, so more parts bring it nearer to the model's.
constexpr int64_t kCodeParts = 16;
// The residuals hardly fall after this many rounds.
constexpr int kCodeRounds = 12;
// These last ones use cross-fitted means, which have less noise than draws.
constexpr int kRoundsOfMeans = 3;

// These bound the work, which is a few seconds at most and cannot be interrupted.
constexpr int64_t kRowsForCodes = 500'000;
constexpr int64_t kResidualsForPilot = 5000;
constexpr int64_t kLeastRowsForPilot = 200;
constexpr int64_t kPilotWeights = 300;
constexpr int64_t kLeastPilotWidth = 3;
constexpr int64_t kMostPilotWidth = 16;
constexpr int64_t kMostSecondOrderPilot = 1000;  // parameters
constexpr int64_t kPilotSteps = 12;
constexpr int64_t kMostMoments = 256;  // of a label's residuals, for the first codes

// The least variance of a standardised residual, which keeps the normal equations well conditioned.
constexpr double kLeastCodeVariance = 1e-10;

// One row as the small network sees it.
struct Linearized {
  int64_t row;
  std::span<const double> inputs;
  std::span<const double> residuals;  // of each output
  std::span<const double> weights;    // 0 for a gap
  Matrix<const double> jacobian;
};

class CodeLearner {
 public:
  CodeLearner(const Data& data, Matrix<double> features, const FitSettings& settings,
              const Monitor& monitor, FunctionRef<bool(int64_t)> includes)
      : observations_(WithoutSlopes(data.training)),
        encoding_(*data.training.encoding),
        features_(features),
        monitor_(monitor.team(), {.threads = monitor.threads()}, nullptr),
        random_(Random::Mix(settings.seed)),
        coordinates_(RawCoordinates(data, settings)),
        all_(Samples(observations_, coordinates_, monitor.team()).Where(includes)),
        samples_(Thinned(all_, kRowsForCodes, random_.Bits())),
        groups_(all_, random_.Bits()),
        inputs_(encoding_.all()) {
    if (std::exchange(coordinates_.counts, false)) coordinates_.outputs = Scaling(all_.outputs());
    coordinates_.outputs = Standardized(coordinates_.outputs, all_, observations_.targets);
    coordinates_.inputs = Standardized(coordinates_.inputs, all_, observations_.inputs);
    coordinates_.inputs = WithFeatureScales(all_);
  }

  Encoding Learn(std::span<const int64_t> categories) {
    const Network without_codes = FitPilot({});
    for (const int64_t input : categories) {
      SetCodes(input, FirstCodes(without_codes, input).Draws(random_));
    }
    std::vector<double> parameters;
    for (int round = 0; round < kCodeRounds; ++round) {
      const Network pilot = FitPilot(std::move(parameters));
      for (const int64_t input : categories) {
        const CodePosteriors posteriors = ImprovedCodes(pilot, input);
        const bool draws = round < kCodeRounds - kRoundsOfMeans;
        SetCodes(input, draws ? posteriors.Draws(random_) : posteriors.CrossFittedMeans());
      }
      parameters = pilot.parameters();
    }
    return Encoding(inputs_);
  }

 private:
  static Observations WithoutSlopes(Observations observations) {
    observations.jacobians = {};
    return observations;
  }

  // The pilot is the small network of step 1, in the layers' coordinates. With no parameters it
  // starts at random. It has one layer of softplus units, which is nearly linear in the codes; deep
  // tanh layers would fold them into needless directions.
  Network FitPilot(std::vector<double> parameters) {
    const int64_t width = std::clamp(kPilotWeights / (samples_.inputs() + samples_.outputs()),
                                     kLeastPilotWidth, kMostPilotWidth);
    const Architecture layers = Architecture::Uniform(samples_.inputs(), {&width, 1},
                                                      samples_.outputs(), {Activation::kSoftplus});
    const Samples rows =
        Thinned(samples_, std::max(kLeastRowsForPilot, kResidualsForPilot / samples_.outputs()), 0);
    Method method{.steps = kPilotSteps, .evidence = Evidence::kCautious};
    if (layers.parameter_count() > kMostSecondOrderPilot) method.optimizer = Optimizer::kLbfgs;
    Run run{.parameters =
                parameters.empty() ? RandomStart(layers, random_) : std::move(parameters)};
    Optimize(
        {layers, {rows.Residuals(std::vector<Loss>(rows.outputs()))}, {penalty_, true}, monitor_},
        method, run);
    penalty_ = run.penalty;
    return {layers, std::move(run.parameters), {.threads = monitor_.threads()}};
  }

  void ForEachRow(const Network& pilot, FunctionRef<void(const Linearized&)> visit) const {
    constexpr int64_t kEntriesAtOnce = 1 << 18;
    const int64_t inputs = samples_.inputs();
    const int64_t outputs = samples_.outputs();
    const int64_t chunk = CeilDivide(kEntriesAtOnce, inputs * outputs);
    for (int64_t first = 0; first < samples_.size(); first += chunk) {
      const int64_t rows = std::min(chunk, samples_.size() - first);
      const std::vector<int64_t> positions = Consecutive(rows, first);
      std::vector<double> storage(rows * (inputs + 3 * outputs + inputs * outputs));
      const Matrix x(storage.data(), rows, inputs);
      const Matrix y(x[rows], rows, outputs);
      const Matrix residuals(y[rows], rows, outputs);
      const Matrix weights(residuals[rows], rows, outputs);
      const Matrix jacobians(weights[rows], rows, inputs * outputs);
      samples_.GatherInputs(positions, x);
      samples_.GatherTargets(positions, kValues, residuals, weights);
      Jacobian<double>(pilot, x, y, jacobians);
      for (int64_t index = 0; index < rows; ++index) {
        AddScaled(residuals.Row(index), -1, y.Row(index));
        visit({samples_.Row(first + index), x.Row(index), residuals.Row(index), weights.Row(index),
               Matrix<const double>(jacobians[index], outputs, inputs)});
      }
    }
  }

  // One over each output's mean squared residual.
  std::vector<double> Precisions(const Network& pilot) const {
    const int64_t outputs = samples_.outputs();
    std::vector<double> sums(2 * outputs);
    ForEachRow(pilot, [&](const Linearized& at) {
      for (int64_t output = 0; output < outputs; ++output) {
        sums[output] += at.weights[output];
        sums[outputs + output] += at.weights[output] * std::pow(at.residuals[output], 2);
      }
    });
    monitor_.team().Sum(sums);
    for (int64_t output = 0; output < outputs; ++output) {
      const double squares = std::max(sums[outputs + output], kLeastCodeVariance * sums[output]);
      if (squares > 0) sums[output] /= squares;
    }
    sums.resize(outputs);
    return sums;
  }

  int64_t LevelAt(int64_t row, int64_t input) const {
    return CheckedLevel(inputs_[input], observations_.unencoded(row, input));
  }

  // Each residual by itself, and then times each feature, in units of its deviation.
  static void WriteMoments(const Linearized& at, std::span<const double> precisions,
                           std::span<double> moments) {
    for (size_t index = 0; index < moments.size(); ++index) {
      const size_t output = index % precisions.size();
      const size_t factor = index / precisions.size();
      moments[index] = std::sqrt(at.weights[output] * precisions[output]) * at.residuals[output] *
                       (factor == 0 ? 1 : at.inputs[factor - 1]);
    }
  }

  CodePosteriors FirstCodes(const Network& pilot, int64_t input) const {
    const std::vector<double> precisions = Precisions(pilot);
    const int64_t levels = inputs_[input].levels();
    std::vector<double> moments(
        std::min(kMostMoments, samples_.outputs() * (1 + samples_.inputs())));
    std::vector<double> storage(levels * moments.size());
    const Matrix sums(storage.data(), levels, std::ssize(moments));
    ForEachRow(pilot, [&](const Linearized& at) {
      WriteMoments(at, precisions, moments);
      AddScaled(sums.Row(LevelAt(at.row, input)), 1, moments);
    });
    monitor_.team().Sum(storage);
    // Now chance gives each level's sums a variance of 1.
    const std::vector<double> counts = LevelCounts(samples_, input, inputs_[input]);
    for (int64_t level = 0; level < levels; ++level) {
      Multiply(sums.Row(level), 1 / std::sqrt(std::max(1.0, counts[level])));
    }
    const std::vector<double> singular_values = RightSingularVectors(sums);

    CodePosteriors posteriors(levels, kCodeParts);
    ForEachRow(pilot, [&](const Linearized& at) {
      WriteMoments(at, precisions, moments);
      for (int64_t axis = 0;
           axis < std::min<int64_t>(kLearntCodeWidth, std::ssize(singular_values)); ++axis) {
        // The deviation of the levels' means along this axis.
        Code slopes{};
        slopes[axis] =
            singular_values[axis] / std::sqrt(static_cast<double>(samples_.total_rows()));
        posteriors.Observe(LevelAt(at.row, input), groups_.PartOf(at.row, kCodeParts), slopes,
                           Dot(sums.Row(axis), moments), 1);
      }
    });
    posteriors.SumOverTeam(monitor_.team());
    return posteriors;
  }

  CodePosteriors ImprovedCodes(const Network& pilot, int64_t input) const {
    const std::vector<double> precisions = Precisions(pilot);
    const int64_t first = encoding_.offset(input);
    CodePosteriors posteriors(inputs_[input].levels(), kCodeParts);
    ForEachRow(pilot, [&](const Linearized& at) {
      const int64_t part = groups_.PartOf(at.row, kCodeParts);
      for (int64_t output = 0; output < samples_.outputs(); ++output) {
        Code slopes{};
        std::copy_n(at.jacobian[output] + first, kLearntCodeWidth, slopes.begin());
        const double value =
            at.residuals[output] + Dot(slopes, at.inputs.subspan(first, kLearntCodeWidth));
        posteriors.Observe(LevelAt(at.row, input), part, slopes, value,
                           at.weights[output] * precisions[output]);
      }
    });
    posteriors.SumOverTeam(monitor_.team());
    return posteriors;
  }

  // `given` is as CodePosteriors gives them.
  void SetCodes(int64_t input, const std::vector<Code>& given) {
    const Matrix table(given.data(), inputs_[input].levels(), kCodeParts + 1);
    for (int64_t position = 0; position < all_.size(); ++position) {
      const int64_t row = all_.Row(position);
      std::ranges::copy(table[LevelAt(row, input)][groups_.PartOf(row, kCodeParts)],
                        features_[row] + encoding_.offset(input));
    }
    const Matrix codes(inputs_[input].codes.data(), table.rows, kLearntCodeWidth);
    for (int64_t level = 0; level < table.rows; ++level) {
      if (!std::isnan(codes[level][0])) std::ranges::copy(table[level][kCodeParts], codes[level]);
    }
  }

  Observations observations_;
  const Encoding& encoding_;
  Matrix<double> features_;
  Monitor monitor_;
  Random random_;
  Coordinates coordinates_;
  Samples all_;
  Samples samples_;
  Groups groups_;
  std::vector<InputEncoding> inputs_;
  double penalty_ = 0;
};

}  // namespace

Encoding LearnCodes(const Data& data, Matrix<double> features, std::span<const int64_t> categories,
                    const FitSettings& settings, const Monitor& monitor,
                    FunctionRef<bool(int64_t)> includes) {
  return CodeLearner(data, features, settings, monitor, includes).Learn(categories);
}

}  // namespace uat
