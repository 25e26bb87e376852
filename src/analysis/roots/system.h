// What a caller asks to have solved.
#pragma once

#include <span>

#include "model/model.h"

namespace uat {

// Which inputs to find so that which outputs meet their targets, with as many of each.
struct System {
  std::span<const int64_t> unknowns;
  std::span<const int64_t> outputs;   // empty for all, in order
  std::span<const double> tolerance;  // may be empty
};

// Fails unless the system suits the model.
void RequireSolvable(const Model& model, const System& system);

}  // namespace uat
