// Plain dense layers that have a shape by construction: by limits on the signs of their weights.
//
// Each hidden unit gets a role. A *free* unit reads only the inputs that have no shape, and other
// free units, and may be read with any weight. A *rising* or *falling* unit also reads the monotone
// inputs and the units that follow them, with the signs that keep its direction (Archer and Wang,
// 1993). Having both lets even a convex activation make an S-curve, given two hidden layers. A
// *convex* unit also reads the convex inputs, and is read with non-negative weights (Amos, Xu and
// Kolter, 2017). The outputs of each rule have a block of units of their own, and so do the outputs
// without a rule.
//
// The trade-off is size. A shaped unit can do less than a free one, and many weights end at 0. One
// kind of function is out of reach at any size: if a convex input is also monotone, every other
// monotone input can only steepen the slope along it, which is not so of max(a, b).
//
// A shape here is in the layers' coordinates, which is the same as in the caller's if all scales
// are positive and no convex input is logarithmic.
#pragma once

#include <vector>

#include "base/random.h"
#include "network/shape_proof.h"
#include "network/signs.h"

namespace uat {

// Whether layers with this activation can be given the shape.
bool Suits(Activation activation, const Shape& shape);

// How many blocks share each hidden layer.
int64_t BlockCount(const Shape& shape, int64_t outputs);

// Any parameters with these signs pass HasShape, provided that the activations suit the shape.
Signs SignsFor(const Architecture& layers, const Shape& shape);

// The same, but the units of the first `kept` layers have the roles that `parameters` give them. If
// these parameters pass HasShape and all hidden layers are kept, they have the signs.
Signs SignsFor(const Architecture& layers, const Shape& shape, std::span<const double> parameters,
               int64_t kept);

// Gives random parameters these signs, from layer `first` on. Weights of one sign add up where
// others would cancel, so it also rescales each unit for inputs of unit size.
void AdaptStart(const Architecture& layers, std::span<const Sign> signs, Random& random,
                std::span<double> parameters, int64_t first = 0);

}  // namespace uat
