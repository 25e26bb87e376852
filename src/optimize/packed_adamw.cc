#include "optimize/packed_adamw.h"

#include <numeric>

namespace uat {
namespace {

constexpr double kMostCopiedBytes = 32 << 20;
// A few passes over the rows do not pay for copying them.
constexpr int64_t kLeastEpochsOnCopy = 4;
// Steps of more multiply-adds than this are worth sharing among threads.
constexpr double kMostPackedStepWork = 2e7;

Architecture TrainedLayers(const Architecture& all, const MiniBatches& method) {
  return Architecture(
      {all.layers().begin() + (method.fixed_first_layer ? 1 : 0), all.layers().end()});
}

int64_t BatchesInEpoch(const Problem& problem, const MiniBatches& method) {
  return CeilDivide(problem.terms.front().examples.size(), method.batch_size);
}

// The padding of a narrow layer's inputs repeats a unit, and so earns a gradient.
void ZeroPadding(Matrix<float> matrix) {
  for (int64_t row = 0; row < matrix.rows; ++row) {
    std::fill(matrix[row] + matrix.columns, matrix[row + 1], 0.0F);
  }
}

// For each parameter, `end` if its sign allows that, or else 0.
std::vector<double> LimitsToward(double end, std::span<const Sign> signs) {
  std::vector<double> limits(signs.size(), end);
  Project(signs, limits);
  return limits;
}

// The layout of the weights that the update changes. The other one is transposed from it.
Matrix<float> UpdatedWeights(const PackedLayer<float>& layer) {
  return layer.narrow ? layer.transposed : layer.weights;
}

void Clamp(Matrix<float> weights, Matrix<const float> least, Matrix<const float> most) {
  for (int64_t at = 0; at < weights.rows * weights.stride; ++at) {
    weights.data[at] = std::min(std::max(weights.data[at], least.data[at]), most.data[at]);
  }
}

}  // namespace

bool PackedAdamW::Suits(const Problem& problem, const Method& method) {
  const MiniBatches& batches = method.mini_batches;
  const Term& term = problem.terms.front();
  const bool plain = method.optimizer == Optimizer::kAdamW && batches.in_float && batches.shuffle &&
                     problem.monitor.team().alone() && problem.penalty.strength == 0 &&
                     problem.terms.size() == 1 && term.blocks.size() == 1 &&
                     term.slope_blocks() == 0;
  if (!plain) return false;
  const Architecture layers = TrainedLayers(problem.architecture, batches);
  const auto row_bytes = static_cast<double>(sizeof(float) * problem.architecture.inputs() +
                                             sizeof(double) * (2 * layers.outputs() + 1));
  const auto batch_rows = static_cast<double>(std::min(batches.batch_size, term.examples.size()));
  const int64_t rows_visited = method.steps * method.mini_batches.batch_size;
  return rows_visited >= kLeastEpochsOnCopy * term.examples.size() &&
         row_bytes * static_cast<double>(term.examples.size()) <= kMostCopiedBytes &&
         kGradientWork * static_cast<double>(layers.parameter_count()) * batch_rows <=
             kMostPackedStepWork;
}

PackedAdamW::PackedAdamW(const Problem& problem, const Method& method,
                         std::span<const double> start)
    : problem_(problem),
      method_(method.mini_batches),
      rows_(problem.terms.front().examples.size()),
      batches_in_epoch_(BatchesInEpoch(problem, method_)),
      random_(Random::Mix(method.seed)),
      order_(rows_),
      parameters_(start.begin(), start.end()),
      layers_(TrainedLayers(problem.architecture, method_)),
      packed_(layers_, start.last(layers_.parameter_count())),
      tape_(packed_, packed_.tile_rows()),
      gradient_(packed_),
      first_moments_(packed_),
      second_moments_(packed_),
      inputs_(rows_ * problem.architecture.inputs()),
      targets_(rows_ * layers_.outputs()),
      weights_(rows_ * layers_.outputs()) {
  std::iota(order_.begin(), order_.end(), 0);
  const Examples& examples = problem.terms.front().examples;
  examples.GatherInputs(order_, Matrix(inputs_.data(), rows_, problem.architecture.inputs()));
  examples.GatherTargets(order_, kValues, {targets_.data(), rows_, layers_.outputs()},
                         {weights_.data(), rows_, layers_.outputs()});
  if (!problem.signs.empty()) {
    const std::span<const Sign> signs = problem.signs.last(layers_.parameter_count());
    least_.emplace(layers_, LimitsToward(std::numeric_limits<float>::lowest(), signs));
    most_.emplace(layers_, LimitsToward(std::numeric_limits<float>::max(), signs));
  }
  if (!method_.fixed_first_layer) return;
  first_layer_.emplace(Architecture({problem.architecture[0]}), start);
  batch_inputs_.resize(packed_.tile_rows() * first_layer_->inputs());
}

// What the first trained layer is given for these rows.
Matrix<const float> PackedAdamW::Features(std::span<const int64_t> positions) {
  const Matrix<float> features = tape_.Inputs(std::ssize(positions));
  const Matrix<float> inputs =
      first_layer_ ? Matrix(batch_inputs_.data(), features.rows, first_layer_->inputs()) : features;
  for (int64_t row = 0; row < inputs.rows; ++row) {
    std::copy_n(&inputs_[positions[row] * inputs.columns], inputs.columns, inputs[row]);
  }
  if (first_layer_) first_layer_->Forward(0, inputs, features);
  return features;
}

// An epoch's batches are of equal size, since a short last one would make a noisy step.
double PackedAdamW::Step(double rate) {
  problem_.monitor.Check();
  const int64_t batch = steps_++ % batches_in_epoch_;
  if (batch == 0) random_.Shuffle(order_);
  const int64_t first = batch * rows_ / batches_in_epoch_;
  const int64_t rows = (batch + 1) * rows_ / batches_in_epoch_ - first;
  const int64_t tile_rows = CeilDivide(rows, CeilDivide(rows, packed_.tile_rows()));
  double loss = 0;
  for (int64_t done = 0; done < rows; done += tile_rows) {
    loss += AddGradient(std::span(order_).subspan(first + done, std::min(tile_rows, rows - done)));
  }
  Update(rate, rows);
  return problem_.terms.front().blocks.front().weight * loss /
         static_cast<double>(rows * layers_.outputs());
}

// Returns the sum of the rows' losses.
double PackedAdamW::AddGradient(std::span<const int64_t> positions) {
  const Matrix<float> values = tape_.Forward(Features(positions));
  double sum = 0;
  for (int64_t output = 0; output < values.columns; ++output) {
    const Loss loss = problem_.terms.front().blocks.front().losses[output];
    for (int64_t row = 0; row < values.rows; ++row) {
      const int64_t at = positions[row] * values.columns + output;
      float& value = values[row][output];
      sum += weights_[at] * loss.Value(value, targets_[at]);
      value = static_cast<float>(weights_[at] * loss.Slope(value, targets_[at]));
    }
  }
  Backward(tape_, &gradient_);
  return sum;
}

// The gradient is a sum over the batch, and the moments lack their corrections for bias. Both are
// made up for in the rate and in epsilon.
void PackedAdamW::Update(double rate, int64_t rows) {
  const auto steps = static_cast<double>(steps_);
  const double root = std::sqrt(1 - std::pow(method_.beta2, steps));
  const double terms =
      static_cast<double>(rows * layers_.outputs()) / problem_.terms.front().blocks.front().weight;
  const AdamWStep step{.beta1 = method_.momentum,
                       .beta2 = method_.beta2,
                       .keep = 1 - rate * method_.weight_decay,
                       .rate = rate * root / (1 - std::pow(method_.momentum, steps)),
                       .epsilon = std::max<double>(method_.epsilon * root * terms,
                                                   std::numeric_limits<float>::min())};
  const SimdKernels<float>& simd = Simd<float>();
  for (int64_t index = 0; index < packed_.depth(); ++index) {
    const PackedLayer<float>& layer = packed_[index];
    simd.adamw(step, UpdatedWeights(layer), gradient_.Weights(index), first_moments_.Weights(index),
               second_moments_.Weights(index));
    if (least_) {
      Clamp(UpdatedWeights(layer), UpdatedWeights((*least_)[index]),
            UpdatedWeights((*most_)[index]));
    }
    if (layer.narrow) ZeroPadding(layer.transposed);
    // No gradient goes back through the first layer.
    if (index > 0 && !layer.narrow) simd.transpose(layer.weights, layer.transposed);
    if (!layers_[index].has_bias) continue;
    simd.adamw(step, {layer.bias, 1, layer.outputs()}, gradient_.Bias(index),
               first_moments_.Bias(index), second_moments_.Bias(index));
  }
}

std::span<const double> PackedAdamW::Parameters() {
  double* const trained = std::span(parameters_).last(layers_.parameter_count()).data();
  for (int64_t index = 0; index < packed_.depth(); ++index) {
    const PackedLayer<float>& layer = packed_[index];
    if (layer.narrow) Simd<float>().transpose(layer.transposed, layer.weights);
    Copy(layer.weights, layers_.Weights(trained, index));
    const std::span<double> bias = layers_.Bias(trained, index);
    std::copy_n(layer.bias, bias.size(), bias.begin());
  }
  return parameters_;
}

}  // namespace uat
