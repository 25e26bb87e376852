// How one cell labels its points: a small tree of borders.
//
// Each border is between two labels, and rules one of them out on each side. With three labels a
// second border decides between the two that are left, so regions can meet at a point or along an
// edge without any cell having to be small there. This is the decision graph of Platt, Cristianini
// and Shawe-Taylor (2000).
#pragma once

#include <vector>

#include "approximate/borders/border_fit.h"

namespace uat {

struct LabelRule {
  struct Node {
    std::shared_ptr<const LocalNetwork> border;  // null for a leaf
    int32_t label = 0;
    int32_t below = 0;
    int32_t above = 0;
  };
  std::vector<Node> nodes;  // the root is first

  static LabelRule Always(int32_t label) { return {{{nullptr, label}}}; }
  int32_t LabelOf(std::span<const double> x) const;
};

// The rule for these of the labelled points, of which there must be one. Where the borders do not
// part their labels it gives the commonest.
LabelRule MakeLabelRule(std::span<const Border> borders, const LabelStore& labels,
                        std::vector<int64_t> points);

}  // namespace uat
