// A model's function as tensors: one pair of calls for each kind. docs/file-format.md names them.
#pragma once

#include <string>
#include <vector>

#include "io/tensors.h"
#include "model/encoding.h"
#include "model/model.h"
#include "model/output_groups.h"
#include "model/pieces.h"
#include "network/network.h"

namespace uat {

// Each returns the texts for the file's "activations".
std::vector<std::string> AddTensors(const Network& network, TensorList& tensors);
std::vector<std::string> AddTensors(const Pieces& pieces, TensorList& tensors);
std::vector<std::string> AddTensors(const OutputGroups& groups, TensorList& tensors);

Network TakeNetwork(const std::vector<std::string>& activations, TensorSet& tensors);
Pieces TakePieces(const std::vector<std::string>& activations, TensorSet& tensors);
OutputGroups TakeOutputGroups(const std::vector<std::string>& activations, TensorSet& tensors);

// Error bars are optional tensors, with activations of their own.
std::vector<std::string> AddTensors(const Spread& spread, TensorList& tensors);
Spread TakeSpread(const std::vector<std::string>& activations, const Model& model,
                  TensorSet& tensors);

// So is support. A file that has none gives null.
void AddTensors(const Support& support, TensorList& tensors);
std::shared_ptr<const Support> TakeSupport(const Model& model, TensorSet& tensors);

// Of an encoding, only the codes are tensors. The rest is its description.
void AddTensors(const Encoding& encoding, TensorList& tensors);
Encoding TakeEncoding(const Json& description, TensorSet& tensors);

}  // namespace uat
