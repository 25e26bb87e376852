// The box to approximate on, and ways to spread points over it.
#pragma once

#include <span>
#include <vector>

#include "approximate/point_set.h"
#include "base/box.h"
#include "base/random.h"
#include "network/scaling.h"

namespace uat {

// "Unit" coordinates map each side of the box, or of its logarithm, to [-1, 1]. A side of zero
// width is a fixed input, at 0.
class Space {
 public:
  // Fails for a box that is empty, reversed or infinite.
  Space(Box box, const Scaling& logarithms);

  const Box& box() const { return box_; }
  const Scaling& scaling() const { return scaling_; }
  int64_t inputs() const { return std::ssize(box_.lower); }
  // The inputs that are not fixed.
  const std::vector<int64_t>& free() const { return free_; }
  int64_t dimensions() const { return std::ssize(free_); }

  // A box within this one, in unit coordinates of its own, with the same logarithms.
  Space Part(Box box) const;
  // The length that a "share of the box" refers to, at this value of an input. It is the box's
  // side, and shrinks in proportion to the value if the input is logarithmic.
  double SideAt(int64_t input, double value) const {
    const double side = box_.upper[input] - box_.lower[input];
    return scaling_[input].logarithmic ? side * (value / box_.upper[input]) : side;
  }

  // Both have an entry for each free input. Beyond [-1, 1] is on the face.
  Point FromUnit(std::span<const double> unit) const;
  Point ToUnit(std::span<const double> x) const;

  // For fitting: a Latin hypercube, pushed toward the faces, where errors gather.
  std::vector<Point> Design(int64_t count, Random& random) const;
  // For checking: half uniform, and half on faces, edges and corners.
  std::vector<Point> Probes(int64_t count, Random& random) const;
  // For checking: points at all distances from the box's centre, and at all scales around the
  // origin if that is in the box, since functions tend to have their features there. Uniform points
  // in many inputs are all near the faces.
  std::vector<Point> InnerPoints(int64_t count, Random& random) const;
  // All the corners, if there are at most `most`, and else none.
  std::vector<Point> Corners(int64_t most) const;

 private:
  Box box_;
  Scaling scaling_;
  std::vector<int64_t> free_;
};

// The corners of [-1, 1] in this many dimensions.
std::vector<Point> UnitCorners(int64_t dimensions);

// One random number in each of `count` equal parts of [0, 1], in random order: one coordinate of a
// Latin hypercube.
std::vector<double> StratifiedShares(int64_t count, Random& random);

// The least box that holds these points, of which there must be one.
Box BoundingBox(const std::vector<Point>& points);

}  // namespace uat
