// The domain of a fitted model, in the caller's columns.
#pragma once

#include "fit/samples.h"
#include "model/model.h"

namespace uat {

// The least box that holds the samples' known inputs. An angle's side is the arc that they cover,
// and a category's runs over all its labels.
Box DomainOf(const Samples& samples);

// `domain`, widened to hold the part of the start's domain that is known.
Box WithDomainOf(const Model& start, Box domain);

}  // namespace uat
