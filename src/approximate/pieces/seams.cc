#include "approximate/pieces/seams.h"

#include <algorithm>

#include "approximate/pieces/cell_design.h"
#include "approximate/pieces/cut_tree.h"
#include "base/vectors.h"
#include "model/evaluate.h"

namespace uat {
namespace {

// The points that are measured in all, shared among the leaves' faces within these limits for each.
constexpr int64_t kSeamPoints = 40'000;
constexpr int64_t kFewestOnFace = 4;
constexpr int64_t kMostOnFace = 400;
// The check gets both sides of this many of the largest steps.
constexpr int64_t kWorstSeams = 32;
constexpr int64_t kJacobianEntriesAtOnce = 1 << 20;

class SeamWalk {
 public:
  // Without pieces, the box is the one leaf.
  SeamWalk(const Pieces* pieces, const Space& space, std::span<const int64_t> wraps)
      : pieces_(pieces), space_(space), wraps_(wraps) {
    const int64_t faces = pieces != nullptr
                              ? std::ssize(pieces->tree().nodes) / 2 * space.dimensions()
                              : std::ssize(wraps);
    on_face_ = space.dimensions() == 1 ? 1
                                       : std::clamp(kSeamPoints / std::max<int64_t>(faces, 1),
                                                    kFewestOnFace, kMostOnFace);
  }

  // Pairs of rows: one just below a seam, and one on it.
  std::vector<double> Pairs() && {
    if (pieces_ != nullptr) {
      Visit(0, space_.box());
    } else {
      AddLowerFaces(0, space_.box());
    }
    return std::move(x_);
  }

 private:
  void Visit(int32_t index, const Box& box) {
    const PieceTree::Node& node = pieces_->tree().nodes[index];
    if (node.kind == PieceTree::Node::kLeaf) {
      if (node.index >= 0) AddLowerFaces(index, box);
      return;
    }
    Box below = box;
    Box above = box;
    if (node.kind == PieceTree::Node::kCut) {
      below.upper[node.index] = std::min(box.upper[node.index], JustBelow(node.threshold));
      above.lower[node.index] = std::max(box.lower[node.index], node.threshold);
    }
    const bool cut = node.kind == PieceTree::Node::kCut;
    if (!cut || below.lower[node.index] < below.upper[node.index]) Visit(node.below, below);
    if (!cut || above.lower[node.index] < above.upper[node.index]) Visit(node.above, above);
  }

  void AddLowerFaces(int32_t leaf, const Box& box) {
    const Space cell = space_.Part(box);
    for (const int64_t input : space_.free()) {
      const bool at_wrap = box.lower[input] == space_.box().lower[input];
      if (at_wrap && !std::ranges::binary_search(wraps_, input)) continue;
      for (const Point& unit : CellProbes(cell.dimensions(), on_face_, random_)) {
        Point on = cell.FromUnit(unit);
        on[input] = box.lower[input];
        Point before = on;
        before[input] = JustBelow(at_wrap ? space_.box().upper[input] : on[input]);
        if (pieces_ != nullptr && !IsSeamOf(leaf, before, on, at_wrap)) continue;
        Append(x_, before);
        Append(x_, on);
      }
    }
  }

  bool IsSeamOf(int32_t leaf, const Point& before, const Point& on, bool at_wrap) const {
    const int32_t other = pieces_->Leaf(before.data());
    return pieces_->Leaf(on.data()) == leaf && pieces_->LabelAt(other) == pieces_->LabelAt(leaf) &&
           (at_wrap || pieces_->PieceAt(other) != pieces_->PieceAt(leaf));
  }

  const Pieces* pieces_;
  const Space& space_;
  std::span<const int64_t> wraps_;
  int64_t on_face_;
  Random random_{0};
  std::vector<double> x_;
};

}  // namespace

Seams MeasureSeams(const Model& model, const Search& search, std::span<const int64_t> wraps) {
  const int64_t inputs = model.inputs();
  const int64_t outputs = model.outputs();
  Seams seams{std::vector<double>(outputs), std::vector<double>(outputs), {}};
  const std::vector<double> storage = SeamWalk(model.pieces(), search.space, wraps).Pairs();
  const Matrix x(storage.data(), std::ssize(storage) / inputs, inputs);
  const int64_t at_once = 2 * CeilDivide(kJacobianEntriesAtOnce, 2 * inputs * outputs);
  std::vector<double> ratios(x.rows / 2);
  for (int64_t first = 0; first < x.rows; first += at_once) {
    const Matrix<const double> rows = x.Rows(first, at_once);
    std::vector<double> values(rows.rows * outputs);
    std::vector<double> slopes(values.size() * inputs);
    const Matrix y(values.data(), rows.rows, outputs);
    const Matrix jacobians(slopes.data(), rows.rows, outputs * inputs);
    Jacobian<double>(model, rows, y, jacobians);
    for (int64_t row = 0; row < rows.rows; row += 2) {
      for (int64_t output = 0; output < outputs; ++output) {
        double& value_step = seams.value_steps[output];
        value_step = std::max(value_step, std::abs(y[row][output] - y[row + 1][output]));
        double& ratio = ratios[(first + row) / 2];
        ratio = std::max(ratio, search.goal.Ratio(output, y[row][output], y[row + 1][output]));
        for (int64_t input = 0; input < inputs; ++input) {
          const int64_t entry = output * inputs + input;
          const double step = std::abs(jacobians[row][entry] - jacobians[row + 1][entry]);
          seams.slope_steps[output] = std::max(seams.slope_steps[output], step);
          const double tolerance = search.slope_goal.tolerance(input);
          if (tolerance > 0) ratio = std::max(ratio, step / tolerance);
        }
      }
    }
  }
  for (const int64_t pair : LargestFirst(ratios, kWorstSeams)) {
    for (const int64_t row : {2 * pair, 2 * pair + 1})
      seams.worst_points.push_back(ToPoint(x.Row(row)));
  }
  return seams;
}

}  // namespace uat
