// The parts of a model whose slopes are bounded one after another, each over the user's box.
#pragma once

#include <vector>

#include "analysis/extremes/leaf_boxes.h"
#include "model/model.h"

namespace uat {

// One network of a model, or its pieces: the whole of it, or one group of outputs.
struct ModelPart {
  const Model& model;
  const Sides& sides;  // the user's box
  const Network* network;
  const Pieces* pieces;
  std::vector<int64_t> outputs;   // the model's
  std::vector<bool> logarithmic;  // for each of the model's inputs
};

// Both arguments must outlast the parts.
std::vector<ModelPart> PartsOf(const Model& model, const Sides& sides);

// The leaves' boxes are those of an EncodedBox. A network has one leaf for each of those.
void ForEachLeafOf(const ModelPart& part, FunctionRef<void(LeafBox)> visit);

}  // namespace uat
