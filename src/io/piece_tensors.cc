// A tree of pieces in a few flat tensors. Reading checks only what it takes to cut those up, and
// leaves the rest to RequireValid.
#include <array>
#include <map>
#include <utility>

#include "base/limits.h"
#include "base/vectors.h"
#include "io/function_tensors.h"

namespace uat {
namespace {

using Node = PieceTree::Node;

// Of bases.layers: basis, units, activation, has_bias. Of tree.nodes: kind, index, below, above,
// where a leaf has its label in place of `below`.
constexpr int64_t kTableColumns = 4;

static_assert(Node::kCut == 0 && Node::kBorder == 1 && Node::kLeaf == 2);

std::vector<std::string> AddBases(const std::vector<Stack>& bases, TensorList& tensors) {
  std::vector<std::string> activations;
  std::map<std::string, int32_t> places;
  std::vector<int32_t> table;
  std::vector<double> parameters;
  for (int32_t index = 0; index < std::ssize(bases); ++index) {
    for (const Layer& layer : bases[index].architecture.layers()) {
      const auto [place, is_new] = places.emplace(ToText(layer.activation), activations.size());
      if (is_new) activations.push_back(place->first);
      table.insert(table.end(), {index, static_cast<int32_t>(layer.outputs), place->second,
                                 layer.has_bias ? 1 : 0});
    }
    Append(parameters, bases[index].parameters);
  }
  tensors.Copy("bases.layers", {std::ssize(table) / kTableColumns, kTableColumns}, table);
  tensors.Copy("bases.parameters", {std::ssize(parameters)}, parameters);
  return activations;
}

// `list` is "pieces" or "borders".
void AddPieceList(std::string_view list, const std::vector<PieceTree::Piece>& pieces,
                  int64_t inputs, TensorList& tensors) {
  std::vector<int32_t> bases;
  PieceTree::Piece all;
  for (const PieceTree::Piece& piece : pieces) {
    bases.push_back(piece.basis);
    Append(all.shift, piece.shift);
    Append(all.scale, piece.scale);
    Append(all.weights, piece.weights);
  }
  tensors.Copy(Join(list, ".basis"), {std::ssize(pieces)}, bases);
  tensors.Copy(Join(list, ".shift"), {std::ssize(pieces), inputs}, all.shift);
  tensors.Copy(Join(list, ".scale"), {std::ssize(pieces), inputs}, all.scale);
  tensors.Copy(Join(list, ".weights"), {std::ssize(all.weights)}, all.weights);
}

void AddNodes(const std::vector<Node>& nodes, TensorList& tensors) {
  std::vector<int32_t> table;
  std::vector<double> thresholds;
  for (const Node& node : nodes) {
    const bool leaf = node.kind == Node::kLeaf;
    table.insert(table.end(), {static_cast<int32_t>(node.kind), node.index,
                               leaf ? node.label : node.below, leaf ? 0 : node.above});
    if (node.kind == Node::kCut) thresholds.push_back(node.threshold);
  }
  tensors.Copy("tree.nodes", {std::ssize(nodes), kTableColumns}, table);
  tensors.Copy("tree.thresholds", {std::ssize(thresholds)}, thresholds);
}

// The first extent of a tensor, which is checked before it costs memory.
int64_t RowCount(const TensorSet& tensors, const std::string& name, size_t rank, int64_t most) {
  const int64_t rows = tensors.Shape(name, rank)[0];
  if (rows > most) {
    Fail(Fault::kLimitExceeded, "tensor ", Quoted(name), " has ", rows, " rows; the limit is ",
         most);
  }
  return rows;
}

// A flat tensor of doubles, which is handed out in parts. One that is missing counts as empty.
class FlatTensor {
 public:
  FlatTensor(TensorSet& tensors, std::string name) : name_(std::move(name)) {
    if (!tensors.Has(name_)) return;
    values_ = tensors.Take<double>(name_, {RowCount(tensors, name_, 1, kMaxParameters)});
  }

  std::vector<double> Next(int64_t count) {
    if (count > std::ssize(values_) - used_) {
      Fail(Fault::kInvalidFile, "tensor ", Quoted(name_), " is missing or too short");
    }
    used_ += count;
    return {values_.begin() + used_ - count, values_.begin() + used_};
  }
  void RequireUsed() const {
    if (used_ == std::ssize(values_)) return;
    Fail(Fault::kInvalidFile, "tensor ", Quoted(name_), " must have shape [", used_, "]");
  }

