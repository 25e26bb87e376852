#include "network/hidden_values.h"

#include "network/share_tiles.h"
#include "network/tape.h"

namespace uat {

void HiddenValues(const Network& network, int64_t layer, Matrix<const double> x,
                  Matrix<double> pre_activations, Matrix<double> activations) {
  const Packed<double>& packed = network.packed<double>();
  const int64_t tile = packed.tile_rows();
  ShareTiles<Tape<double>>(network, x, tile, 1, [&](Tape<double>& tape, int64_t first) {
    tape.Forward(ScaledInputs(network, x.Rows(first, tile), tape.Inputs(tile)));
    const Matrix<double> values = tape.Values(layer);
    if (activations.data != nullptr) Copy(values, activations.Rows(first, tile));
    if (pre_activations.data == nullptr) return;
    // The kernels fuse the bias with the activation, so the sums are made again.
    packed.Push(layer, tape.Before(layer), values);
    for (int64_t row = 0; row < values.rows; ++row) {
      for (int64_t unit = 0; unit < values.columns; ++unit) {
        pre_activations[first + row][unit] = values[row][unit] + packed[layer].bias[unit];
      }
    }
  });
}

}  // namespace uat
