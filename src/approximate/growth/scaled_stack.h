// A network in the form in which growth trains it, and the room that it takes.
#pragma once

#include <optional>
#include <vector>

#include "approximate/combinations.h"
#include "approximate/search.h"
#include "network/signs.h"

namespace uat {

// Layers, and what their inputs and outputs stand for.
struct ScaledStack {
  Stack stack;
  std::vector<int64_t> inputs;  // the search's features that it reads
  Coordinates coordinates;
  std::optional<Combinations> combinations;  // which it gives in place of the outputs
  Signs signs{};                             // that its parameters must keep, for a shape
};

// The model that reads every input and gives every output, and the parameters that it would have.
Model ToModel(const Search& search, const ScaledStack& network);
int64_t ModelParameters(const Search& search, const Architecture& layers);

// How many samples these layers should be trained on.
double TrainingRows(const Search& search, const Architecture& layers);
// Takes those, and more that only measure the network.
Resumable<> SampleFor(Search& search, const Architecture& layers);

// Whether the caps on parameters and evaluations leave room for these layers.
bool CapsAllow(const Search& search, const Architecture& layers);

Stack RandomStack(const Architecture& layers, Random& random);

}  // namespace uat
