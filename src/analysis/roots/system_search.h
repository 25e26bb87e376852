// The search for a root in several unknowns, within the domain's box.
//
// From each start, Newton's method runs first, and may go uphill a few times, since it does not
// depend on how the outputs are weighed and is the quickest near a root. From its best point,
// Levenberg–Marquardt steps then lower the sum of the squared residuals. They are projected onto
// the box, and leave out the unknowns that press against a face (Kanzow, Yamashita and Fukushima,
// 2004). After the caller's start come seeded random ones. Nothing assures that a root is found,
// and a target out of reach pays for all the starts.
#pragma once

#include "analysis/roots/equations.h"
#include "base/random.h"

namespace uat {

class SystemSearch {
 public:
  SystemSearch(Equations& equations, std::pmr::memory_resource* memory);

  void Run();

 private:
  void DrawStart(Random& random);
  void FollowNewton();
  bool DampedStep(double damping);
  void Descend(double least_gain_share);

  Equations& equations_;
  int64_t count_;
  Iterate best_;  // since the last start
  Iterate latest_;
  Iterate trial_;
  Numbers matrix_;
  Numbers step_;
  Numbers scales_;
};

}  // namespace uat