 private:
  std::string name_;
  std::vector<double> values_;
  int64_t used_ = 0;
};

std::vector<Stack> TakeBases(const std::vector<std::string>& activations, int64_t inputs,
                             TensorSet& tensors) {
  const int64_t rows = RowCount(tensors, "bases.layers", 2, kMaxBases * kMaxBasisLayers);
  const std::vector<int32_t> values = tensors.Take<int32_t>("bases.layers", {rows, kTableColumns});
  const Matrix table(values.data(), rows, kTableColumns);
  FlatTensor parameters(tensors, "bases.parameters");
  std::vector<Activation> parsed;
  for (const std::string& text : activations) parsed.push_back(ParseActivation(text));
  std::vector<Stack> bases;
  std::vector<Layer> layers;
  for (int64_t row = 0; row < rows; ++row) {
    const auto [basis, units, activation, has_bias] =
        std::array{table[row][0], table[row][1], table[row][2], table[row][3]};
    if (basis != std::ssize(bases) || activation < 0 || activation >= std::ssize(parsed) ||
        has_bias < 0 || has_bias > 1) {
      Fail(Fault::kInvalidFile, "row ", row,
           " of \"bases.layers\" has a basis out of order, an unknown activation, or a flag that "
           "is not 0 or 1");
    }
    layers.push_back({layers.empty() ? inputs : layers.back().outputs, units, parsed[activation],
                      has_bias == 1});
    if (row + 1 < rows && table[row + 1][0] == basis) continue;
    const Architecture architecture(std::exchange(layers, {}));
    bases.push_back({architecture, parameters.Next(architecture.parameter_count())});
  }
  parameters.RequireUsed();
  return bases;
}

std::vector<PieceTree::Piece> TakePieceList(std::string_view list, const PieceTree& tree,
                                            int64_t width, TensorSet& tensors) {
  const int64_t count = RowCount(tensors, Join(list, ".basis"), 1, kMaxPieces);
  const int64_t inputs = std::ssize(tree.logarithmic_inputs);
  const std::vector<int32_t> bases = tensors.Take<int32_t>(Join(list, ".basis"), {count});
  const std::vector<double> shifts = tensors.Take<double>(Join(list, ".shift"), {count, inputs});
  const std::vector<double> scales = tensors.Take<double>(Join(list, ".scale"), {count, inputs});
  FlatTensor weights(tensors, Join(list, ".weights"));
  std::vector<PieceTree::Piece> pieces;
  for (int64_t index = 0; index < count; ++index) {
    const int32_t basis = bases[index];
    if (basis < 0 || basis >= std::ssize(tree.bases)) {
      Fail(Fault::kInvalidFile, list, ".basis[", index, "] is ", basis, ", but there are ",
           tree.bases.size(), " bases");
    }
    const auto row = [&](const std::vector<double>& all) {
      return std::vector(all.begin() + index * inputs, all.begin() + (index + 1) * inputs);
    };
    pieces.push_back({basis, row(shifts), row(scales),
                      weights.Next((tree.bases[basis].architecture.outputs() + 1) * width)});
  }
  weights.RequireUsed();
  return pieces;
}

std::vector<Node> TakeNodes(TensorSet& tensors) {
  const int64_t rows = RowCount(tensors, "tree.nodes", 2, kMaxTreeNodes);
  const std::vector<int32_t> values = tensors.Take<int32_t>("tree.nodes", {rows, kTableColumns});
  const Matrix table(values.data(), rows, kTableColumns);
  FlatTensor thresholds(tensors, "tree.thresholds");
  std::vector<Node> nodes;
  for (int64_t row = 0; row < rows; ++row) {
    const auto [kind, index, below, above] =
        std::array{table[row][0], table[row][1], table[row][2], table[row][3]};
    if (kind == Node::kCut) {
      nodes.push_back({Node::kCut, index, thresholds.Next(1)[0], below, above});
    } else if (kind == Node::kBorder) {
      nodes.push_back({Node::kBorder, index, 0, below, above});
    } else if (kind == Node::kLeaf && above == 0) {
      nodes.push_back({.kind = Node::kLeaf, .index = index, .label = below});
    } else {
      Fail(Fault::kInvalidFile, "node ", row, " is no cut, border or leaf");
    }
  }
  thresholds.RequireUsed();
  return nodes;
}

}  // namespace

std::vector<std::string> AddTensors(const Pieces& pieces, TensorList& tensors) {
  const PieceTree& tree = pieces.tree();
  AddNodes(tree.nodes, tensors);
  std::vector<std::string> activations = AddBases(tree.bases, tensors);
  AddPieceList("pieces", tree.pieces, pieces.inputs(), tensors);
  AddPieceList("borders", tree.borders, pieces.inputs(), tensors);
  tensors.Copy("mixing", {PieceWidth(tree), pieces.outputs()}, tree.mixing);
  tensors.AddLogarithms("input", tree.logarithmic_inputs);
  tensors.AddScaling("output", pieces.output_scaling());
  return activations;
}

Pieces TakePieces(const std::vector<std::string>& activations, TensorSet& tensors) {
  const int64_t inputs = RowCount(tensors, "input.logarithmic", 1, kMaxPieceInputs);
  const int64_t outputs = RowCount(tensors, "output.shift", 1, kMaxWidth);
  PieceTree tree;
  tree.nodes = TakeNodes(tensors);
  tree.logarithmic_inputs = tensors.TakeLogarithms("input", inputs);
  tree.outputs = tensors.TakeScaling("output", outputs).columns();
  if (tensors.Has("mixing")) {
    tree.mixing =
        tensors.Take<double>("mixing", {RowCount(tensors, "mixing", 2, kMaxWidth), outputs});
  }
  tree.bases = TakeBases(activations, inputs, tensors);
  tree.pieces = TakePieceList("pieces", tree, PieceWidth(tree), tensors);
  if (tensors.Has("borders.basis")) tree.borders = TakePieceList("borders", tree, 1, tensors);
  return Pieces(std::move(tree));
}

}  // namespace uat
