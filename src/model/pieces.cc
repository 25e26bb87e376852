#include "model/pieces.h"

#include <array>
#include <utility>

#include "base/limits.h"
#include "model/piece_row.h"

namespace uat {
namespace {

// More rows side by side would hide more waiting, but all take as many steps as the deepest.
constexpr int64_t kRowsInWalk = 8;

PieceTree Validated(PieceTree tree) {
  RequireValid(tree);
  return tree;
}

// A row's Jacobian holds that of its combinations on the stack too.
bool FitsStack(const PieceTree& tree, int64_t max_units) {
  const int64_t slopes =
      tree.mixing.empty() ? 0 : PieceWidth(tree) * std::ssize(tree.logarithmic_inputs);
  return std::max<int64_t>({max_units, std::ssize(tree.outputs), slopes}) <= kMaxStackWidth;
}

}  // namespace

Pieces::Pieces(PieceTree tree, Settings settings)
    : tree_(Validated(std::move(tree))),
      cuts_(CutsOf(tree_.nodes)),
      settings_(settings),
      inputs_(std::ssize(tree_.logarithmic_inputs)),
      parameter_count_(ParameterCount(tree_)),
      output_scaling_(tree_.outputs),
      floats_(tree_, tree_.pieces, PieceWidth(tree_), tree_.mixing, settings.force_gemm),
      doubles_(tree_, tree_.pieces, PieceWidth(tree_), tree_.mixing, settings.force_gemm),
      borders_(tree_, tree_.borders, 1, {}, false),
      fits_stack_(!settings.force_gemm && FitsStack(tree_, doubles_.max_units())) {}

std::vector<Pieces::Cut> Pieces::CutsOf(const std::vector<PieceTree::Node>& nodes) {
  std::vector<Cut> cuts;
  cuts.reserve(nodes.size());
  for (int32_t index = 0; const PieceTree::Node& node : nodes) {
    cuts.push_back(node.kind == PieceTree::Node::kCut
                       ? Cut{node.threshold, node.index, {node.above, node.below}}
                       : Cut{0, 0, {index, index}});
    ++index;
  }
  return cuts;
}

// -1 if the border is NaN.
template <class T>
[[gnu::noinline]] int32_t Pieces::SideOfBorder(const PieceTree::Node& node,
                                               const T* x) const noexcept {
  double value = 0;
  ApplyPiece(borders_, node.index, x, &value);
  return value < 0 ? node.below : value >= 0 ? node.above : -1;
}

// This takes a branch at each cut. A caller's next row is usually near its last, so the processor
// guesses the way, and starts on the piece without waiting for the tests.
template <class T>
int32_t Pieces::Leaf(const T* x) const noexcept {
  if (HasNan(std::span(x, inputs_))) return -1;
  for (int32_t index = 0; index >= 0;) {
    const PieceTree::Node& node = tree_.nodes[index];
    if (node.kind == PieceTree::Node::kLeaf) return index;
    if (node.kind == PieceTree::Node::kBorder) {
      index = SideOfBorder(node, x);
    } else if (x[node.index] < node.threshold) [[likely]] {
      index = node.below;
    } else {
      index = node.above;
    }
  }
  return -1;
}

// A batch's rows may come in any order, so here a cut is no branch. Each step then waits for the
// one before, and several rows walk side by side to fill the time.
template <class T>
void Pieces::Leaves(Matrix<const T> x, std::span<int32_t> leaves) const noexcept {
  int64_t first = 0;
  for (; first + kRowsInWalk <= x.rows; first += kRowsInWalk) {
    WalkTogether(x.Rows(first, kRowsInWalk), &leaves[first]);
  }
  for (; first < x.rows; ++first) leaves[first] = Leaf(x[first]);
}

template <class T>
void Pieces::WalkTogether(Matrix<const T> x, int32_t* leaves) const noexcept {
  std::array<int32_t, kRowsInWalk> at{};
  std::array<bool, kRowsInWalk> lost{};  // to a NaN; such a row walks on harmlessly
  for (int64_t row = 0; row < kRowsInWalk; ++row) lost[row] = HasNan(x.Row(row));
  for (bool crossed = true; crossed;) {
    for (int32_t moved = 1; moved != 0;) {
      moved = 0;
#pragma GCC unroll 8
      for (int64_t row = 0; row < kRowsInWalk; ++row) {
        const Cut& cut = cuts_[at[row]];
        const int32_t next = cut.next[x[row][cut.input] < cut.threshold ? 1 : 0];
        moved |= next ^ std::exchange(at[row], next);
      }
    }
    crossed = false;
    for (int64_t row = 0; !tree_.borders.empty() && row < kRowsInWalk; ++row) {
      const PieceTree::Node& node = tree_.nodes[at[row]];
      if (lost[row] || node.kind != PieceTree::Node::kBorder) continue;
      const int32_t side = SideOfBorder(node, x[row]);
      lost[row] = side < 0;
      if (side >= 0) at[row] = side;
      crossed = true;
    }
  }
  for (int64_t row = 0; row < kRowsInWalk; ++row) leaves[row] = lost[row] ? -1 : at[row];
}

Network Pieces::Assemble(Stack stack, const PieceTree::Piece& piece) const {
  std::vector<Scaling::Column> columns;
  for (int64_t input = 0; input < inputs_; ++input) {
    columns.push_back({piece.shift[input], piece.scale[input], tree_.logarithmic_inputs[input]});
  }
  Network network(std::move(stack.architecture), std::move(stack.parameters), settings_);
  network.SetInputScaling(Scaling(std::move(columns)));
  return network;
}

Network Pieces::Piece(int64_t index) const {
  const PieceTree::Piece& piece = tree_.pieces[index];
  Stack stack = WithLastLayer(tree_.bases[piece.basis], piece.weights);
  if (!tree_.mixing.empty()) {
    std::vector<Layer> layers = stack.architecture.layers();
    layers.push_back({PieceWidth(tree_), outputs(), Activation{}, false});
    stack.architecture = Architecture(std::move(layers));
    stack.parameters.insert(stack.parameters.end(), tree_.mixing.begin(), tree_.mixing.end());
  }
  Network network = Assemble(std::move(stack), piece);
  network.SetOutputScaling(output_scaling_);
  return network;
}

Network Pieces::Border(int64_t index) const {
  const PieceTree::Piece& border = tree_.borders[index];
  return Assemble(WithLastLayer(tree_.bases[border.basis], border.weights), border);
}

template int32_t Pieces::Leaf(const float*) const noexcept;
template int32_t Pieces::Leaf(const double*) const noexcept;
template void Pieces::Leaves(Matrix<const float>, std::span<int32_t>) const noexcept;
template void Pieces::Leaves(Matrix<const double>, std::span<int32_t>) const noexcept;

}  // namespace uat
