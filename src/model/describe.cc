#include "model/describe.h"

#include "model/spread.h"
#include "model/support.h"
#include "network/shape.h"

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

// Each piece, and each group, has shifts and scales of its own.
Json InputScalingOfParts(const auto& function) {
  Json::Array flags;
  for (int64_t input = 0; input < function.inputs(); ++input) {
    flags.emplace_back(TakesLogarithm(function, input));
  }
  return Json::Object{{"shift", Json()}, {"scale", Json()}, {"logarithmic", flags}};
}

void AddStructure(const Network& network, Json& description) {
  const Architecture& architecture = network.architecture();
  description.Set("widths", architecture.Widths());
  description.Set("activations", Activations(architecture));
  description.Set("biases", Each(architecture.layers(), &Layer::has_bias));
  description.Set("input_scaling", Describe(network.input_scaling()));
}

void AddStructure(const Pieces& pieces, Json& description) {
  description.Set("input_scaling", InputScalingOfParts(pieces));
  description.Set("pieces", Describe(pieces.tree()));
}

void AddStructure(const OutputGroups& groups, Json& description) {
  description.Set("input_scaling", InputScalingOfParts(groups));
  description.Set("output_groups", Each(groups.all(), [](const OutputGroups::Group& group) {
                    Json entry = Json::Object{{"outputs", group.outputs}};
                    group.Visit([&](const auto& function) { AddStructure(function, entry); });
                    return entry;
                  }));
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
      {"input_scaling", Json()},
      {"output_scaling", Describe(model.output_scaling())},
      {"domain", Json::Object{{"lower", model.domain().lower}, {"upper", model.domain().upper}}},
      {"notes", model.notes()},
      {"report", model.report()}};
  if (model.encoding() != nullptr) description.Set("encoding", Describe(*model.encoding()));
  if (model.shape() != nullptr) description.Set("shape", Describe(*model.shape()));
  if (const Spread* spread = model.spread()) {
    description.Set("error_bars",
                    Json::Object{{"max_level", spread->most_level()},
                                 {"parameter_count", spread->sizes().parameter_count()}});
  } else if (model.measured_error() != nullptr) {
    description.Set("error_bars", Json::Object{{"max_level", 1}, {"parameter_count", 0}});
  }
  if (const Support* support = model.support()) {
    description.Set("support", Json::Object{{"kind", "rows"},
                                            {"boxes", std::ssize(support->parts().boxes)},
                                            {"reach", support->parts().reach}});
  } else if (model.measured_error() != nullptr) {
    description.Set("support", Json::Object{{"kind", "domain"}});
  }
  model.VisitInner([&](const auto& function) { AddStructure(function, description); });
  return description;
}

}  // namespace uat
