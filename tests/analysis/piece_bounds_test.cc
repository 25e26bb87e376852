// Bounds on models of pieces, against sampling and against extremes known in closed form.
#include <gtest/gtest.h>

#include <numbers>

#include "analysis/bounds.h"
#include "analysis/extremes/piece_enclosure.h"
#include "base/random.h"
#include "model/evaluate.h"
#include "platform/float_mode.h"
#include "platform/parallel.h"

namespace uat {
namespace {

using Node = PieceTree::Node;

constexpr Node kOutside{Node::kLeaf, -1, 0, 0, 0, -1};

Node LeafOf(int32_t piece) { return {Node::kLeaf, piece, 0, 0, 0, 0}; }

class PieceBounds : public testing::Test {
  ScopedFloatMode mode_{FloatMode::Computing()};
};

std::vector<double> ValuesAt(const Model& model, std::span<const double> x) {
  return Predictions<double>(model, {x.data(), std::ssize(x) / model.inputs(), model.inputs()});
}

// Trees of up to four levels of cuts and borders, meant for boxes between 0.3 and 3.
class RandomTree {
 public:
  explicit RandomTree(Random& random) : random_(random), inputs_(1 + random.Below(3)) {
    for (int64_t input = 0; input < inputs_; ++input) {
      tree_.logarithmic_inputs.push_back(random.Below(3) == 0);
    }
    tree_.outputs = {{random.Normal(), random.Normal(), false},
                     {random.Normal(), 0.1 * random.Normal(), true}};
    width_ = random.Below(3) == 0 ? 3 : 2;
    if (width_ == 3) tree_.mixing = Normals(6);
    for (const Activation activation : ParseActivations("sin, sin, tanh, relu")) {
      std::vector<Layer> layers = {{inputs_, 1 + random.Below(6), activation}};
      if (random.Below(4) == 0) layers.push_back({layers[0].outputs, 3, activation});
      const Architecture architecture(layers);
      tree_.bases.push_back({architecture, Normals(architecture.parameter_count())});
    }
    tree_.pieces.push_back(NewPiece(width_));
    Grow(4);
  }

  const PieceTree& tree() const { return tree_; }

 private:
  std::vector<double> Normals(int64_t count) {
    std::vector<double> values(count);
    for (double& value : values) value = random_.Normal();
    return values;
  }

  PieceTree::Piece NewPiece(int64_t width) {
    PieceTree::Piece piece;
    piece.basis = static_cast<int32_t>(random_.Below(std::ssize(tree_.bases)));
    for (int64_t input = 0; input < inputs_; ++input) {
      piece.shift.push_back(2 * random_.Uniform());
      piece.scale.push_back((0.3 + random_.Uniform()) * (random_.Below(4) == 0 ? -1 : 1));
    }
    piece.weights = Normals((tree_.bases[piece.basis].architecture.outputs() + 1) * width);
    return piece;
  }

  int32_t Grow(int levels) {
    const auto index = static_cast<int32_t>(tree_.nodes.size());
    tree_.nodes.push_back(kOutside);
    if (levels == 0 || random_.Below(6) == 0) {
      if (random_.Below(3) == 0) return index;
      if (random_.Below(4) > 0) tree_.pieces.push_back(NewPiece(width_));
      tree_.nodes[index] = LeafOf(static_cast<int32_t>(tree_.pieces.size() - 1));
      return index;
    }
    // Thresholds and the boxes' faces are quarters, so that they often meet.
    Node node{Node::kCut, static_cast<int32_t>(random_.Below(inputs_)),
              0.5 + 0.25 * static_cast<double>(random_.Below(10))};
    if (random_.Below(2) == 0) {
      node = {Node::kBorder, static_cast<int32_t>(tree_.borders.size())};
      tree_.borders.push_back(NewPiece(1));
    }
    node.below = Grow(levels - 1);
    node.above = Grow(levels - 1);
    tree_.nodes[index] = node;
    return index;
  }

