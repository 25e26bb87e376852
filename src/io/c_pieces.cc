// The tree and the pieces' own numbers are tables. Each basis gets a function, written as for a
// plain network, that is handed a piece's scaling and last layer. Borders are written the same way
// under a name of their own, always in double, so that a row finds the leaf that it finds in uat.
#include "io/c_pieces.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "io/c_interface.h"
#include "io/c_network.h"
#include "io/c_scaling.h"

namespace uat {
namespace {

using Node = PieceTree::Node;

constexpr std::string_view kLeafStart = R"(
/* The row of x's leaf in the nodes, or a null pointer if an input or a border is NaN. */
UAT_FUNCTION static inline const int* uat_$N_leaf(const $T* x) {
  const int* const nodes = uat_$N_nodes();
  int at = 0;
)";

// A set of networks that share bases: the pieces, or the borders.
class SharedBasesWriter {
 public:
  SharedBasesWriter(CText& text, const PieceTree& tree,
                    const std::vector<PieceTree::Piece>& members, std::span<const double> mixing,
                    const Scaling& output_scaling)
      : text_(text),
        tree_(tree),
        members_(members),
        mixing_(mixing),
        output_scaling_(output_scaling),
        inputs_(std::ssize(tree.logarithmic_inputs)),
        outputs_(std::ssize(output_scaling.columns())),
        width_(mixing.empty() ? outputs_ : std::ssize(mixing) / outputs_) {
    for (const PieceTree::Piece& member : members) bases_.insert(member.basis);
  }

  // Defines uat_$N_value(index, x, y), and if asked uat_$N_slopes(index, x, y, jacobian).
  void Write(bool with_jacobian) {
    AddMemberTables();
    const std::vector<CNetwork> networks =
        AddSharedTables(with_jacobian && SweepsBackward(inputs_, outputs_));
    AddKernels(text_, networks, with_jacobian);
    AddScale(text_, tree_.logarithmic_inputs);
    AddUnscale(text_, output_scaling_);
    AddFunctions(networks, "value", "", "", AddValueBody);
    if (!with_jacobian) return;
    AddFunctions(networks, "slopes", ", $T* jacobian", ", jacobian", AddJacobianBody);
  }

 private:
  CNetwork::Step LastStep(int32_t basis) const {
    return StepWithTable({tree_.bases[basis].architecture.outputs(), width_, Activation{}}, "last");
  }

  std::vector<double> ScalingOf(const PieceTree::Piece& member) const {
    std::vector<Scaling::Column> columns;
    for (int64_t input = 0; input < inputs_; ++input) {
      columns.push_back(
          {member.shift[input], member.scale[input], tree_.logarithmic_inputs[input]});
    }
    return InputScalingRow(text_, Scaling(std::move(columns)));
  }

  void AddMemberTables() {
    std::vector<int64_t> starts = {0};
    text_.Add("\n/* For each network: its last layer's weights, then its bias. */\n");
    text_.OpenTable("$T", "last_layers");
    for (const PieceTree::Piece& member : members_) {
      const CMatrix matrix = LastStep(member.basis).forward;
      const Matrix weights(member.weights.data(), matrix.inputs + 1, width_);
      starts.push_back(starts.back());
      for (const std::vector<double>& row :
           TableRows(text_, matrix, weights, weights.Row(matrix.inputs), CPadding::kLastUnit)) {
        text_.AddRow(row);
        starts.back() += std::ssize(row);
      }
    }
    text_.CloseTable();
    text_.Add("\n/* For each network: its basis, and where its last layer starts. */\n");
    text_.OpenTable("int", "places");
    for (size_t index = 0; index < members_.size(); ++index) {
      text_.AddIntRow({members_[index].basis, starts[index]});
    }
    text_.CloseTable();
    text_.Add("\n/* For each network: the factors of the inputs, then their shifts. */\n");
    text_.OpenTable("$W", "scalings");
    for (const PieceTree::Piece& member : members_) text_.AddWideRow(ScalingOf(member));
    text_.CloseTable();
  }

