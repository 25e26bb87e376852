// Trains the caller's plain model on, and widens it if that leaves it close to the goal.
//
// This is the quick way to a slightly tighter goal, a slightly larger box or a slightly changed
// function. It is a poor way to much more, since a widened network inherits large, cancelling
// weights. So the start gets only a share of the work, and fresh networks get the rest. A
// start that must keep a shape is not widened.
#pragma once

#include <optional>

#include "approximate/work_budget.h"

namespace uat {

// Gives a reason to stop the search, or nothing if fresh networks are to have their turn. They have
// it at once if there is no plain start with a hidden layer, or if one of the start's logarithms
// does not exist somewhere in the search.
Resumable<std::optional<StopReason>> ContinueFromStart(Search& search, WorkBudget& budget);

// The same layers, with the hidden ones scaled alike so that the widest has `width` units.
Architecture WithHiddenWidth(const Architecture& architecture, int64_t width);

// The function of `stack` in the layers of `wider`, as in Net2Net (Chen, Goodfellow and Shlens,
// 2016). The new units keep their weights from `wider`, and no old unit reads them yet.
Stack Embedded(const Stack& stack, Stack wider);

}  // namespace uat
