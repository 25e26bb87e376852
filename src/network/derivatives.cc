#include "network/derivatives.h"

#include "network/chain_rule.h"
#include "network/share_tiles.h"
#include "network/sweep.h"

namespace uat {
namespace {

template <class T>
struct SweepWorker {
  SweepWorker(const Packed<T>& packed, int64_t rows, Derivatives derivatives)
      : sweep(packed, rows, derivatives),
        arena(Arena<T>::SizeOf(2 * rows, packed.inputs()) +
              Arena<T>::SizeOf(rows, packed.outputs())),
        slopes(arena.Take(rows, packed.inputs())),
        curvatures(arena.Take(rows, packed.inputs())),
        y(arena.Take(rows, packed.outputs())) {}

  // The gradients of one output of what the sweep has selected, for the scaled inputs.
  Matrix<T> Gradients(int64_t output, Matrix<T> room) {
    sweep.SeedOutput(output);
    sweep.Reverse();
    room.rows = sweep.tape().rows();
    sweep.WriteInputs(room);
    return room;
  }

  Sweep<T> sweep;
  Arena<T> arena;
  Matrix<T> slopes;
  Matrix<T> curvatures;
  Matrix<T> y;
};

// Calls visit(worker, first, values) after the forward pass of each tile, which takes `sweeps`
// more.
template <class T>
void ForEachTile(const Network& network, Matrix<const T> x, Derivatives derivatives, int64_t sweeps,
                 FunctionRef<void(SweepWorker<T>&, int64_t, Matrix<const T>)> visit) {
  const int64_t tile = network.packed<T>().tile_rows();
  const auto forward = [&](SweepWorker<T>& worker, int64_t first) {
    Tape<T>& tape = worker.sweep.tape();
    visit(worker, first,
          tape.Forward(ScaledInputs(network, x.Rows(first, tile), tape.Inputs(tile))));
  };
  ShareTiles<SweepWorker<T>>(network, x, tile, 1 + sweeps, forward, derivatives);
}

}  // namespace

// One sweep forward for each input, or one back for each output, whichever is fewer.
template <class T>
void Jacobian(const Network& network, ConstMatrix<T> x, Matrix<T> y, Matrix<T> jacobians) {
  const int64_t inputs = network.inputs();
  const int64_t outputs = network.outputs();
  const bool forward = inputs < outputs;
  const auto visit = [&](SweepWorker<T>& worker, int64_t first, Matrix<const T> values) {
    const Matrix<T> result = jacobians.Rows(first, values.rows);
    for (int64_t input = 0; forward && input < inputs; ++input) {
      const Matrix<const T> slopes = worker.sweep.Select(input);
      for (int64_t row = 0; row < values.rows; ++row) {
        for (int64_t output = 0; output < outputs; ++output)
          result[row][output * inputs + input] = slopes[row][output];
      }
    }
    for (int64_t output = 0; !forward && output < outputs; ++output) {
      Copy(worker.Gradients(output, worker.slopes), result.Columns(output * inputs, inputs));
    }
    const Matrix<T> unscaled = y.data != nullptr ? y.Rows(first, values.rows)
                                                 : Matrix(worker.y.data, values.rows, outputs);
    network.output_scaling().UnscaleTile<T>(values, unscaled);
    for (int64_t row = 0; row < values.rows; ++row) {
      ToUserJacobian(network, x[first + row], unscaled[row], result[row]);
      SpreadNan(unscaled[row][0], result[row], result.columns);
    }
  };
  ForEachTile<T>(network, x, forward ? Derivatives::kSecond : Derivatives::kFirst,
                 std::min(inputs, outputs), visit);
}

// Each row of a Hessian is the gradient of one slope.
template <class T>
void Hessian(const Network& network, ConstMatrix<T> x, Matrix<T> hessians) {
  const int64_t inputs = network.inputs();
  const auto visit = [&](SweepWorker<T>& worker, int64_t first, Matrix<const T> values) {
    for (int64_t output = 0; output < network.outputs(); ++output) {
      worker.sweep.Select(kValues);
      const Matrix<const T> slopes = worker.Gradients(output, worker.slopes);
      for (int64_t j = 0; j < inputs; ++j) {
        worker.sweep.Select(j);
        const Matrix<const T> curvatures = worker.Gradients(output, worker.curvatures);
        for (int64_t row = 0; row < values.rows; ++row) {
          T* const hessian = hessians[first + row] + output * inputs * inputs;
          for (int64_t k = 0; k <= j; ++k) {
            hessian[j * inputs + k] = hessian[k * inputs + j] = UserCurvature(
                network, x[first + row], output, j, k,
                {values[row][output], slopes[row][j], slopes[row][k], curvatures[row][k]});
          }
        }
      }
    }
    for (int64_t row = 0; row < values.rows; ++row)
      SpreadNan(values[row][0], hessians[first + row], hessians.columns);
  };
  ForEachTile<T>(network, x, Derivatives::kSecond, 3 * inputs * network.outputs(), visit);
}

template void Jacobian(const Network&, ConstMatrix<float>, Matrix<float>, Matrix<float>);
template void Jacobian(const Network&, ConstMatrix<double>, Matrix<double>, Matrix<double>);
template void Hessian(const Network&, ConstMatrix<float>, Matrix<float>);
template void Hessian(const Network&, ConstMatrix<double>, Matrix<double>);

}  // namespace uat
