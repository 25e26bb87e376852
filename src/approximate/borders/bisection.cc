#include "approximate/borders/bisection.h"

namespace uat {
namespace {

bool IsNarrow(const Space& space, const Bracket& bracket, double share) {
  const Point middle = bracket.Middle();
  if (middle == bracket.first || middle == bracket.second) return true;
  for (const int64_t input : space.free()) {
    const double width = std::abs(bracket.second[input] - bracket.first[input]);
    if (width > share * space.SideAt(input, middle[input])) return false;
  }
  return true;
}

}  // namespace

Point Bracket::Middle() const {
  Point middle = first;
  for (size_t input = 0; input < middle.size(); ++input) {
    middle[input] += (second[input] - first[input]) / 2;
  }
  return middle;
}

Resumable<std::vector<Bracket>> Bisect(Search& search, std::vector<Bracket> brackets, double share,
                                       int64_t limit) {
  std::vector<Bracket> narrow;
  while (!brackets.empty()) {
    std::vector<Bracket> wide;
    std::vector<Point> middles;
    for (Bracket& bracket : brackets) {
      const bool done = IsNarrow(search.space, bracket, share);
      if (!done) middles.push_back(bracket.Middle());
      (done ? narrow : wide).push_back(std::move(bracket));
    }
    co_await search.Label(middles, limit);
    brackets.clear();
    for (size_t index = 0; index < wide.size(); ++index) {
      const std::optional<int32_t> label = search.labels.At(middles[index]);
      if (!label) continue;
      Bracket& bracket = brackets.emplace_back(std::move(wide[index]));
      (*label == bracket.first_label ? bracket.first : bracket.second) = std::move(middles[index]);
      if (*label != bracket.first_label) bracket.second_label = *label;
    }
  }
  co_return narrow;
}

}  // namespace uat
