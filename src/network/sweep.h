// Derivatives of a tile's outputs, or of their slopes along one input, with respect to every layer.
#pragma once

#include "network/backward.h"
#include "network/tape.h"

namespace uat {

// What is differentiated: the outputs' values, or their slopes along the input of this index.
constexpr int64_t kValues = -1;

// With z a layer's pre-activations and ż their slopes along the input, Reverse gives the gradients
//   for values:  δ, with respect to z, so that a layer's weights have gradient hᵀ·δ;
//   for slopes:  δ, with respect to ż, and γ, with respect to z, which give ḣᵀ·δ + hᵀ·γ.
// δ goes back by StepBack, and γ also gains σ''(z)·ż·δ at each layer. Unlike Backward it leaves the
// tape whole, so that one forward pass serves many sweeps.
template <class T>
class Sweep {
 public:
  // Slopes need Derivatives::kSecond.
  Sweep(const Packed<T>& packed, int64_t rows, Derivatives derivatives);

  Tape<T>& tape() { return tape_; }

  // After the tape's forward pass: selects what to differentiate, and returns it. Slopes are
  // along each row's entry of `directions`, if there are any, in place of the channel's input.
  Matrix<const T> Select(int64_t channel, Matrix<const double> directions = {});

  // The caller puts the gradients for what was selected here, then calls Reverse.
  Matrix<T> Seeds() const { return deltas_(last(), tape_.rows()); }
  void SeedOutput(int64_t output) const;
  void Reverse();

  // Each of these follows Reverse.
  void AddTo(GradientSum<T>& sum) const;
  // One row of parameter gradients for each row of the tile.
  void WriteRows(const Architecture& architecture, Matrix<T> gradients) const;
  // Gradients for the scaled inputs, into a padded matrix.
  void WriteInputs(Matrix<T> gradients) const;

 private:
  int64_t last() const { return tape_.packed().depth() - 1; }
  Matrix<T> Deltas(int64_t layer) const { return deltas_(layer, tape_.rows()); }
  // The gradients with respect to z.
  Matrix<T> ForValues(int64_t layer) const {
    return channel_ == kValues ? Deltas(layer) : gammas_(layer, tape_.rows());
  }
  // The slopes ḣ that a layer was given.
  Matrix<const T> TangentsBefore(int64_t layer) const {
    return layer == 0 ? direction_.Rows(0, tape_.rows()) : tangents_(layer - 1, tape_.rows());
  }
  void AddCurvature(int64_t layer) const;

  Tape<T> tape_;
  int64_t channel_ = kValues;
  Arena<T> arena_;
  Matrix<T> direction_;
  LayerTiles<T> deltas_;
  LayerTiles<T> gammas_;
  LayerTiles<T> rates_;     // ż
  LayerTiles<T> tangents_;  // ḣ
};

}  // namespace uat
