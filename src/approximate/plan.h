// A search from its first samples to its last check, and which strategy it takes on the way.
//
// 1. Sample the box, and probe for noise. If the function may have regions, survey them (survey.h).
//    If the form is uat's to choose, choose the logarithms (logarithms.h). Test any Jacobians
//    (slopes/wrong_jacobians.h). Choose the angles that get harmonics (repetition.h).
// 2. Try an affine function, and the caller's start.
// 3. Hand over to a strategy. For one network that is fourier.h or grid.h with one input,
//    few_samples.h under a small max_evaluations, and otherwise growth.h. any_form.h chooses
//    between those and pieces. A strategy has its model checked (check.h) whenever that looks good
//    enough, and ends when one passes, or at a limit.
// 4. If none passed, spend the reserve on a last check. Measure the model with its angles wrapped.
//    If the goal holds, test the slopes on shorter steps (slopes/short_steps.h).
//    If the goal is missed, look for a singularity at the worst point, for the diagnosis.
#pragma once

#include "approximate/findings.h"

namespace uat {

enum class Strategy { kNone, kGrid, kFewSamples, kGrowth };

// `equations` counts the values and slopes that one output can have within max_evaluations.
Strategy ChooseStrategy(int64_t dimensions, int64_t equations, bool noisy);

// All four steps.
Resumable<> RunSearch(Search& search, Findings& findings);

// The last alone, for a search that has to stop for this reason.
Resumable<> FinishSearch(Search& search, StopReason reason, Findings& findings);

// The search's leading model, or its start if that does better on the samples.
Model BetterOfLeaderAndStart(const Search& search);

}  // namespace uat
