#include "base/vectors.h"
#include "io/function_tensors.h"

namespace uat {
namespace {

std::string GroupPrefix(int64_t group) { return Join("groups.", group, "."); }

// The outputs of each group.
std::vector<std::vector<int64_t>> TakeGroupOutputs(TensorSet& tensors, int64_t groups) {
  const std::string name = "groups.of_output";
  std::vector<std::vector<int64_t>> outputs(groups);
  for (int64_t output = 0;
       const int32_t group : tensors.Take<int32_t>(name, tensors.Shape(name, 1))) {
    if (group < 0 || group >= groups) {
      Fail(Fault::kInvalidFile, "output ", output, " is in group ", group, " of ", groups);
    }
    outputs[group].push_back(output++);
  }
  return outputs;
}

std::variant<Network, Pieces> TakeGroupFunction(const std::vector<std::string>& activations,
                                                TensorSet& tensors) {
  if (tensors.Has("tree.nodes")) return TakePieces(activations, tensors);
  return TakeNetwork(activations, tensors);
}

}  // namespace

std::vector<std::string> AddTensors(const OutputGroups& groups, TensorList& tensors) {
  std::vector<std::string> activations;
  std::vector<int32_t> counts;
  std::vector<int32_t> of_output(groups.outputs());
  for (int32_t index = 0; const OutputGroups::Group& group : groups.all()) {
    tensors.SetPrefix(GroupPrefix(index));
    const std::vector<std::string> own =
        group.Visit([&](const auto& function) { return AddTensors(function, tensors); });
    Append(activations, own);
    counts.push_back(static_cast<int32_t>(own.size()));
    for (const int64_t output : group.outputs) of_output[output] = index;
    ++index;
  }
  tensors.SetPrefix("");
  tensors.Copy("groups.activation_counts", {std::ssize(counts)}, counts);
  tensors.Copy("groups.of_output", {groups.outputs()}, of_output);
  return activations;
}

OutputGroups TakeOutputGroups(const std::vector<std::string>& activations, TensorSet& tensors) {
  const std::string name = "groups.activation_counts";
  const std::vector<int32_t> counts = tensors.Take<int32_t>(name, tensors.Shape(name, 1));
  RequireGroupCount(std::ssize(counts));
  if (std::ranges::min(counts) < 0 ||
      std::reduce(counts.begin(), counts.end(), int64_t{0}) != std::ssize(activations)) {
    Fail(Fault::kInvalidFile, "tensor ", Quoted(name), " must share out the ", activations.size(),
         " activations");
  }
  std::vector<OutputGroups::Group> groups;
  auto next = activations.begin();
  for (std::vector<int64_t>& outputs : TakeGroupOutputs(tensors, std::ssize(counts))) {
    const int64_t index = std::ssize(groups);
    TensorSet own = tensors.TakeThoseStartingWith(GroupPrefix(index));
    try {
      groups.push_back({TakeGroupFunction({next, next + counts[index]}, own), std::move(outputs)});
      own.RequireEmpty();
    } catch (const Error& error) {
      Fail(error.fault(), "in group ", index, ", ", error.what());
    }
    next += counts[index];
  }
  return OutputGroups(std::move(groups));
}

}  // namespace uat
