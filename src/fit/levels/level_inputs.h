// Finding the inputs that have only a few distinct values, as the axes of a lookup table do.
#pragma once

#include <vector>

#include "fit/samples.h"

namespace uat {

struct LevelInput {
  int64_t index;               // among the samples' columns
  std::vector<double> levels;  // rising, in the layers' coordinates
  // Whether it varies apart from the other inputs, so that the rows say what a change of its level
  // alone would do.
  bool crossed;
};

// The numbers and angles that have few levels. Levels that only a few stray rows have are left out.
// A number's values may be scattered a little about its levels (clusters.h). An angle never counts
// as crossed, as nothing interpolates around a circle. An input is left out if its levels mostly
// have one row of inputs each, since holding out rows then holds out levels.
std::vector<LevelInput> LevelInputs(const Samples& samples);

// Whether enough of these rows lie between the input's levels to test a network there.
bool FallBetweenLevels(const Samples& samples, const LevelInput& input);

}  // namespace uat
