#include "model/locate.h"

#include <array>

namespace uat {
namespace {

// Each row's leaf among the nodes of the model's pieces.
template <class T>
void FindLeaves(const Model& model, Matrix<const T> x, std::span<int32_t> leaves) {
  if (model.encoding() == nullptr) return model.any_pieces()->Leaves(x, leaves);
  std::array<T, kMaxPieceInputs> features;
  for (int64_t row = 0; row < x.rows; ++row) {
    model.encoding()->Encode(x[row], features.data());
    leaves[row] = model.any_pieces()->Leaf(features.data());
  }
}

template <class T>
bool HasValue(const Encoding* encoding, std::span<const T> x) {
  if (encoding == nullptr) return !HasNan(x);
  for (int64_t index = 0; index < encoding->inputs(); ++index) {
    if (!(*encoding)[index].Accepts(x[index])) return false;
  }
  return true;
}

}  // namespace

template <class T>
void PieceIndices(const Model& model, Matrix<const T> x, std::span<int32_t> indices) {
  const Pieces* const pieces = model.any_pieces();
  if (pieces != nullptr) FindLeaves(model, x, indices);
  for (int64_t row = 0; row < x.rows; ++row) {
    if (pieces != nullptr) {
      indices[row] = pieces->PieceAt(indices[row]);
    } else {
      indices[row] = HasValue(model.encoding(), x.Row(row)) ? 0 : -1;
    }
  }
}

template <class T>
void RegionLabels(const Model& model, Matrix<const T> x, std::span<int32_t> labels) {
  if (model.any_pieces() == nullptr) return PieceIndices(model, x, labels);
  FindLeaves(model, x, labels);
  for (int32_t& label : labels) label = model.any_pieces()->LabelAt(label);
}

template <class T>
void InDomain(const Model& model, Matrix<const T> x, std::span<int32_t> inside) {
  const Encoding* const encoding = model.encoding();
  if (model.any_pieces() != nullptr) PieceIndices(model, x, inside);
  for (int64_t row = 0; row < x.rows; ++row) {
    const bool has_piece = model.any_pieces() == nullptr || inside[row] >= 0;
    const bool in_box = encoding != nullptr ? encoding->Contains(model.domain(), x.Row(row))
                                            : model.domain().Contains(x.Row(row));
    inside[row] = has_piece && in_box ? 1 : 0;
  }
}

template void PieceIndices(const Model&, Matrix<const float>, std::span<int32_t>);
template void PieceIndices(const Model&, Matrix<const double>, std::span<int32_t>);
template void RegionLabels(const Model&, Matrix<const float>, std::span<int32_t>);
template void RegionLabels(const Model&, Matrix<const double>, std::span<int32_t>);
template void InDomain(const Model&, Matrix<const float>, std::span<int32_t>);
template void InDomain(const Model&, Matrix<const double>, std::span<int32_t>);

}  // namespace uat
