// From the options increasing, decreasing and convex to a Shape, for a fit or an approximation.
#pragma once

#include <span>

#include "fit/settings.h"
#include "model/encoding.h"
#include "network/shape.h"

namespace uat {

// `kinds` and `logarithmic` have an entry for each input. Fails if the flags do not suit the
// columns, contradict one another, or are on a category or an angle, or if a convex input is
// logarithmic.
Shape RequestedShape(const ShapeFlags& flags, std::span<const InputEncoding> kinds,
                     std::span<const int64_t> logarithmic, int64_t outputs);

}  // namespace uat
