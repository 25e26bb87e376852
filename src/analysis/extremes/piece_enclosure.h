// Bounds on one piece's outputs, over the points of a box that pass the borders on the way to it.
// Values are those of the last layer, as all pieces have the same output scaling.
#pragma once

#include <optional>

#include "analysis/extremes/bordered_box.h"

namespace uat {

class PieceEnclosure {
 public:
  // About how many multiply-adds' time the constructor and Bound usually take.
  static EnclosureWork Work(const Pieces& pieces, const LeafBox& leaf);

  // The last three are as for a BorderedBox.
  PieceEnclosure(const Pieces& pieces, const LeafBox& leaf, Sides box,
                 std::span<const BorderSide> borders);
  PieceEnclosure(const PieceEnclosure&) = delete;
  PieceEnclosure& operator=(const PieceEnclosure&) = delete;
  ~PieceEnclosure() = default;

  // Whether it is proved that no point passes the borders. There is then nothing to bound.
  bool empty() const { return !network_; }

  BoxBound Bound(SignedOutput output);

  // About how many multiply-adds' time the constructor and one Bound have taken.
  double work() const { return box_.work() + work_; }

 private:
  AttainedValue Try(std::vector<double> point, SignedOutput output) const;

  const Pieces& pieces_;
  int32_t piece_;
  BorderedBox box_;
  std::optional<Network> network_;
  Sides scaled_;
  std::unique_ptr<Enclosure> enclosure_;
  double work_ = 0;
};

}  // namespace uat
