#include "approximate/point_set.h"

#include <algorithm>
#include <bit>

#include "base/random.h"

namespace uat {

std::vector<Point> PointsOf(Matrix<const double> x) {
  std::vector<Point> points;
  for (int64_t row = 0; row < x.rows; ++row) points.emplace_back(x[row], x[row + 1]);
  return points;
}

// The slot that holds the point, or the empty one where it would go.
size_t PointSet::Slot(std::span<const double> point) const {
  uint64_t hash = 0;
  for (const double value : point) {
    hash = Random::Mix(hash + std::bit_cast<uint64_t>(value + 0.0));  // -0 becomes 0
  }
  const size_t mask = slots_.size() - 1;
  size_t slot = hash & mask;
  while (slots_[slot] >= 0 &&
         !std::equal(point.begin(), point.end(), &x_[slots_[slot] * inputs_])) {
    slot = (slot + 1) & mask;
  }
  return slot;
}

int64_t PointSet::Find(std::span<const double> point) const {
  return slots_.empty() ? -1 : slots_[Slot(point)];
}

void PointSet::Reserve(int64_t more) {
  MakeRoom(x_, more * inputs_);
  const auto wanted = static_cast<size_t>(2 * (size() + more));
  if (wanted <= slots_.size()) return;
  slots_ = std::vector<int64_t>(std::bit_ceil(wanted), -1);
  for (int64_t index = 0, count = size(); index < count; ++index) {
    slots_[Slot(x().Row(index))] = index;
  }
}

bool PointSet::Add(std::span<const double> point) {
  Reserve(1);
  int64_t& slot = slots_[Slot(point)];
  if (slot >= 0) return false;
  slot = size();
  x_.insert(x_.end(), point.begin(), point.end());
  return true;
}

std::deque<Point> NewPoints(const std::vector<Point>& points, int64_t most,
                            FunctionRef<bool(const Point&)> is_new) {
  std::deque<Point> taken;
  PointSet seen(points.empty() ? 1 : std::ssize(points.front()));
  for (const Point& point : points) {
    if (std::ssize(taken) >= most) break;
    if (is_new(point) && seen.Add(point)) taken.push_back(point);
  }
  return taken;
}

std::string PointText(std::span<const double> point) {
  std::string text;
  for (const double value : point) text += Join(text.empty() ? "" : ", ", value);
  return Join("(", text, ")");
}

}  // namespace uat
