#include "network/sweep.h"

namespace uat {
namespace {

int64_t SlopeRows(int64_t rows, Derivatives derivatives) {
  return derivatives == Derivatives::kSecond ? rows : 0;
}

template <class T>
void Fill(Matrix<T> tile, T value) {
  std::fill_n(tile.data, tile.rows * tile.stride, value);
}

template <class T>
void SetToUnitRows(Matrix<T> tile, int64_t column) {
  Fill(tile, T{0});
  for (int64_t row = 0; row < tile.rows; ++row) tile[row][column] = 1;
}

}  // namespace

template <class T>
Sweep<T>::Sweep(const Packed<T>& packed, int64_t rows, Derivatives derivatives)
    : tape_(packed, rows, derivatives),
      arena_(Arena<T>::SizeOf(SlopeRows(rows, derivatives), packed.inputs())),
      direction_(arena_.Take(SlopeRows(rows, derivatives), packed.inputs())),
      deltas_(packed, rows),
      gammas_(packed, direction_.rows),
      rates_(packed, direction_.rows),
      tangents_(packed, direction_.rows) {
  Fill(deltas_(last(), rows), T{0});  // the caller does not seed the padding
}

template <class T>
Matrix<const T> Sweep<T>::Select(int64_t channel, Matrix<const double> directions) {
  channel_ = channel;
  if (channel == kValues) return tape_.Values(last());
  const int64_t rows = tape_.rows();
  SetToUnitRows(direction_.Rows(0, rows), channel);
  if (directions.rows > 0) Copy(directions, direction_);
  for (int64_t layer = 0; layer <= last(); ++layer) {
    const Matrix<T> rates = rates_(layer, rows);
    tape_.packed().Push(layer, TangentsBefore(layer), rates);
    std::copy_n(rates.data, rows * rates.stride, tangents_(layer, rows).data);
    tape_.ApplySlopes(layer, tangents_(layer, rows));
  }
  return tangents_(last(), rows);
}

template <class T>
void Sweep<T>::SeedOutput(int64_t output) const {
  SetToUnitRows(Seeds(), output);
}

// ḣ = σ'(z)·ż depends on z too. The deltas still hold the gradients for ḣ.
template <class T>
void Sweep<T>::AddCurvature(int64_t layer) const {
  const T* curvatures = tape_.Curvatures(layer);
  if (curvatures == nullptr) return;
  const Matrix<T> gammas = ForValues(layer);
  const Matrix<T> rates = rates_(layer, gammas.rows);
  const Matrix<T> deltas = Deltas(layer);
  for (int64_t row = 0; row < gammas.rows; ++row) {
    for (int64_t unit = 0; unit < gammas.columns; ++unit) {
      gammas[row][unit] +=
          curvatures[row * gammas.stride + unit] * rates[row][unit] * deltas[row][unit];
    }
  }
}

template <class T>
void Sweep<T>::Reverse() {
  const bool slopes = channel_ != kValues;
  if (slopes) Fill(ForValues(last()), T{0});
  for (int64_t layer = last(); layer >= 0; --layer) {
    if (slopes) {
      tape_.ApplySlopes(layer, ForValues(layer));
      AddCurvature(layer);
      tape_.Pull(layer, gammas_);
    }
    StepBack(tape_, layer, deltas_);
  }
}

template <class T>
void Sweep<T>::AddTo(GradientSum<T>& sum) const {
  for (int64_t layer = 0; layer <= last(); ++layer) {
    sum.AddBias(layer, ForValues(layer), nullptr);
    sum.AddWeights(layer, tape_.Before(layer), ForValues(layer));
    if (channel_ != kValues) sum.AddWeights(layer, TangentsBefore(layer), Deltas(layer));
  }
}

template <class T>
void Sweep<T>::WriteRows(const Architecture& architecture, Matrix<T> gradients) const {
  const auto outer = Simd<T>().outer;
  for (int64_t layer = 0; layer <= last(); ++layer) {
    const int64_t size = architecture[layer].inputs * architecture[layer].outputs;
    const Matrix<T> weights = gradients.Columns(architecture.offset(layer), size);
    outer(tape_.Before(layer), ForValues(layer), weights, Update::kOverwrite);
    if (channel_ != kValues) outer(TangentsBefore(layer), Deltas(layer), weights, Update::kAdd);
    if (!architecture[layer].has_bias) continue;
    Copy(ForValues(layer),
         gradients.Columns(architecture.offset(layer) + size, architecture[layer].outputs));
  }
}

template <class T>
void Sweep<T>::WriteInputs(Matrix<T> gradients) const {
  tape_.packed().Pull(0, ForValues(0), gradients);
}

template class Sweep<float>;
template class Sweep<double>;

}  // namespace uat