  // Returns a network for each basis in use.
  std::vector<CNetwork> AddSharedTables(bool for_gradients) {
    std::vector<CNetwork::Step> mixing;
    if (!mixing_.empty()) {
      mixing =
          AddLayerTables(text_, "mixing_", Architecture({{width_, outputs_, Activation{}, false}}),
                         mixing_, for_gradients);
    }
    std::vector<std::string> slopes;
    for (int64_t input = 0; input < inputs_; ++input) {
      slopes.push_back(
          CInputSlope(text_, input, tree_.logarithmic_inputs[input], CInverseScale(input)));
    }
    std::vector<CNetwork> networks;
    for (const int32_t index : bases_) {
      const auto& [architecture, parameters] = tree_.bases[index];
      std::vector<CNetwork::Step> steps =
          AddLayerTables(text_, Join("basis", index, "_"), architecture, parameters, for_gradients);
      steps.push_back(LastStep(index));
      steps.insert(steps.end(), mixing.begin(), mixing.end());
      networks.push_back({"scaling, ", slopes, std::move(steps), output_scaling_});
    }
    return networks;
  }

  // One function for each basis, and one that chooses among them.
  void AddFunctions(const std::vector<CNetwork>& networks, std::string_view kind,
                    std::string_view parameters, std::string_view arguments,
                    void (*add_body)(CText&, const CNetwork&)) {
    for (size_t place = 0; const int32_t basis : bases_) {
      text_.Add("\nUAT_FUNCTION static inline void uat_$N_basis", basis, "_", kind,
                "(\n    const $W* scaling, const $T* last, const $T* x, $T* y", parameters, ")");
      add_body(text_, networks[place++]);
    }
    text_.Add("\nUAT_FUNCTION static inline void uat_$N_", kind,
              "(\n    int index, const $T* x, $T* y", parameters, ") {\n");
    text_.Add("  const int* const place = uat_$N_places() + 2 * index;\n");
    text_.Add("  const $W* const scaling = uat_$N_scalings() + ", ScalingOf(members_[0]).size(),
              " * index;\n");
    text_.Add("  const $T* const last = uat_$N_last_layers() + place[1];\n  switch (place[0]) {\n");
    for (const int32_t basis : bases_) {
      text_.Add("    ", basis == *bases_.rbegin() ? "default" : Join("case ", basis),
                ": uat_$N_basis", basis, "_", kind, "(scaling, last, x, y", arguments,
                "); break;\n");
    }
    text_.Add("  }\n}\n");
  }

