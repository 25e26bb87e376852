// Gradients with respect to parameters and inputs, by reverse accumulation.
//
// StepBack is the chain rule through a layer for every batch: for gradients, Jacobians, Hessians
// and the optimisers' equations. A Sweep adds the term of second order to it, and chain_rule.h has
// the scalings' part. Single rows and exported C have copies of their own, which say why.
#pragma once

#include <span>
#include <vector>

#include "base/function_ref.h"
#include "network/network.h"
#include "network/tape.h"

namespace uat {

// A gradient takes the forward pass, and two more products for each of its own.
constexpr double kGradientWork = 3;

// One thread's running sum of parameter gradients, in the kernels' layout.
template <class T>
class GradientSum {
 public:
  explicit GradientSum(const Packed<T>& packed);

  // Adds a layer's share, given what it was fed and the gradient for its pre-activations.
  void AddWeights(int64_t layer, Matrix<const T> before, Matrix<const T> deltas);
  // Multiplies `deltas` by `slopes` first, unless those are null.
  void AddBias(int64_t layer, Matrix<T> deltas, const T* slopes);
  // As StepBack on the tape's values, for a narrow last layer and the layer before. One pass does
  // all but the latter's two products.
  void PullNarrow(const Tape<T>& tape);

  // Laid out as the layer's weights, or if it is narrow, as their transpose.
  T* Weights(int64_t layer) { return weights_[layer].data; }
  T* Bias(int64_t layer) { return biases_[layer]; }

  // Adds the sum to a flat gradient, and starts again from zero.
  void MoveTo(const Architecture& architecture, std::span<double> gradient);

 private:
  const Packed<T>& packed_;
  Arena<T> arena_;
  std::vector<Matrix<T>> weights_;  // transposed for a narrow layer
  std::vector<T*> biases_;
};

// The layer's tile of `gradients` comes in as those for its values, and becomes those for its
// pre-activations: δ ← δ·σ'(z). The tile of the layer before becomes δ·weightsᵀ. The gradients for
// the layer's parameters are added to `sum`, unless that is null.
template <class T>
void StepBack(const Tape<T>& tape, int64_t layer, const LayerTiles<T>& gradients,
              GradientSum<T>* sum = nullptr) {
  const Matrix<T> deltas = gradients(layer, tape.rows());
  if (sum == nullptr) {
    tape.ApplySlopes(layer, deltas);
  } else {
    sum->AddBias(layer, deltas, tape.Slopes(layer));
    sum->AddWeights(layer, tape.Before(layer), deltas);
  }
  tape.Pull(layer, gradients);
}

// Steps back through a tape whose outputs have been replaced by their gradients. It writes over the
// values, which keeps the tiles in cache. `sum` may be null.
template <class T>
void Backward(const Tape<T>& tape, GradientSum<T>* sum);

// Given the outputs of the rows from `first` on, in the user's units, fills in their gradients and
// returns those rows' share of the loss.
template <class T>
using OutputGradient = FunctionRef<double(int64_t first, Matrix<const T> y, Matrix<T> gradient)>;

// Returns the loss. An empty `parameter_gradient` or a null `input_gradient` is not computed.
template <class T>
double Backpropagate(const Network& network, ConstMatrix<T> x, OutputGradient<T> output_gradient,
                     std::span<double> parameter_gradient, Matrix<T> input_gradient);

// The vector-Jacobian product. Fails if its results are not finite.
template <class T>
void Vjp(const Network& network, ConstMatrix<T> x, ConstMatrix<T> output_gradient,
         std::span<double> parameter_gradient, Matrix<T> input_gradient);

// Rows are summed in blocks of this many. It depends on nothing but the shapes.
int64_t BlockRows(int64_t rows, int64_t tile_rows);

}  // namespace uat
