// Cutting the unit interval or square along a piecewise-linear network's kinks.
#pragma once

#include <span>
#include <vector>

#include "analysis/polytope.h"
#include "base/function_ref.h"
#include "network/network.h"
#include "network/tape.h"

namespace uat {

// A layer's values over one polytope, as affine functions of the polytope's coordinates.
struct LayerMap {
  // The rows of both matrices: two slopes and an intercept, with a column for each unit.
  static constexpr int64_t kTerms = 3;

  Matrix<double> terms;
  Matrix<double> noise;  // how much of each term may be rounding

  Affine operator[](int64_t unit) const {
    return {{terms[0][unit], terms[1][unit]}, terms[2][unit]};
  }
};

// Each layer's units cut the polytopes that the layers before have left. The walk is depth first,
// so it holds one map for each layer, and it meets intervals in rising order.
class Subdivision {
 public:
  // `inputs` gives each scaled input over the unit box.
  Subdivision(const Network& network, int dimensions, std::span<const Affine> inputs);

  using Visitor = FunctionRef<void(const Polytope& polytope, const LayerMap& values)>;

  // Visits the polytopes of the first `depth` layers, with the last one's values. Fails once there
  // are more than `max_regions`.
  void Walk(int64_t depth, int64_t max_regions, Visitor visit);

 private:
  struct Pending {
    Polytope polytope;
    int64_t layer;
    int64_t unit;  // the first that has yet to cut it
  };

  LayerMap PreActivations(int64_t layer) const;
  LayerMap Activations(int64_t layer) const;
  void Enter(int64_t layer, Matrix<double> before);
  LayerMap Activate(int64_t layer, const Vertex& inside);

  const Network& network_;
  int dimensions_;
  std::span<const Affine> inputs_;
  Packed<double> magnitudes_;  // the network with |parameters|
  LayerTiles<double> tiles_;   // for each layer, the four matrices of its two maps
};

}  // namespace uat
