#include "model/output_groups.h"

#include <algorithm>

#include "base/limits.h"
#include "base/vectors.h"

namespace uat {
namespace {

using OutputGroup = OutputGroups::Group;

int64_t InputsOf(const OutputGroup& group) {
  return group.Visit([](const auto& function) { return function.inputs(); });
}

const Scaling& OutputScalingOf(const OutputGroup& group) {
  return group.Visit(
      [](const auto& function) -> const Scaling& { return function.output_scaling(); });
}

void RequireAtMostOneOfPieces(const std::vector<OutputGroup>& groups) {
  int64_t count = 0;
  for (const OutputGroup& group : groups) {
    const Pieces* pieces = std::get_if<Pieces>(&group.function);
    if (pieces == nullptr) continue;
    if (++count > 1) Fail(Fault::kInvalidArgument, "only one group of outputs may have pieces");
    for (const PieceTree::Node& node : pieces->tree().nodes) {
      if (node.kind != PieceTree::Node::kLeaf || node.label == 0) continue;
      Fail(Fault::kInvalidArgument, "the pieces of a group of outputs must all have the label 0");
    }
  }
}

// The outputs, group after group. Fails unless the groups make one function.
std::vector<int64_t> CheckedOrder(const std::vector<OutputGroup>& groups) {
  RequireGroupCount(std::ssize(groups));
  RequireAtMostOneOfPieces(groups);
  std::vector<int64_t> order;
  for (int64_t index = 0; const OutputGroup& group : groups) {
    const size_t outputs = OutputScalingOf(group).columns().size();
    if (InputsOf(group) != InputsOf(groups.front()) || outputs != group.outputs.size()) {
      Fail(Fault::kInvalidArgument, "group ", index, " has ", InputsOf(group), " inputs and ",
           outputs, " outputs; it must have ", InputsOf(groups.front()), " and ",
           group.outputs.size());
    }
    if (!std::ranges::is_sorted(group.outputs)) {
      Fail(Fault::kInvalidArgument, "the outputs of group ", index, " must rise");
    }
    Append(order, group.outputs);
    ++index;
  }
  if (std::ssize(order) > kMaxWidth) {
    Fail(Fault::kLimitExceeded, "the groups have ", order.size(), " outputs; the limit is ",
         kMaxWidth);
  }
  std::vector<int64_t> sorted = order;
  std::ranges::sort(sorted);
  for (int64_t output = 0; output < std::ssize(sorted); ++output) {
    if (sorted[output] == output) continue;
    Fail(Fault::kInvalidArgument, "each output must be in exactly one group");
  }
  return order;
}

// The exchanges that sort a permutation.
std::vector<std::pair<int64_t, int64_t>> SwapsToSort(std::vector<int64_t> order) {
  std::vector<std::pair<int64_t, int64_t>> swaps;
  for (int64_t place = 0; place < std::ssize(order); ++place) {
    while (order[place] != place) {
      const int64_t other = order[place];
      swaps.emplace_back(place, other);
      std::swap(order[place], order[other]);
    }
  }
  return swaps;
}

Scaling JoinedScaling(const std::vector<OutputGroup>& groups) {
  std::vector<Scaling::Column> columns;
  for (const OutputGroup& group : groups) Append(columns, OutputScalingOf(group).columns());
  for (const OutputGroup& group : groups) {
    for (int64_t own = 0; const int64_t output : group.outputs) {
      columns[output] = OutputScalingOf(group)[own++];
    }
  }
  return Scaling(std::move(columns));
}

std::vector<OutputGroup> WithSettings(const std::vector<OutputGroup>& groups, Settings settings) {
  std::vector<OutputGroup> copies;
  for (const OutputGroup& group : groups) {
    if (const Network* network = std::get_if<Network>(&group.function)) {
      copies.push_back({Network(*network, settings), group.outputs});
    } else {
      copies.push_back({Pieces(std::get<Pieces>(group.function).tree(), settings), group.outputs});
    }
  }
  return copies;
}

}  // namespace

void RequireGroupCount(int64_t count) {
  if (count >= 2 && count <= kMaxOutputGroups) return;
  Fail(count < 2 ? Fault::kInvalidArgument : Fault::kLimitExceeded,
       "the count of output groups is ", count, "; it must be from 2 to ", kMaxOutputGroups);
}

OutputGroups::OutputGroups(std::vector<Group> groups)
    : groups_(std::move(groups)),
      swaps_(SwapsToSort(CheckedOrder(groups_))),
      output_scaling_(JoinedScaling(groups_)) {
  if (parameter_count() > kMaxParameters) {
    Fail(Fault::kLimitExceeded, "the groups have ", parameter_count(), " parameters; the limit is ",
         kMaxParameters);
  }
  for (const Group& group : groups_) {
    fits_stack_ &= group.Visit([](const auto& function) { return function.fits_stack(); });
  }
}

OutputGroups::OutputGroups(const OutputGroups& other, Settings settings)
    : OutputGroups(WithSettings(other.groups_, settings)) {}

int64_t OutputGroups::inputs() const { return InputsOf(groups_.front()); }

int64_t OutputGroups::parameter_count() const {
  int64_t count = 0;
  for (const Group& group : groups_) {
    const Network* network = std::get_if<Network>(&group.function);
    count += network != nullptr ? network->architecture().parameter_count()
                                : std::get<Pieces>(group.function).parameter_count();
  }
  return count;
}

const Settings& OutputGroups::settings() const {
  return groups_.front().Visit(
      [](const auto& function) -> const Settings& { return function.settings(); });
}

const Pieces* OutputGroups::pieces() const {
  for (const Group& group : groups_) {
    if (const Pieces* found = std::get_if<Pieces>(&group.function)) return found;
  }
  return nullptr;
}

bool TakesLogarithm(const Network& network, int64_t input) {
  return network.input_scaling()[input].logarithmic;
}

bool TakesLogarithm(const Pieces& pieces, int64_t input) {
  return pieces.tree().logarithmic_inputs[input];
}

bool TakesLogarithm(const OutputGroups& groups, int64_t input) {
  return std::ranges::any_of(groups.all(), [&](const OutputGroup& group) {
    return group.Visit([&](const auto& function) { return TakesLogarithm(function, input); });
  });
}

}  // namespace uat
