#include "model/packed_pieces.h"

#include "kernels/row_plan.h"

namespace uat {

template <class T>
PackedPieces<T>::PackedPieces(const PieceTree& tree, std::span<const PieceTree::Piece> pieces,
                              int64_t width, std::span<const double> mixing, bool force_gemm)
    : inputs_(std::ssize(tree.logarithmic_inputs)), width_(width) {
  const auto units_of = [&](const PieceTree::Piece& piece) {
    return static_cast<int32_t>(tree.bases[piece.basis].architecture.outputs());
  };
  int64_t size = 0;
  for (const PieceTree::Piece& piece : pieces) size += SizeOfLastLayer(units_of(piece));
  arena_ = Arena<T>(size);
  arena_.Zero();
  T* next = arena_.Take(0, 0).data;

  std::vector<int32_t> places(tree.bases.size(), -1);
  entries_.reserve(pieces.size());
  columns_.reserve(pieces.size() * inputs_);
  for (const PieceTree::Piece& piece : pieces) {
    if (places[piece.basis] < 0) {
      places[piece.basis] = static_cast<int32_t>(bases_.size());
      AddBasis(tree.bases[piece.basis], force_gemm);
    }
    entries_.push_back({next, places[piece.basis], units_of(piece)});
    next += SizeOfLastLayer(units_of(piece));
    PackLastLayer(static_cast<int32_t>(entries_.size() - 1), piece.weights);
    for (int64_t input = 0; input < inputs_; ++input) {
      columns_.push_back(
          {piece.shift[input], 1 / piece.scale[input], tree.logarithmic_inputs[input]});
    }
  }
  if (mixing.empty()) return;
  const Layer layer{width, std::ssize(mixing) / width, Activation{}, false};
  mixing_.emplace(Architecture({layer}), mixing, force_gemm);
  mixing_plan_ = std::make_shared<RowPlan<T>>(PlanRow(mixing_->layers()));
  row_work_ += mixing_->row_work();
}

// The stand-in keeps Packed from taking a small linear hidden layer for a network's narrow end.
template <class T>
void PackedPieces<T>::AddBasis(const Stack& basis, bool force_gemm) {
  const int64_t units = basis.architecture.outputs();
  const Stack whole = WithLastLayer(basis, std::vector<double>(units + 1));
  Packed<T> packed(whole.architecture, whole.parameters, force_gemm);
  std::vector<PackedLayer<T>> layers(packed.layers().begin(), packed.layers().end());
  layers.back().weights.columns = width_;
  layers.back().narrow = true;
  RowPlan<T> plan = PlanRow<T>(layers);
  plan.hidden = packed.layers().first(plan.hidden.size());
  plan.last = nullptr;
  max_units_ = std::max(max_units_, basis.architecture.MaxWidth());
  row_work_ = std::max(row_work_, packed.row_work() + static_cast<double>(units * width_));
  bases_.push_back({std::move(packed), std::make_shared<RowPlan<T>>(plan)});
}

template <class T>
void PackedPieces<T>::PackLastLayer(int32_t piece, std::span<const double> weights) {
  const PackedLayer<T> layer = LastLayer(piece);
  const Matrix<const double> given(weights.data(), layer.inputs() + 1, width_);
  for (int64_t output = 0; output < width_; ++output) {
    for (int64_t unit = 0; unit < layer.inputs(); ++unit) {
      layer.transposed[output][unit] = static_cast<T>(given[unit][output]);
    }
    layer.bias[output] = static_cast<T>(given[layer.inputs()][output]);
  }
}

template class PackedPieces<float>;
template class PackedPieces<double>;

}  // namespace uat
