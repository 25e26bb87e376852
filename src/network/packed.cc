#include "network/packed.h"

#include <algorithm>
#include <utility>

#include "kernels/blas.h"

namespace uat {
namespace {

// Up to this many outputs, dot products beat a product that fills whole vectors with padding.
constexpr int64_t kNarrowOutputs = 4;

// A GEMM call pays for itself past this many rows and this inner size.
constexpr int64_t kFewRows = 4;
constexpr int64_t kFewRowsToPack = 12;
constexpr int64_t kFewInputs = 8;
// A transposed tile is the factor that GEMM packs, and it takes this many units to pay for that.
constexpr int64_t kFewUnitsToPack = 48;

// Tiles are whole blocks of the GEMM kernels' six rows. The largest keeps 64 units' values in the
// first-level cache, unless GEMM packs the weights anew for each; very wide or deep networks take
// fewer rows, to bound the memory.
constexpr int64_t kLeastTileRows = 6;
constexpr int64_t kMostTileRows = 96;
constexpr int64_t kMostTileRowsToPack = 192;
constexpr int64_t kMostTileValues = int64_t{1} << 19;

// An activation costs about as much as this many multiply-adds.
constexpr double kActivationWork = 16;
// Adding across a vector costs about as much as this many vectors of multiply-adds.
constexpr int64_t kSumWork = 5;
// Transposing a value costs about as much as this many multiply-adds.
constexpr int64_t kTransposeWork = 8;

double Work(int64_t inputs, int64_t outputs) {
  return (static_cast<double>(inputs) + kActivationWork) * static_cast<double>(outputs);
}

// The work of a layer's sums as dot products, and on transposed inputs.
template <class T>
double DotWork(const PackedLayer<T>& layer) {
  const int64_t lanes = Simd<T>().lanes;
  return static_cast<double>(layer.outputs() * (RoundUp(layer.inputs(), lanes) + kSumWork * lanes));
}
template <class T>
double TransposedWork(const PackedLayer<T>& layer) {
  return static_cast<double>(layer.inputs() * (layer.outputs() + kTransposeWork));
}

}  // namespace

template <class T>
Packed<T>::Packed(const Architecture& architecture, std::span<const double> parameters,
                  bool force_gemm)
    : force_gemm_(force_gemm) {
  int64_t size = 0;
  for (const Layer& layer : architecture.layers()) {
    size += Arena<T>::SizeOf(layer.inputs + 1, layer.outputs) +
            Arena<T>::SizeOf(layer.outputs, layer.inputs);
  }
  arena_ = Arena<T>(size);
  arena_.Zero();
  for (const Layer& layer : architecture.layers()) {
    layers_.push_back({.weights = arena_.Take(layer.inputs, layer.outputs),
                       .transposed = arena_.Take(layer.outputs, layer.inputs),
                       .bias = arena_.Take(1, layer.outputs).data,
                       .activation = layer.activation});
    row_work_ += Work(layer.inputs, layer.outputs);
  }
  layers_.back().narrow = !force_gemm && depth() > 1 && outputs() <= kNarrowOutputs &&
                          layers_.back().activation.kind == Activation::kIdentity;
  const int64_t rows = kMostTileValues / (inputs() + SizeOfAllOutputs(1));
  tile_rows_ = std::clamp(rows / kLeastTileRows * kLeastTileRows, kLeastTileRows,
                          GemmPacks() ? kMostTileRowsToPack : kMostTileRows);
  Refresh(architecture, parameters);
}

template <class T>
void Packed<T>::Refresh(const Architecture& architecture,
                        std::span<const double> parameters) noexcept {
  const auto pack = [](std::span<const double> row, T* padded) {
    T* const end = std::copy(row.begin(), row.end(), padded);
    std::fill(end, padded + RoundUp(std::ssize(row), Simd<T>().lanes), end[-1]);
  };
  for (int64_t index = 0; index < depth(); ++index) {
    const PackedLayer<T>& layer = layers_[index];
    const Matrix<const double> weights = architecture.Weights(parameters.data(), index);
    for (int64_t input = 0; input < weights.rows; ++input) {
      pack(weights.Row(input), layer.weights[input]);
    }
    for (int64_t output = 0; output < weights.columns; ++output) {
      for (int64_t input = 0; input < weights.rows; ++input) {
        layer.transposed[output][input] = layer.weights[input][output];
      }
    }
    if (architecture[index].has_bias) pack(architecture.Bias(parameters.data(), index), layer.bias);
  }
}

template <class T>
Matrix<T> Packed<T>::TakeOutputs(Arena<T>& arena, int64_t rows, int64_t layer) const {
  Matrix<T> tile = arena.Take(rows, layers_[layer].outputs());
  if (layers_[layer].narrow) tile.stride = tile.columns;
  return tile;
}

template <class T>
int64_t Packed<T>::SizeOfAllOutputs(int64_t rows) const {
  int64_t size = 0;
  for (const PackedLayer<T>& layer : layers_) size += Arena<T>::SizeOf(rows, layer.outputs());
  return size;
}

template <class T>
void Packed<T>::Forward(int64_t layer, Matrix<const T> inputs, Matrix<T> outputs, T* slopes,
                        T* curvatures) const {
  const PackedLayer<T>& packed = layers_[layer];
  if (packed.narrow) {
    Simd<T>().dots(inputs, packed.transposed, packed.bias, outputs);
    return;
  }
  Activate(packed.activation, {packed.bias, false, inputs, packed.weights}, outputs, slopes,
           curvatures);
}

template <class T>
void Packed<T>::ForwardColumns(int64_t layer, Matrix<const T> inputs, Matrix<T> outputs) const {
  const PackedLayer<T>& packed = layers_[layer];
  Activate(packed.activation, {packed.bias, true, packed.transposed, inputs}, outputs, nullptr,
           nullptr);
}

template <class T>
void Packed<T>::Activate(Activation activation, WeightedSums<T> sums, Matrix<T> outputs, T* slopes,
                         T* curvatures) const {
  if (force_gemm_ || sums.right.rows > kFewInputs) {
    const Factor<T> left{std::exchange(sums.left, {})};
    if (sums.bias_by_row && !force_gemm_ && GemmPacks() && outputs.rows <= kFewUnitsToPack) {
      Simd<T>().multiply(left, sums.right, outputs, Update::kOverwrite);
    } else {
      Multiply(left, sums.right, outputs, Update::kOverwrite);
    }
  }
  Simd<T>().activate(activation, sums, outputs, slopes, curvatures);
}

// A tile of rows wastes the lanes that pad each layer, and adds across the lanes for a narrow one.
// A tile of columns wastes those that pad the batch, and has to be transposed on the way in and
// out.
template <class T>
bool Packed<T>::PrefersColumns(int64_t rows) const {
  if (tile_rows_ < kMostTileRows) return false;  // too wide or deep for long tiles
  const int64_t lanes = Simd<T>().lanes;
  double by_rows = 0;
  for (const PackedLayer<T>& layer : layers_) {
    by_rows +=
        layer.narrow ? DotWork(layer) : Work(layer.inputs(), RoundUp(layer.outputs(), lanes));
  }
  const PackedLayer<T>& first = layers_.front();
  const double padding = static_cast<double>(RoundUp(rows, lanes)) / static_cast<double>(rows);
  const double first_sums = PrefersDots() ? DotWork(first) : padding * TransposedWork(first);
  const auto rest = row_work_ + static_cast<double>(outputs() * kTransposeWork -
                                                    first.inputs() * first.outputs());
  return first_sums + padding * rest < by_rows;
}

template <class T>
bool Packed<T>::PrefersDots() const {
  const PackedLayer<T>& first = layers_.front();
  if (force_gemm_ || Simd<T>().transposed_dots == nullptr || inputs() < Simd<T>().lanes)
    return false;
  return DotWork(first) < TransposedWork(first);
}

template <class T>
void Packed<T>::Push(int64_t layer, Matrix<const T> inputs, Matrix<T> outputs) const {
  if (layers_[layer].narrow) {
    Simd<T>().dots(inputs, layers_[layer].transposed, nullptr, outputs);
  } else {
    Multiply({inputs}, layers_[layer].weights, outputs, Update::kOverwrite);
  }
}

template <class T>
void Packed<T>::Pull(int64_t layer, Matrix<const T> outputs, Matrix<T> inputs) const {
  Multiply({outputs}, layers_[layer].transposed, inputs, Update::kOverwrite);
}

template <class T>
void Packed<T>::Multiply(Factor<T> left, Matrix<const T> right, Matrix<T> product,
                         Update update) const {
  const int64_t few_rows = GemmPacks() ? kFewRowsToPack : left.transposed ? kFewInputs : kFewRows;
  if (!force_gemm_ && (product.rows <= few_rows || right.rows <= kFewInputs)) {
    Simd<T>().multiply(left, right, product, update);
    return;
  }
  // Whole vectors, since BLAS is slow on a remainder and the next pass reads them.
  product.columns = right.columns = RoundUp(product.columns, Simd<T>().lanes);
  Gemm<T>(left, right, product, update);
}

template class Packed<float>;
template class Packed<double>;

}  // namespace uat
