// Bounds on a network's layers over one box. They work between the scalings, and hold for the exact
// function and for what the kernels compute in double.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "analysis/enclosures/interval.h"
#include "analysis/enclosures/signed_output.h"
#include "network/network.h"

namespace uat {

// What is proved about a signed output over a box.
struct UpperBound {
  double limit = kUnbounded;
  // The output is also under a plane with these slopes, whose highest value in the box is
  // `plane_top`.
  std::vector<double> slopes;
  double plane_top = kUnbounded;
  // About how much of the limit allows for rounding, which no smaller box would remove.
  double rounding = 0;
  // Each input's part in the rest of the looseness. All are zero if rounding is most of it.
  std::vector<double> blame;
};

// The bound of a network whose values may overflow.
UpperBound NoBound(int64_t inputs);

// A larger sum could overflow in an activation with the largest constant.
constexpr double kLargestSum = 1e250;

// Operations on a term besides its sums, with room to spare.
constexpr int64_t kOtherOperations = 16;

// One thread's memory for bounding one network, which must outlast it.
class Enclosure {
 public:
  virtual ~Enclosure() = default;

  virtual void Enclose(const Sides& box) = 0;
  // Over the box that was last enclosed.
  virtual UpperBound Bound(SignedOutput output) = 0;
  // About how many multiply-adds' time the last two of those calls took.
  virtual double LastWork() const = 0;
};

// One for each thread.
using Enclosures = std::span<const std::unique_ptr<Enclosure>>;

// By Taylor polynomials if the network is a sum of sines, and else by linear relaxation.
std::unique_ptr<Enclosure> EnclosureOf(const Network& network);

// About how many multiply-adds' time each of an enclosure's two calls usually takes.
struct EnclosureWork {
  double enclose;
  double bound;
};
EnclosureWork WorkToEnclose(const Architecture& architecture);

}  // namespace uat
