#include "analysis/extremes/leaf_boxes.h"

#include <utility>

namespace uat {

LeafBox WholeBox(const Sides& box) {
  LeafBox whole{-1, box, {}, {}};
  for (const Interval& side : box) whole.last.push_back(side.high);
  return whole;
}

void ForEachLeafBox(const PieceTree& tree, const Sides& box, FunctionRef<void(LeafBox)> visit) {
  std::vector<std::pair<int32_t, LeafBox>> stack = {{0, WholeBox(box)}};
  while (!stack.empty()) {
    auto [index, below] = std::move(stack.back());
    stack.pop_back();
    const PieceTree::Node& node = tree.nodes[index];
    if (node.kind == PieceTree::Node::kLeaf) {
      below.piece = node.index;
      if (node.index >= 0) visit(std::move(below));
    } else if (node.kind == PieceTree::Node::kBorder) {
      LeafBox above = below;
      above.borders.push_back({node.index, 1});
      below.borders.push_back({node.index, -1});
      stack.emplace_back(node.above, std::move(above));
      stack.emplace_back(node.below, std::move(below));
    } else if (below.last[node.index] < node.threshold) {
      stack.emplace_back(node.below, std::move(below));
    } else if (below.sides[node.index].low >= node.threshold) {
      stack.emplace_back(node.above, std::move(below));
    } else {
      LeafBox above = below;
      above.sides[node.index].low = below.sides[node.index].high = node.threshold;
      below.last[node.index] = std::nextafter(node.threshold, -kUnbounded);
      stack.emplace_back(node.above, std::move(above));
      stack.emplace_back(node.below, std::move(below));
    }
  }
}

}  // namespace uat
