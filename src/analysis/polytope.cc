#include "analysis/polytope.h"

#include <algorithm>
#include <utility>

namespace uat {
namespace {

// Where the function is zero, between two vertices. A coordinate that they share is kept exactly.
Vertex Crossing(const Vertex& from, const Vertex& to, const Affine& function) {
  const double share = function(from) / (function(from) - function(to));
  return {from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])};
}

}  // namespace

Polytope UnitBox(int dimensions) {
  return dimensions == 1 ? Polytope{{0, 0}, {1, 0}} : Polytope{{0, 0}, {1, 0}, {1, 1}, {0, 1}};
}

Vertex Middle(const Polytope& polytope) {
  Vertex sum{};
  for (const Vertex& vertex : polytope) sum = {sum[0] + vertex[0], sum[1] + vertex[1]};
  const auto count = static_cast<double>(polytope.size());
  return {sum[0] / count, sum[1] / count};
}

std::optional<Polytope> Cut(Polytope& polytope, const Affine& function, double tolerance) {
  const auto above = [&](const Vertex& vertex) { return function(vertex) > tolerance; };
  const auto below = [&](const Vertex& vertex) { return function(vertex) < -tolerance; };
  if (std::ranges::none_of(polytope, above) || std::ranges::none_of(polytope, below)) {
    return std::nullopt;
  }

  if (polytope.size() == 2) {
    const Vertex crossing = Crossing(polytope[0], polytope[1], function);
    return Polytope{crossing, std::exchange(polytope[1], crossing)};
  }
  Polytope positive;
  Polytope negative;
  for (size_t index = 0; index < polytope.size(); ++index) {
    const Vertex& from = polytope[index];
    const Vertex& to = polytope[(index + 1) % polytope.size()];
    if (!below(from)) positive.push_back(from);
    if (!above(from)) negative.push_back(from);
    if ((above(from) && below(to)) || (below(from) && above(to))) {
      positive.push_back(Crossing(from, to, function));
      negative.push_back(positive.back());
    }
  }
  polytope = std::move(negative);
  return positive;
}

}  // namespace uat
