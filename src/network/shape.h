// How a function's outputs may vary with its inputs: only up, only down, or convexly.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/json.h"

namespace uat {

// What holds for each of some outputs while the other inputs stay fixed. The lists rise. No
// property is strict, so a constant has them all.
struct ShapeRule {
  std::vector<int64_t> outputs{};
  std::vector<int64_t> increasing{};
  std::vector<int64_t> decreasing{};
  std::vector<int64_t> convex{};  // in these inputs together

  bool monotone() const { return !increasing.empty() || !decreasing.empty(); }
  // The inputs that are in any of the three lists.
  std::vector<int64_t> Inputs() const;

  bool operator==(const ShapeRule&) const = default;
};

// Each output has at most one rule. No two rules say the same, and none says nothing.
class Shape {
 public:
  // Its outputs must have no rule yet.
  void Add(ShapeRule rule);

  const std::vector<ShapeRule>& rules() const { return rules_; }
  bool empty() const { return rules_.empty(); }
  bool any_convex() const;
  bool IsConvexIn(int64_t input) const;

  // The shape of a function whose input or output i is this one's at `sources[i]`. A source of -1
  // is a new column, which is free.
  Shape OnInputs(std::span<const int64_t> sources) const;
  Shape OnOutputs(std::span<const int64_t> sources) const;

  bool operator==(const Shape&) const = default;

 private:
  std::vector<ShapeRule> rules_;
};

// As a report, uat_describe and the file give it. The reverse fails with kInvalidFile.
Json Describe(const Shape& shape);
Shape ParseShape(const Json& description, int64_t inputs, int64_t outputs);

}  // namespace uat
