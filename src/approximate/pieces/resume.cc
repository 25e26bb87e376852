#include "approximate/pieces/resume.h"

#include <algorithm>

#include "base/vectors.h"
#include "kernels/blas.h"

namespace uat {
namespace {

using StartNode = PieceTree::Node;

class Disassembler {
 public:
  explicit Disassembler(const PieceTree& tree) : tree_(tree), labels_(tree.nodes.size()) {
    for (const Stack& basis : tree.bases) bases_.push_back(std::make_shared<Stack>(basis));
    // Children come after their parents.
    for (int64_t index = std::ssize(tree.nodes) - 1; index >= 0; --index) {
      const StartNode& node = tree.nodes[index];
      if (node.kind == StartNode::kLeaf) {
        labels_[index] = std::max(node.label, kOutside);
      } else if (labels_[node.below] == labels_[node.above]) {
        labels_[index] = labels_[node.below];
      }
    }
  }

  // Cuts are the borders' own until a subtree has one label, or begins with a border.
  void AddBorderCells(int32_t index, int32_t cell, ResumedBorders& borders) const {
    const StartNode& node = tree_.nodes[index];
    if (labels_[index] || node.kind != StartNode::kCut ||
        !borders.tree.CanCut(cell, node.index, node.threshold)) {
      AddRule(index, borders.rules[cell]);
      return;
    }
    borders.tree.Cut(cell, node.index, node.threshold);
    borders.rules.resize(borders.tree.size());
    const int32_t below = borders.tree[cell].below;
    AddBorderCells(node.below, below, borders);
    AddBorderCells(node.above, below + 1, borders);
  }

  // The box around each piece's leaves, by label and piece.
  using PieceBoxes = std::map<int32_t, std::map<int32_t, Box>>;
  void FindPieceBoxes(int32_t index, const Box& box, PieceBoxes& boxes) const {
    const StartNode& node = tree_.nodes[index];
    if (node.kind == StartNode::kLeaf) {
      if (node.index < 0) return;
      Box& around = boxes[node.label].emplace(node.index, box).first->second;
      around = BoundingBox({around.lower, around.upper, box.lower, box.upper});
      return;
    }
    Box below = box;
    Box above = box;
    if (node.kind == StartNode::kCut) {
      below.upper[node.index] = std::min(box.upper[node.index], node.threshold);
      above.lower[node.index] = std::max(box.lower[node.index], node.threshold);
    }
    FindPieceBoxes(node.below, below, boxes);
    FindPieceBoxes(node.above, above, boxes);
  }

  // With any mixing multiplied out.
  std::shared_ptr<const LocalNetwork> Piece(int32_t index) const {
    LocalNetwork network = Local(tree_.pieces[index]);
    if (!tree_.mixing.empty()) {
      const int64_t width = PieceWidth(tree_);
      const int64_t rows = std::ssize(network.weights) / width;
      const int64_t outputs = std::ssize(tree_.outputs);
      std::vector<double> weights(rows * outputs);
      Gemm<double>({{network.weights.data(), rows, width}}, {tree_.mixing.data(), width, outputs},
                   {weights.data(), rows, outputs}, Update::kOverwrite);
      network.weights = std::move(weights);
    }
    return std::make_shared<LocalNetwork>(std::move(network));
  }

 private:
  LocalNetwork Local(const PieceTree::Piece& piece) const {
    std::vector<Scaling::Column> columns;
    for (size_t input = 0; input < piece.shift.size(); ++input) {
      columns.push_back({piece.shift[input], piece.scale[input], tree_.logarithmic_inputs[input]});
    }
    return {bases_[piece.basis], Scaling(std::move(columns)), piece.weights};
  }

  // A cut below a border cannot be part of a rule. Its points will show the rule to be wrong.
  int32_t AddRule(int32_t index, LabelRule& rule) const {
    const StartNode& node = tree_.nodes[index];
    const auto place = static_cast<int32_t>(rule.nodes.size());
    rule.nodes.push_back({nullptr, labels_[index].value_or(kOutside)});
    if (labels_[index] || node.kind != StartNode::kBorder) return place;
    const int32_t below = AddRule(node.below, rule);
    const int32_t above = AddRule(node.above, rule);
    rule.nodes[place] = {std::make_shared<LocalNetwork>(Local(tree_.borders[node.index])), 0, below,
                         above};
    return place;
  }

  const PieceTree& tree_;
  std::vector<std::shared_ptr<const Stack>> bases_;
  std::vector<std::optional<int32_t>> labels_;  // of each subtree that has only one
};

using PieceBox = std::pair<int32_t, Box>;

// A region's pieces came from a tree of cuts, so some cut parts their boxes. This takes the most
// even.
void AddRegionCells(const Disassembler& start, std::vector<PieceBox> pieces, int32_t cell,
                    RegionCells& region) {
  struct Parting {
    int64_t input = 0;
    size_t below = 0;  // pieces
  } best;
  const auto sort_along = [&](int64_t input) {
    std::ranges::stable_sort(pieces, {},
                             [&](const PieceBox& piece) { return piece.second.lower[input]; });
  };
  const auto smaller_side = [&](size_t below) { return std::min(below, pieces.size() - below); };
  for (int64_t input = 0; input < std::ssize(pieces[0].second.lower); ++input) {
    sort_along(input);
    double reach = pieces[0].second.upper[input];
    for (size_t below = 1; below < pieces.size(); ++below) {
      const Box& next = pieces[below].second;
      if (reach <= next.lower[input] && smaller_side(below) > smaller_side(best.below) &&
          region.tree.CanCut(cell, input, next.lower[input])) {
        best = {input, below};
      }
      reach = std::max(reach, next.upper[input]);
    }
  }
  if (best.below == 0) {
    region.cells[cell] = {.state = RegionCell::kFitted, .network = start.Piece(pieces[0].first)};
    return;
  }
  sort_along(best.input);
  region.tree.Cut(cell, best.input, pieces[best.below].second.lower[best.input]);
  region.cells.resize(region.tree.size(), {.state = RegionCell::kChecked, .network = nullptr});
  const int32_t below = region.tree[cell].below;
  AddRegionCells(start, {pieces.begin(), pieces.begin() + best.below}, below, region);
  AddRegionCells(start, {pieces.begin() + best.below, pieces.end()}, below + 1, region);
}

}  // namespace

bool CanResume(const Model& start, const Box& box) {
  if (start.pieces() == nullptr || start.domain() != box) return false;
  const PieceTree& tree = start.pieces()->tree();
  return std::ranges::all_of(tree.borders, [&](const PieceTree::Piece& border) {
    const Architecture& basis = tree.bases[border.basis].architecture;
    return basis.depth() == 1 && basis[0].activation.kind == Activation::kSin && basis[0].has_bias;
  });
}

ResumedBorders ResumeBorders(const Pieces& start, const Box& box) {
  ResumedBorders borders{CutTree(box), std::vector<LabelRule>(1)};
  Disassembler(start.tree()).AddBorderCells(0, 0, borders);
  return borders;
}

CellsByRegion ResumeRegions(const Pieces& start, const Box& box) {
  const Disassembler parts(start.tree());
  Disassembler::PieceBoxes boxes;
  parts.FindPieceBoxes(0, box, boxes);
  CellsByRegion regions;
  for (const auto& [label, pieces] : boxes) {
    RegionCells region{CutTree(box), {{.state = RegionCell::kChecked, .network = nullptr}}};
    AddRegionCells(parts, {pieces.begin(), pieces.end()}, 0, region);
    regions.emplace(label, std::move(region));
  }
  return regions;
}

}  // namespace uat
