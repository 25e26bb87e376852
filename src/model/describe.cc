#include "model/describe.h"

#include <functional>
#include <set>

namespace uat {
namespace {

template <class Item>
Json Each(const std::vector<Item>& items, auto property) {
  Json::Array values;
  for (const Item& item : items) values.emplace_back(std::invoke(property, item));
  return values;
}

Json Describe(const Scaling& scaling) {
  return Json::Object{{"shift", Each(scaling.columns(), &Scaling::Column::shift)},
                      {"scale", Each(scaling.columns(), &Scaling::Column::scale)},
                      {"logarithmic", Each(scaling.columns(), &Scaling::Column::logarithmic)}};
}

Json NamesOrNull(const std::vector<std::string>& names) { return names.empty() ? Json() : names; }

Json Activations(const Architecture& architecture) {
  return Each(architecture.layers(), [](const Layer& layer) { return ToText(layer.activation); });
}

Json DescribeBases(const PieceTree& tree) {
  std::vector<int64_t> users(tree.bases.size());
  for (const PieceTree::Piece& piece : tree.pieces) ++users[piece.basis];
  Json::Array bases;
  for (const Stack& basis : tree.bases) {
    bases.emplace_back(Json::Object{{"widths", basis.architecture.Widths()},
                                    {"activations", Activations(basis.architecture)},
                                    {"pieces", users[bases.size()]}});
  }
  return bases;
}

Json Describe(const PieceTree& tree) {
  std::set<int32_t> labels;
  int64_t cells = 0;
  for (const PieceTree::Node& node : tree.nodes) {
    if (node.kind != PieceTree::Node::kLeaf) continue;
    labels.insert(node.label);
    ++cells;
  }
  return Json::Object{{"count", tree.pieces.size()},
                      {"cells", cells},
                      {"borders", tree.borders.size()},
                      {"depth", Depth(tree)},
                      {"labels", std::vector(labels.begin(), labels.end())},
                      {"combinations", tree.mixing.empty() ? Json() : Json(PieceWidth(tree))},
                      {"bases", DescribeBases(tree)}};
}

// Each piece has shifts and scales of its own.
Json DescribeInputScaling(const Model& model) {
  if (const Network* network = model.inner_network()) return Describe(network->input_scaling());
  const std::vector<bool>& flags = model.pieces()->tree().logarithmic_inputs;
  return Json::Object{{"shift", Json()},
                      {"scale", Json()},
                      {"logarithmic", Each(flags, [](bool flag) { return flag; })}};
}

}  // namespace

Json Describe(const Model& model) {
  Json description = Json::Object{
      {"widths", Json()},
      {"activations", Json()},
      {"biases", Json()},
      {"parameter_count", model.parameter_count()},
      {"input_names", NamesOrNull(model.input_names())},
      {"output_names", NamesOrNull(model.output_names())},
      {"input_scaling", DescribeInputScaling(model)},
      {"output_scaling", Describe(model.output_scaling())},
      {"domain", Json::Object{{"lower", model.domain().lower}, {"upper", model.domain().upper}}},
      {"notes", model.notes()},
      {"report", model.report()}};
  if (model.encoding() != nullptr) description.Set("encoding", Describe(*model.encoding()));
  if (const Network* network = model.inner_network()) {
    const Architecture& architecture = network->architecture();
    description.Set("widths", architecture.Widths());
    description.Set("activations", Activations(architecture));
    description.Set("biases", Each(architecture.layers(), &Layer::has_bias));
  } else {
    description.Set("pieces", Describe(model.pieces()->tree()));
  }
  return description;
}

}  // namespace uat
