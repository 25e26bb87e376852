// The highest value of a signed output that has been seen, and the local search that raises it.
#pragma once

#include <vector>

#include "analysis/enclosures/interval.h"
#include "analysis/enclosures/signed_output.h"
#include "network/network.h"

namespace uat {

// Points are rows of scaled inputs, in the box.
class BestPoint {
 public:
  BestPoint(const Network& network, const Sides& box, SignedOutput output);

  // About how many multiply-adds' time Explore takes for each start.
  static double ClimbWork(const Network& network);

  double value() const { return value_; }
  const std::vector<double>& point() const { return point_; }

  void Try(Matrix<const double> points);
  // Climbs from the best point and from seeded random ones, `starts` in all.
  void Explore(int64_t starts);
  // Climbs from the best point, in small steps.
  void Sharpen();

 private:
  void Keep(Matrix<const double> points, Matrix<const double> outputs);
  void Climb(std::vector<double> starts, double first_step);

  const Network& network_;
  const Sides& box_;
  SignedOutput output_;
  double value_ = -kUnbounded;
  std::vector<double> point_;
};

}  // namespace uat
