// The points of a box that pass the borders on the way to a leaf, and bounds over those.
//
// A piece is fitted on its own side of a border, and may take any value on the other. So a box that
// is wholly on the wrong side is dropped, and in one that may lie across, a plane is bounded only
// where the border's plane allows. The excess then still shrinks with the square of the box's size.
#pragma once

#include <optional>
#include <vector>

#include "analysis/enclosures/enclosure.h"
#include "analysis/enclosures/plane.h"
#include "analysis/extremes/leaf_boxes.h"
#include "model/pieces.h"

namespace uat {

// A point in the user's units, with the value there of what a search maximises.
struct AttainedValue {
  std::vector<double> point;  // empty if none is known
  double value = -kUnbounded;

  void KeepHigher(const AttainedValue& other) {
    if (point.empty() || other.value > value) *this = other;
  }
};

// What is known of the maximised quantity over a box, and what is needed to divide the box.
struct BoxBound {
  const LeafBox* leaf = nullptr;
  Sides box;                        // in the user's units
  std::vector<BorderSide> borders;  // those that may cross the box
  double limit = kUnbounded;
  double rounding = 0;           // about how much of the limit allows for it
  std::optional<int64_t> split;  // the side to halve, unless halving would not help
  double middle = 0;             // of that side
  AttainedValue attained;
};

// A bound's plane, from a network's scaled inputs to the box's own coordinates.
Plane OverBox(const UpperBound& bound, const Scaling& scaling, const Sides& box,
              const Sides& scaled);

// About how many multiply-adds' time it takes to pack a piece or a border as a network. That is
// done for each box, so that memory does not grow with the pieces.
double PackingWork(const Architecture& architecture);
Architecture PieceArchitecture(const Pieces& pieces, int32_t piece);

class BorderedBox {
 public:
  // About how many multiply-adds' time the constructor usually takes.
  static double Work(const Pieces& pieces, const LeafBox& leaf);

  // `box` is within the leaf's, and passes all of the leaf's borders but `borders`. Without
  // borders, `pieces` may be null. There is a flag in `logarithmic` for each input.
  BorderedBox(const Pieces* pieces, const std::vector<bool>& logarithmic, const LeafBox& leaf,
              Sides box, std::span<const BorderSide> borders);

  // Whether it is proved that no point passes the borders. There is then nothing to bound.
  bool empty() const { return empty_; }
  const Sides& sides() const { return box_; }
  // About how many multiply-adds' time the constructor took.
  double work() const { return work_; }

  // Bounds a quantity that is under both the plane and the limit. `blame` is each input's part in
  // the plane's looseness. `attain` is called at the points that are most likely to be high.
  BoxBound Bound(const Plane& plane, double limit, std::span<const double> blame,
                 FunctionRef<AttainedValue(std::vector<double> point)> attain) const;

 private:
  // A border's value, times its sign, lies between these.
  struct BorderPlanes {
    Plane lower;
    Plane upper;
  };

  bool EncloseBorder(const Pieces& pieces, BorderSide side);
  double Coordinate(int64_t input, double place) const;
  std::vector<double> PointAt(std::vector<double> places) const;
  double ShareOfLeaf(int64_t input) const;
  std::optional<int64_t> InputToHalve(std::span<const double> blame) const;

  const std::vector<bool>& logarithmic_;
  const LeafBox& leaf_;
  Sides box_;
  // The borders that may cross the box, and for each input whether any of them depends on it.
  std::vector<BorderSide> borders_;
  std::vector<BorderPlanes> planes_;
  std::vector<bool> moves_border_;
  bool empty_ = false;
  double work_ = 0;
};

}  // namespace uat
