#include "approximate/borders/label_rule.h"

#include <algorithm>
#include <set>

namespace uat {
namespace {

class RuleBuilder {
 public:
  RuleBuilder(std::span<const Border> borders, const LabelStore& labels)
      : borders_(borders), labels_(labels) {}

  // Adds the subtree that decides among `candidates` for these points, and returns its root.
  int32_t Add(const std::set<int32_t>& candidates, const std::vector<int64_t>& points) {
    const auto index = static_cast<int32_t>(rule_.nodes.size());
    rule_.nodes.emplace_back();
    const auto border = std::ranges::find_if(borders_, [&](const Border& other) {
      return candidates.contains(other.below_label) && candidates.contains(other.above_label);
    });
    if (border == borders_.end()) {
      rule_.nodes[index].label = Commonest(candidates, points);
      return index;
    }
    std::vector<int64_t> sides[2];
    for (const int64_t point : points) {
      sides[border->network->SumOfSines(labels_.x().Row(point)) < 0 ? 0 : 1].push_back(point);
    }
    const int32_t below = Add(Without(candidates, border->above_label), sides[0]);
    const int32_t above = Add(Without(candidates, border->below_label), sides[1]);
    rule_.nodes[index] = {border->network, 0, below, above};
    return index;
  }

  LabelRule Take() { return std::move(rule_); }

 private:
  static std::set<int32_t> Without(std::set<int32_t> candidates, int32_t label) {
    candidates.erase(label);
    return candidates;
  }

  // Of equals, the highest, so that the inside of the domain is preferred.
  int32_t Commonest(const std::set<int32_t>& candidates, const std::vector<int64_t>& points) const {
    return std::ranges::max(candidates, {}, [&](int32_t label) {
      const auto count =
          std::ranges::count_if(points, [&](int64_t point) { return labels_[point] == label; });
      return std::pair(count, label);
    });
  }

  std::span<const Border> borders_;
  const LabelStore& labels_;
  LabelRule rule_;
};

}  // namespace

int32_t LabelRule::LabelOf(std::span<const double> x) const {
  const Node* node = nodes.data();
  while (node->border) node = &nodes[node->border->SumOfSines(x) < 0 ? node->below : node->above];
  return node->label;
}

LabelRule MakeLabelRule(std::span<const Border> borders, const LabelStore& labels,
                        std::vector<int64_t> points) {
  std::set<int32_t> candidates;
  for (const int64_t point : points) candidates.insert(labels[point]);
  RuleBuilder builder(borders, labels);
  builder.Add(candidates, points);
  return builder.Take();
}

}  // namespace uat
