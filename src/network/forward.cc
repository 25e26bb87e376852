#include "network/forward.h"

#include "network/column_evaluator.h"
#include "network/share_tiles.h"

namespace uat {
namespace {

template <class Worker, class T>
void ApplyByTiles(const Network& network, int64_t tile, Matrix<const T> x, Matrix<T> y) {
  ShareTiles<Worker>(network, x, tile, 1, [&](Worker& worker, int64_t first) {
    worker.Apply(network, x.Rows(first, tile), y.Rows(first, tile));
  });
}

}  // namespace

template <class T>
Evaluator<T>::Evaluator(const Packed<T>& packed, int64_t rows) : packed_(packed) {
  const std::array<int64_t, 2> widths = BufferWidths(packed);
  arena_ = Arena<T>(Arena<T>::SizeOf(rows, packed.inputs()) + Arena<T>::SizeOf(rows, widths[0]) +
                    Arena<T>::SizeOf(rows, widths[1]));
  inputs_ = arena_.Take(rows, packed.inputs());
  buffers_ = {arena_.Take(rows, widths[0]).data, arena_.Take(rows, widths[1]).data};
}

template <class T>
Matrix<T> Evaluator<T>::Forward(Matrix<const T> inputs) const {
  Matrix<T> outputs;
  for (int64_t layer = 0; layer < packed_.depth(); ++layer) {
    const int64_t width = packed_[layer].outputs();
    outputs = {buffers_[layer % 2], inputs.rows, width,
               packed_[layer].narrow ? width : PaddedStride<T>(width)};
    packed_.Forward(layer, inputs, outputs);
    inputs = outputs;
  }
  return outputs;
}

template <class T>
void Evaluator<T>::Apply(const Network& network, Matrix<const T> x, Matrix<T> y) const {
  network.output_scaling().UnscaleTile<T>(Forward(ScaledInputs(network, x, inputs_)), y);
}

template <class T>
void Forward(const Network& network, ConstMatrix<T> x, Matrix<T> y) {
  const Packed<T>& packed = network.packed<T>();
  if (packed.PrefersColumns(x.rows)) {
    ApplyByTiles<ColumnEvaluator<T>>(network, ColumnEvaluator<T>::TileRows(packed), x, y);
  } else {
    ApplyByTiles<Evaluator<T>>(network, packed.tile_rows(), x, y);
  }
}

template class Evaluator<float>;
template class Evaluator<double>;
template void Forward(const Network&, ConstMatrix<float>, Matrix<float>);
template void Forward(const Network&, ConstMatrix<double>, Matrix<double>);

}  // namespace uat
