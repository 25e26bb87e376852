// A convex part of the unit interval or square, and how a line cuts it.
#pragma once

#include <array>
#include <optional>
#include <vector>

namespace uat {

using Vertex = std::array<double, 2>;

// An interval's two ends in rising order, with a second coordinate of zero, or a polygon's corners,
// anticlockwise.
using Polytope = std::vector<Vertex>;

struct Affine {
  Vertex slopes;
  double intercept;

  double operator()(const Vertex& at) const {
    return slopes[0] * at[0] + slopes[1] * at[1] + intercept;
  }
};

Polytope UnitBox(int dimensions);

// The mean of the vertices, which is inside.
Vertex Middle(const Polytope& polytope);

// If `function` passes `tolerance` on both sides of zero, cuts the polytope where it is zero, keeps
// one part and returns the other. An interval keeps its lower part. Vertices within the tolerance
// go to both parts, so that a cut through a corner or along an edge leaves no sliver.
std::optional<Polytope> Cut(Polytope& polytope, const Affine& function, double tolerance);

}  // namespace uat
