#include "network/backward.h"

#include <algorithm>

#include "network/chain_rule.h"
#include "network/forward.h"
#include "platform/parallel.h"

namespace uat {
namespace {

// A block is long enough to pay for adding it to the total, and short enough for float to sum.
constexpr int64_t kLeastTilesInBlock = 2;
constexpr int64_t kMostTilesInBlock = 8;
constexpr int64_t kBlocksForBalance = 8;

template <class T>
struct Worker {
  Worker(const Packed<T>& packed, int64_t rows)
      : tape(packed, rows), sum(packed), outputs(rows * packed.outputs()) {}

  Tape<T> tape;
  GradientSum<T> sum;
  std::vector<T> outputs;
  double loss = 0;
};

// Replaces the last layer's values by the gradients for them.
template <class T>
void Seed(const Scaling& scaling, int64_t first, OutputGradient<T> output_gradient,
          Matrix<T> values, Worker<T>& worker) {
  const Matrix<T> y(worker.outputs.data(), values.rows, values.columns);
  scaling.UnscaleTile<T>(values, y);
  worker.loss += output_gradient(first, y, values);
  if (!scaling.identity()) PullThroughOutputScaling<T>(scaling, y, values);
}

template <class T>
void InputGradient(const Scaling& scaling, const Tape<T>& tape, Matrix<const T> x,
                   Matrix<T> gradient) {
  const Matrix<T> scaled = tape.Inputs(x.rows);
  tape.packed().Pull(0, tape.Values(0), scaled);
  PullThroughInputScaling<T>(scaling, x, scaled, gradient);
}

}  // namespace

int64_t BlockRows(int64_t rows, int64_t tile_rows) {
  const int64_t usual = tile_rows * std::clamp(rows / tile_rows / kBlocksForBalance,
                                               kLeastTilesInBlock, kMostTilesInBlock);
  // A few blocks, as in a mini-batch, are made equal and even in number, to share out well.
  const int64_t blocks = CeilDivide(rows, usual);
  return blocks > 1 && blocks < kBlocksForBalance ? CeilDivide(rows, blocks / 2 * 2) : usual;
}

template <class T>
GradientSum<T>::GradientSum(const Packed<T>& packed) : packed_(packed) {
  const auto shape = [](const PackedLayer<T>& layer) {
    return layer.narrow ? layer.transposed : layer.weights;
  };
  int64_t size = packed.SizeOfAllOutputs(1);
  for (const PackedLayer<T>& layer : packed.layers()) {
    size += Arena<T>::SizeOf(shape(layer).rows, shape(layer).columns);
  }
  arena_ = Arena<T>(size);
  arena_.Zero();
  for (const PackedLayer<T>& layer : packed.layers()) {
    weights_.push_back(arena_.Take(shape(layer).rows, shape(layer).columns));
    biases_.push_back(arena_.Take(1, layer.outputs()).data);
  }
}

template <class T>
void GradientSum<T>::AddWeights(int64_t layer, Matrix<const T> before, Matrix<const T> deltas) {
  if (packed_[layer].narrow) std::swap(before, deltas);
  packed_.Multiply({before, true}, deltas, weights_[layer], Update::kAdd);
}

template <class T>
void GradientSum<T>::AddBias(int64_t layer, Matrix<T> deltas, const T* slopes) {
  if (!packed_[layer].narrow) {
    Simd<T>().scale_and_sum(deltas, slopes, biases_[layer]);
    return;
  }
  for (int64_t column = 0; column < deltas.columns; ++column) {
    T sum = 0;
    for (int64_t row = 0; row < deltas.rows; ++row) sum += deltas[row][column];
    biases_[layer][column] += sum;
  }
}

template <class T>
void GradientSum<T>::PullNarrow(const Tape<T>& tape) {
  const int64_t last = packed_.depth() - 1;
  Simd<T>().pull_narrow(
      {tape.Values(last), packed_[last].transposed, weights_[last], biases_[last]},
      tape.Values(last - 1), tape.Slopes(last - 1), biases_[last - 1]);
  AddWeights(last - 1, tape.Before(last - 1), tape.Values(last - 1));
  tape.Pull(last - 1, tape.values());
}

template <class T>
void GradientSum<T>::MoveTo(const Architecture& architecture, std::span<double> gradient) {
  for (int64_t layer = 0; layer < architecture.depth(); ++layer) {
    const Matrix<double> weights = architecture.Weights(gradient.data(), layer);
    const Matrix<T> sums = weights_[layer];
    const bool narrow = packed_[layer].narrow;
    for (int64_t row = 0; row < sums.rows; ++row) {
      for (int64_t column = 0; column < sums.columns; ++column) {
        (narrow ? weights[column][row] : weights[row][column]) += sums[row][column];
      }
    }
    const std::span<double> bias = architecture.Bias(gradient.data(), layer);
    for (size_t unit = 0; unit < bias.size(); ++unit) bias[unit] += biases_[layer][unit];
  }
  arena_.Zero();
}

template <class T>
void Backward(const Tape<T>& tape, GradientSum<T>* sum) {
  int64_t layer = tape.packed().depth() - 1;
  if (sum != nullptr && tape.packed()[layer].narrow) {
    sum->PullNarrow(tape);
    layer -= 2;
  }
  for (; layer >= 0; --layer) StepBack(tape, layer, tape.values(), sum);
}

template <class T>
double Backpropagate(const Network& network, ConstMatrix<T> x, OutputGradient<T> output_gradient,
                     std::span<double> parameter_gradient, Matrix<T> input_gradient) {
  const Packed<T>& packed = network.packed<T>();
  const int64_t tile = packed.tile_rows();
  const int64_t block_rows = BlockRows(x.rows, tile);
  const int64_t blocks = CeilDivide(x.rows, block_rows);
  const double work = kGradientWork * packed.row_work() * static_cast<double>(x.rows);
  const int threads = ThreadsFor(blocks, work, network.settings().threads);
  auto workers = ForEachWorker<Worker<T>>(threads, packed, std::min(tile, x.rows));
  const bool for_parameters = !parameter_gradient.empty();
  const bool for_inputs = input_gradient.data != nullptr;

  const auto sweep = [&](int64_t block, int index) {
    const ScopedFloatMode mode(BatchMode(network));
    Worker<T>& worker = workers[index];
    const int64_t end = std::min((block + 1) * block_rows, x.rows);
    for (int64_t first = block * block_rows; first < end; first += tile) {
      const Matrix<const T> rows = x.Rows(first, std::min(tile, end - first));
      const Matrix<T> values =
          worker.tape.Forward(ScaledInputs(network, rows, worker.tape.Inputs(rows.rows)));
      Seed(network.output_scaling(), first, output_gradient, values, worker);
      if (for_parameters || for_inputs)
        Backward(worker.tape, for_parameters ? &worker.sum : nullptr);
      if (for_inputs) {
        InputGradient(network.input_scaling(), worker.tape, rows,
                      input_gradient.Rows(first, rows.rows));
      }
    }
  };
  double loss = 0;
  std::ranges::fill(parameter_gradient, 0);
  ParallelInOrder(blocks, threads, sweep, [&](int index) {
    loss += std::exchange(workers[index].loss, 0);
    if (for_parameters) workers[index].sum.MoveTo(network.architecture(), parameter_gradient);
  });
  return loss;
}

template <class T>
void Vjp(const Network& network, ConstMatrix<T> x, ConstMatrix<T> output_gradient,
         std::span<double> parameter_gradient, Matrix<T> input_gradient) {
  network.input_scaling().RequireScalable("x", x);
  RequireFinite("output_gradient", output_gradient);
  const auto given = [&](int64_t first, Matrix<const T> y, Matrix<T> gradient) {
    Copy(output_gradient.Rows(first, y.rows), gradient);
    return 0.0;
  };
  Backpropagate<T>(network, x, given, parameter_gradient, input_gradient);
  bool finite = AllFinite(parameter_gradient);
  for (int64_t row = 0; row < input_gradient.rows; ++row)
    finite &= AllFinite(input_gradient.Row(row));
  if (!finite) Fail(Fault::kDiverged, "the gradient overflows, though the data are finite");
}

template class GradientSum<float>;
template class GradientSum<double>;
template void Backward(const Tape<float>&, GradientSum<float>*);
template void Backward(const Tape<double>&, GradientSum<double>*);
template double Backpropagate(const Network&, ConstMatrix<float>, OutputGradient<float>,
                              std::span<double>, Matrix<float>);
template double Backpropagate(const Network&, ConstMatrix<double>, OutputGradient<double>,
                              std::span<double>, Matrix<double>);
template void Vjp(const Network&, ConstMatrix<float>, ConstMatrix<float>, std::span<double>,
                  Matrix<float>);
template void Vjp(const Network&, ConstMatrix<double>, ConstMatrix<double>, std::span<double>,
                  Matrix<double>);

}  // namespace uat
