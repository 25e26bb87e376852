// The end of a search: decides whether the goal is met, and gathers the evidence for a diagnosis.
//
// If no model passed its check, the reserve goes to a last one. The model is then measured with its
// angles wrapped. If the goal holds, the slopes are tested on shorter steps (slopes/short_steps.h).
// If not, the worst point is searched for a singularity (diagnosis/singularity.h).
#pragma once

#include "approximate/findings.h"

namespace uat {

// For a search whose strategy has stopped for this reason. It sets findings.stop_reason.
Resumable<> FinishSearch(Search& search, StopReason reason, Findings& findings);

// The search's leading model, or its start if that does better on the samples.
Model BetterOfLeaderAndStart(const Search& search);

}  // namespace uat
