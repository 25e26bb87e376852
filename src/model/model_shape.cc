// Proving a model's shape.
#include "model/model.h"
#include "network/shape_proof.h"

namespace uat {
namespace {

bool HasShape(const Pieces& /*pieces*/, const Shape& shape) { return shape.empty(); }

bool HasShape(const OutputGroups& groups, const Shape& shape) {
  return std::ranges::all_of(groups.all(), [&](const OutputGroups::Group& group) {
    return group.Visit(
        [&](const auto& function) { return HasShape(function, shape.OnOutputs(group.outputs)); });
  });
}

}  // namespace

// A number is its own first feature wherever it is known.
bool Model::CanProve(const Shape& shape) const {
  Shape of_features = shape;
  if (encoding_) {
    std::vector<int64_t> sources(features(), -1);
    for (const ShapeRule& rule : shape.rules()) {
      for (const int64_t input : rule.Inputs()) {
        if ((*encoding_)[input].kind != InputEncoding::kNumber) return false;
        sources[encoding_->offset(input)] = input;
      }
    }
    of_features = shape.OnInputs(sources);
  }
  return VisitInner([&](const auto& function) { return HasShape(function, of_features); });
}

void Model::SetShape(const Shape& shape) {
  if (!CanProve(shape)) {
    Fail(Fault::kInternal, "the signs of the model's weights do not prove the shape ",
         "that is claimed for it");
  }
  shape_ = shape.empty() ? nullptr : std::make_shared<const Shape>(shape);
}

}  // namespace uat
