// The shape that a search must guarantee, and what it rules out.
//
// Every model that a search offers has the shape, by the signs of its weights
// (network/shaped_layers.h), so one that is stopped early has it too. Pieces cannot have one, since
// a seam can step the wrong way. So the form any gives one network, and regions are refused.
#pragma once

#include "approximate/angles/angles.h"
#include "approximate/settings.h"
#include "network/shape.h"

namespace uat {

// Fails as RequestedShape does. A caller may not know how many outputs the function has, so in a
// list with flags for each output the last set stands for all further outputs, of which there may
// be none. With 0 `outputs` there are as many as the flags suggest.
Shape WantedShape(const ApproximationSettings& settings, const Angles& angles, int64_t outputs);

// The logarithm of this output would let a model follow only a function whose logarithm is convex.
bool IsConvexOutput(const Shape& shape, int64_t output);

}  // namespace uat
