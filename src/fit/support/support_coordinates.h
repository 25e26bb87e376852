// The coordinates in which a support measures how near a row is to the data.
#pragma once

#include <span>
#include <vector>

#include "model/model.h"
#include "model/support.h"

namespace uat {

// The numbers and angles come first, and then the labels of small categories. Last come the unused
// inputs that were constant, as the rows cannot show that those do not matter. There is always at
// least one coordinate.
struct SupportAxes {
  std::vector<SupportCoordinate> coordinates;
  int64_t numbers = 0;              // how many come before the labels
  int64_t constants = 0;            // and after them
  std::vector<int64_t> categories;  // all that the model uses, whether or not they are coordinates
};

// `unused` are the inputs that the model does not read.
SupportAxes ChooseSupportAxes(const Model& model, std::span<const int64_t> unused);

// Whether the coordinate is an angle, and the model's domain goes all the way round.
bool IsWholeCircle(const Model& model, const SupportCoordinate& coordinate);

}  // namespace uat
