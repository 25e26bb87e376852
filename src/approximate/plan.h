// A search from its first samples to its last check.
//
// 1. Sample the box, and probe for noise. If the function may have regions, survey them
//    (borders/survey.h). If the form is uat's to choose, choose the logarithms
//    (logarithms/logarithms.h). Test any Jacobians (slopes/wrong_jacobians.h). Choose the angles
//    that get harmonics (angles/repetition.h).
// 2. Try an affine function, and the caller's start.
// 3. Hand over to a strategy: one for a single network (network_strategy.h), or the choice between
//    those and pieces (any_form.h). A strategy has its model checked (check/check.h) whenever that
//    looks good enough, and ends when one passes, or at a limit.
// 4. Decide whether the goal is met, and gather the evidence for a diagnosis if not (finish.h).
#pragma once

#include "approximate/findings.h"

namespace uat {

Resumable<> RunSearch(Search& search, Findings& findings);

}  // namespace uat
