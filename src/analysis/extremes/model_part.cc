#include "analysis/extremes/model_part.h"

#include "analysis/enclosures/encoded_box.h"
#include "base/indices.h"

namespace uat {
namespace {

template <class Function>
ModelPart PartOf(const Model& model, const Sides& sides, const Function& function,
                 std::vector<int64_t> outputs) {
  ModelPart part{model, sides, nullptr, nullptr, std::move(outputs), {}};
  if constexpr (std::is_same_v<Function, Pieces>) {
    part.pieces = &function;
  } else {
    part.network = &function;
  }
  const Encoding* const encoding = model.encoding();
  for (int64_t input = 0; input < model.inputs(); ++input) {
    const int64_t feature = encoding != nullptr ? encoding->offset(input) : input;
    const bool smooth = encoding == nullptr || encoding->IsSmooth(feature);
    part.logarithmic.push_back(smooth && TakesLogarithm(function, feature));
  }
  return part;
}

}  // namespace

std::vector<ModelPart> PartsOf(const Model& model, const Sides& sides) {
  std::vector<ModelPart> parts;
  if (model.output_groups() != nullptr) {
    for (const OutputGroups::Group& group : model.output_groups()->all()) {
      group.Visit([&](const auto& function) {
        parts.push_back(PartOf(model, sides, function, group.outputs));
      });
    }
    return parts;
  }
  const std::vector<int64_t> outputs = Consecutive(model.outputs());
  parts.push_back(model.pieces() != nullptr
                      ? PartOf(model, sides, *model.pieces(), outputs)
                      : PartOf(model, sides, *model.inner_network(), outputs));
  return parts;
}

void ForEachLeafOf(const ModelPart& part, FunctionRef<void(LeafBox)> visit) {
  for (const Sides& box : EncodedBoxes(part.model, part.sides)) {
    if (part.pieces != nullptr) {
      ForEachLeafBox(part.pieces->tree(), box, visit);
    } else {
      visit(WholeBox(box));
    }
  }
}

}  // namespace uat