  CText& text_;
  const PieceTree& tree_;
  const std::vector<PieceTree::Piece>& members_;
  std::span<const double> mixing_;
  const Scaling& output_scaling_;
  int64_t inputs_;
  int64_t outputs_;
  int64_t width_;
  std::set<int32_t> bases_;
};

void AddBorders(CText& text, const PieceTree& tree) {
  // A border's terms cancel, so that in float it would move by thousands of roundings.
  if (text.float_only()) {
    Fail(Fault::kUnsupported,
         "the model has curved borders between its pieces, which float would move, sending rows "
         "near them to the wrong piece; export it with the precision float, which keeps them in "
         "double, and not float_only");
  }
  CText borders(text.name() + "_border", CPrecision::kDouble);
  const Scaling unscaled(1);
  SharedBasesWriter(borders, tree, tree.borders, {}, unscaled).Write(false);
  text.Add("\n/* ---- The borders ---- */\n");
  text.AddVerbatim(std::move(borders).Take());
}

// The least float that is not below a threshold cuts the floats where the threshold does.
double FloatThreshold(double threshold) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  const auto nearest = static_cast<float>(std::clamp<double>(threshold, -kLargest, kLargest));
  return nearest < threshold ? std::nextafter(nearest, kLargest) : nearest;
}

void AddNodeTables(CText& text, const std::vector<Node>& nodes) {
  text.Add(
      "\n/* A cut is 0, input, below, above. A border is 1, border, below, above. A leaf is\n"
      " * 2, piece or -1, label, 0. */\n");
  text.OpenTable("int", "nodes");
  std::vector<double> thresholds;
  for (const Node& node : nodes) {
    const bool leaf = node.kind == Node::kLeaf;
    text.AddIntRow({node.kind, node.index, leaf ? node.label : node.below, leaf ? 0 : node.above});
    const double threshold = node.kind == Node::kCut ? node.threshold : 0;
    thresholds.push_back(text.float_only() ? FloatThreshold(threshold) : threshold);
  }
  text.CloseTable();
  text.Add("\n/* For each node that is a cut: a smaller input goes below. */\n");
  text.OpenTable("$W", "thresholds");
  text.AddWideRow(thresholds);
  text.CloseTable();
}

void AddLeafFunction(CText& text, const Pieces& pieces) {
  text.Add(kLeafStart, "  $W point[", pieces.inputs(), "];\n");
  text.Add("  for (int j = 0; j < ", pieces.inputs(),
           "; ++j) {\n    point[j] = ", text.Widened("x[j]"), ";\n");
  text.Add("    if (isnan(point[j])) return 0;\n  }\n");
  text.Add("  while (nodes[4 * at] != 2) {\n    const int* const node = nodes + 4 * at;\n");
  if (!pieces.tree().borders.empty()) {
    text.Add(
        "    if (node[0] == 1) {\n      double value;\n"
        "      uat_$N_border_value(node[1], point, &value);\n"
        "      if (isnan(value)) return 0;\n"
        "      at = node[value < 0 ? 2 : 3];\n      continue;\n    }\n");
  }
  text.Add("    at = node[point[node[1]] < uat_$N_thresholds()[at] ? 2 : 3];\n  }\n");
  text.Add("  return nodes + 4 * at;\n}\n");
}

void AddEntryPoint(CText& text, const Pieces& pieces, bool jacobian) {
  text.Add(text.Linkage(), jacobian ? kJacobianSignature : kValueSignature, " {\n");
  text.Add("  const int* const leaf = uat_$N_leaf(x);\n  if (leaf && leaf[1] >= 0) {\n");
  text.Add(jacobian ? "    uat_$N_slopes(leaf[1], x, y, jacobian);\n"
                    : "    uat_$N_value(leaf[1], x, y);\n");
  text.Add("    return;\n  }\n  for (int j = 0; j < ", pieces.outputs(),
           "; ++j) y[j] = ($T)NAN;\n");
  if (jacobian) {
    text.Add("  for (int j = 0; j < ", pieces.outputs() * pieces.inputs(),
             "; ++j) jacobian[j] = ($T)NAN;\n");
  }
  text.Add("}\n");
}

}  // namespace

void AddPieceFunctions(CText& text, const Pieces& pieces, bool with_jacobian) {
  const PieceTree& tree = pieces.tree();
  text.Add("\n/* ---- The pieces ---- */\n");
  SharedBasesWriter(text, tree, tree.pieces, tree.mixing, pieces.output_scaling())
      .Write(with_jacobian);
  if (!tree.borders.empty()) AddBorders(text, tree);
  text.Add("\n/* ---- The tree ---- */\n");
  AddNodeTables(text, tree.nodes);
  AddLeafFunction(text, pieces);
  AddEntryPoint(text, pieces, false);
  if (with_jacobian) AddEntryPoint(text, pieces, true);
  text.Add(text.Linkage(), kRegionSignature, " {\n");
  text.Add("  const int* const leaf = uat_$N_leaf(x);\n  return leaf ? leaf[2] : -1;\n}\n");
}

}  // namespace uat
