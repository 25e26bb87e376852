// Measures by which whole fits of one table are compared. All are in the layers' coordinates.
#pragma once

#include <vector>

#include "fit/default/default_fit.h"

namespace uat {

// The mean over the choice's held-out runs of their loss on the values of their held-out rows.
double HeldOutLoss(const Choice& choice, const std::vector<Loss>& losses, Monitor& monitor);

// The mean squared error of those values. For counts it is the deviance, which is near that of
// their logarithms.
double HeldOutSquare(const Choice& choice, Monitor& monitor);
// The mean squared error of a trial's values, and that of its slopes, on some of these samples.
double TrainingSquare(const Trial& trial, const Samples& samples, Monitor& monitor);
double SlopeMismatch(const Trial& trial, const Samples& samples, Monitor& monitor);

}  // namespace uat
