// One small network in place of the mean of several (Bucilă, Caruana and Niculescu-Mizil, 2006).
//
// A network's *distance* is its loss against the mean's predictions, on new points near the rows.
// The members themselves, students that are trained to copy the mean, and the mean as one wide
// network are taken in order of size. The first whose distance is a small part of the held-out loss
// is the result, or failing that the nearest.
//
// This keeps the held-out error honest. That error is the members', and a member's squared error is
// on average the mean's plus its own distance (Krogh and Vedelsby, 1995). The result is either no
// further from the mean than any member, or so near that the difference cannot be measured.
#pragma once

#include <vector>

#include "fit/settings.h"
#include "fit/training/trainer.h"

namespace uat {

// Whether the caller's settings and data let a student stand for the members.
bool CanDistill(const Samples& samples, const FitSettings& settings);

// The members are trained on the same samples. `tolerance` is the distance that is near enough.
Trial Distilled(Trainer& trainer, const std::vector<Trial>& members, double tolerance,
                const FitSettings& settings, Random& random);

}  // namespace uat