  Random& random_;
  int64_t inputs_;
  int64_t width_;
  PieceTree tree_;
};

Box RandomBox(int64_t inputs, Random& random) {
  Box box;
  for (int64_t input = 0; input < inputs; ++input) {
    box.lower.push_back(0.5 + 0.25 * static_cast<double>(random.Below(5)));
    box.upper.push_back(box.lower.back() + 0.25 * static_cast<double>(random.Below(7)));
  }
  return box;
}

// Some are on the faces.
std::vector<double> RandomPoints(const Box& box, int rows, Random& random) {
  std::vector<double> x;
  for (int row = 0; row < rows; ++row) {
    for (size_t input = 0; input < box.lower.size(); ++input) {
      const double share = std::clamp(1.2 * random.Uniform() - 0.1, 0.0, 1.0);
      x.push_back(std::lerp(box.lower[input], box.upper[input], share));
    }
  }
  return x;
}

// Both points give a number, which the model does only in its domain, and account for the gap.
void ExpectAttained(const Model& model, const Box& box, const Bounds& bounds, int64_t output) {
  const auto value = [&](std::span<const double> points) {
    const auto point = points.subspan(output * model.inputs(), model.inputs());
    EXPECT_TRUE(box.Contains(point));
    return ValuesAt(model, point)[output];
  };
  const double below = value(bounds.lowest_point) - bounds.low[output];
  const double above = bounds.high[output] - value(bounds.highest_point);
  EXPECT_GE(below, 0);
  EXPECT_GE(above, 0);
  EXPECT_EQ(bounds.gap[output], std::max(below, above));
}

TEST_F(PieceBounds, HoldOnRandomTreesWithAnyBudget) {
  Random random(1);
  int bounded = 0, converged = 0;
  for (int trial = 0; trial < 300; ++trial) {
    SCOPED_TRACE(trial);
    const Model model{Pieces(RandomTree(random).tree())};
    const Box box = RandomBox(model.inputs(), random);
    const std::vector<double> y = ValuesAt(model, RandomPoints(box, 1000, random));
    const bool ample = trial % 2 == 0;
    Bounds bounds;
    try {
      bounds = OutputBounds(model, box, {1e-4, ample ? 20000 : 1 + random.Below(30)});
    } catch (const Error& error) {
      const bool none_inside = std::ranges::all_of(y, [](double v) { return std::isnan(v); });
      EXPECT_TRUE(none_inside || (!ample && error.fault() == Fault::kLimitExceeded))
          << error.what();
      continue;
    }
    for (size_t index = 0; index < y.size(); ++index) {
      ASSERT_FALSE(y[index] < bounds.low[index % 2] || y[index] > bounds.high[index % 2]);
    }
    for (const int64_t output : {0, 1}) {
      ExpectAttained(model, box, bounds, output);
      bounded += ample;
      converged +=
          ample && bounds.gap[output] <= 1e-4 * (bounds.high[output] - bounds.low[output]) + 1e-10;
    }
  }
  EXPECT_GT(bounded, 200);
  EXPECT_GE(converged, bounded - 4);
}

// A search keeps the best value that it has seen, which could hide a false bound on a box.
TEST_F(PieceBounds, HoldOnEachLeafAlone) {
  Random random(2);
  int64_t checked = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    PieceTree tree = RandomTree(random).tree();
    tree.outputs.assign(2, {});
    const Pieces pieces(tree);
    const int64_t inputs = pieces.inputs();
    const Box box = RandomBox(inputs, random);
    Sides sides;
    for (int64_t input = 0; input < inputs; ++input)
      sides.push_back({box.lower[input], box.upper[input]});
    std::vector<double> limits(tree.pieces.size(), -kUnbounded);
    const SignedOutput output{random.Below(2), trial % 2 == 0 ? 1.0 : -1.0};
    ForEachLeafBox(tree, sides, [&](const LeafBox& leaf) {
      PieceEnclosure enclosure(pieces, leaf, leaf.sides, leaf.borders);
      if (enclosure.empty()) return;
      limits[leaf.piece] = std::max(limits[leaf.piece], enclosure.Bound(output).limit);
    });
    const std::vector<double> x = RandomPoints(box, 200, random);
    for (size_t first = 0; first < x.size(); first += inputs) {
      const int32_t piece = pieces.PieceAt(pieces.Leaf(&x[first]));
      if (piece < 0) continue;
      std::array<double, 2> y;
      ForwardRow(pieces, &x[first], y.data());
      ASSERT_LE(output.sign * y[output.index], limits[piece]) << "trial " << trial;
      ++checked;
    }
  }
  EXPECT_GT(checked, 100000);
}

// Quadratics in two inputs, from sines so slow that weights of millions cancel:
// u = sin(ε·u)/ε and u² = 2·(1 - cos(ε·u))/ε², each to about ε²/6.
constexpr double kSlowFrequency = 1e-3;

PieceTree TreeOfQuadratics() {
  constexpr double kQuarterTurn = std::numbers::pi / 2;
  constexpr double kF = kSlowFrequency;
  PieceTree tree;
  tree.logarithmic_inputs = {false, false};
  tree.outputs = {{}};
  tree.bases = {{Architecture({{2, 4, {Activation::kSin}}}),
                 {kF, 0, kF, 0, 0, kF, 0, kF, 0, 0, kQuarterTurn, kQuarterTurn}}};
  return tree;
}

// constant + slopes·u + bend·|u|², for u = x - centre.
PieceTree::Piece Quadratic(double constant, std::array<double, 2> slopes, double bend,
                           std::vector<double> centre = {0, 0}) {
  const double weight = 2 * bend / (kSlowFrequency * kSlowFrequency);
  return {0,
          std::move(centre),
          {1, 1},
          {slopes[0] / kSlowFrequency, slopes[1] / kSlowFrequency, -weight, -weight,
           constant + 2 * weight}};
}

// The domain is the unit disc.
Model OnDisc(const PieceTree::Piece& piece) {
  PieceTree tree = TreeOfQuadratics();
  tree.pieces = {piece};
  tree.borders = {Quadratic(1, {0, 0}, -1)};
  tree.nodes = {{Node::kBorder, 0, 0, 1, 2}, kOutside, LeafOf(0)};
  return Model(Pieces(tree));
}

void ExpectRange(const Model& model, const Box& box, BoundsSettings settings, double low,
                 double high, double tolerance) {
  const Bounds bounds = OutputBounds(model, box, settings);
  EXPECT_NEAR(bounds.low[0], low, tolerance);
  EXPECT_NEAR(bounds.high[0], high, tolerance);
  EXPECT_LE(bounds.gap[0], tolerance);
  ExpectAttained(model, box, bounds, 0);
}

TEST_F(PieceBounds, IgnoreWhatAPieceDoesBeyondItsBorder) {
  ExpectRange(OnDisc(Quadratic(0, {3, 4}, 0)), {{-50, -70}, {90, 60}}, {1e-6, 1000}, -5, 5, 2e-5);
}

TEST_F(PieceBounds, ConvergeWhereAnExtremeRunsAlongTheBorder) {
  const Box box{{-2, -3}, {3, 2}};
  ExpectRange(OnDisc(Quadratic(7, {0, 0}, -7)), box, {1e-4, 10000}, 0, 7, 7e-4);
  ExpectRange(OnDisc(Quadratic(2, {0, 0}, 0)), box, {0, 10000}, 2, 2, 1e-12);
}

TEST_F(PieceBounds, GiveAThresholdToThePieceAboveIt) {
  PieceTree tree = TreeOfQuadratics();
  tree.pieces = {Quadratic(0, {1, 0}, 0), Quadratic(-10, {1, 0}, 0)};
  tree.nodes = {{Node::kCut, 0, 0.5, 1, 2}, LeafOf(0), LeafOf(1)};
  const Model model{Pieces(tree)};
  ExpectRange(model, {{0, 0}, {0.5, 1}}, {1e-9, 100}, -9.5, 0.5, 1e-6);
  ExpectRange(model, {{0.5, 0}, {1, 1}}, {1e-9, 100}, -9.5, -9, 1e-6);
}

// Halves the longer side, down to unit squares that each hold 1000 - |x - (20.3, 40.6)|².
int32_t AddGrid(PieceTree& tree, std::array<double, 2> corner, std::array<double, 2> lengths) {
  const auto index = static_cast<int32_t>(tree.nodes.size());
  tree.nodes.push_back(LeafOf(static_cast<int32_t>(tree.pieces.size())));
  if (lengths[0] * lengths[1] == 1) {
    const double a = corner[0] - 20.3, b = corner[1] - 40.6;
    tree.pieces.push_back(
        Quadratic(1000 - a * a - b * b, {-2 * a, -2 * b}, -1, {corner[0], corner[1]}));
    return index;
  }
  const int32_t input = lengths[0] >= lengths[1] ? 0 : 1;
  lengths[input] /= 2;
  const int32_t below = AddGrid(tree, corner, lengths);
  corner[input] += lengths[input];
  const int32_t above = AddGrid(tree, corner, lengths);
  tree.nodes[index] = {Node::kCut, input, corner[input], below, above};
  return index;
}

TEST_F(PieceBounds, NeedFarFewerBoxesThanThereArePieces) {
  PieceTree tree = TreeOfQuadratics();
  AddGrid(tree, {0, 0}, {64, 64});
  // The box reaches past the grid, where the outer pieces extrapolate.
  ExpectRange(Model(Pieces(tree)), {{-1, -1}, {65, 65}}, {1e-7, 300},
              1000 - 44.7 * 44.7 - 41.6 * 41.6, 1000, 1e-3);
}

TEST_F(PieceBounds, DoNotDependOnTheThreads) {
  PieceTree grid = TreeOfQuadratics();
  AddGrid(grid, {0, 0}, {32, 32});
  for (const Model& model : {Model(Pieces(grid)), OnDisc(Quadratic(7, {0, 0}, -7))}) {
    const auto results = [&](int threads) {
      SetThreadLimit(threads);
      const Bounds bounds = OutputBounds(model, {{-2, -2}, {30, 31}}, {1e-9, 700});
      SetThreadLimit(0);
      return std::vector{bounds.low, bounds.high, bounds.lowest_point, bounds.highest_point};
    };
    EXPECT_EQ(results(1), results(3));
  }
}

std::string Refusal(const Model& model, const Box& box, int64_t max_boxes) {
  try {
    OutputBounds(model, box, {1e-3, max_boxes});
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST_F(PieceBounds, RefuseABoxWithNoPointInTheDomain) {
  const Model disc = OnDisc(Quadratic(0, {3, 4}, 0));
  const std::string outside = "the box is wholly outside the model's domain";
  EXPECT_EQ(Refusal(disc, {{0.71, 0.71}, {9, 9}}, 1000), outside);
  EXPECT_EQ(Refusal(disc, {{2, 0}, {2, 0}}, 1), outside);
  EXPECT_EQ(Refusal(disc, {{0.70, 0.70}, {9, 9}}, 1000), "");
  EXPECT_TRUE(
      Refusal(disc, {{-50, -70}, {90, 60}}, 1).starts_with("no point of the box was found"));
  EXPECT_TRUE(Refusal(disc, {{0, 1}, {1, 0}}, 1).starts_with("input 1 runs from 1 to 0"));

  PieceTree tree = TreeOfQuadratics();
  tree.pieces = {Quadratic(0, {1, 0}, 0)};
  tree.nodes = {{Node::kCut, 0, 0.5, 1, 2}, LeafOf(0), kOutside};
  EXPECT_EQ(Refusal(Model(Pieces(tree)), {{0.5, 0}, {1, 1}}, 1000), outside);
}

}  // namespace
}  // namespace uat
