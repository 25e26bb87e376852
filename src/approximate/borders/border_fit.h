// One border in one cell, as a height: one input as a function of the others.
//
// Any smooth border is such a graph in a small enough cell (Saye, 2015). A height is fitted as a
// piece is, and so converges as fast, where a classifier would gain only a few digits. The network
// that results gives the input less the height, so its sign tells the side.
#pragma once

#include <map>

#include "approximate/borders/bisection.h"
#include "approximate/pieces/local_network.h"
#include "fit/sine_basis.h"

namespace uat {

struct Border {
  std::shared_ptr<const LocalNetwork> network;
  int32_t below_label;  // where the network is negative
  int32_t above_label;
  int64_t axis;   // of the height, among the free inputs
  int64_t level;  // of its degree
  // The largest distance of a bracket from it along the axis, as a share of the box's side. The
  // second is that of the fit at the level to compare with.
  double error;
  double error_at_lower_level;
  // How far it was moved toward the outside of the domain, in the cell's coordinates.
  double offset;

  // Its place along the axis, in the cell's unit coordinates, at the other coordinates of `unit`.
  double Height(const Space& cell, Point unit) const;
};

class BorderFitter {
 public:
  // `accuracy` is the error that is wanted, as a share of the box's side.
  BorderFitter(const Space& space, double accuracy);

  const std::vector<int64_t>& degrees() const { return degrees_; }
  int64_t BracketsFor(int64_t level) const;

  // For narrow brackets in a cell, all between the same two labels. It takes the lowest degree that
  // has the accuracy, or else the best that there are enough brackets for.
  Border Fit(const Space& cell, std::span<const Bracket* const> brackets);

 private:
  struct HeightBasis {
    SineBasis sines;
    std::shared_ptr<const Stack> with_axis;  // those, and then a unit for the axis itself
  };
  const HeightBasis& BasisFor(int64_t axis, int64_t level);

  const Space& space_;
  double accuracy_;
  std::vector<int64_t> degrees_;
  std::map<std::pair<int64_t, int64_t>, HeightBasis> bases_;
};

// The plane that is nearest to some points.
struct Flatness {
  int64_t axis;     // the coordinate that is nearest to its normal
  double residual;  // the sum of the squared distances along that
};
Flatness NearestPlane(const std::vector<Point>& points);

}  // namespace uat
