// Chooses and runs the strategy for one network: a series or a grid with one input (linear/), the
// default fit under a small max_evaluations (few_samples.h), and otherwise growth (growth/).
#pragma once

#include "approximate/findings.h"

namespace uat {

enum class Strategy { kNone, kGrid, kFewSamples, kGrowth };

// `equations` counts the values and slopes that one output can have within max_evaluations.
Strategy ChooseStrategy(int64_t dimensions, int64_t equations, bool noisy);

// Of the usual work. Noise and wrong Jacobians put the goal out of reach, so a network only has to
// come near it.
constexpr double kOutOfReachShare = 0.01;

// It may spend this `share` of its usual work.
Resumable<StopReason> FindNetwork(Search& search, const Findings& findings, double share);

}  // namespace uat
