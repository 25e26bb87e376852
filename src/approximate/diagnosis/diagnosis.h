// Why a goal was missed.
//
// The cause is the first of these that has evidence: wrong Jacobians (slopes/wrong_jacobians.h), a
// function that does not repeat (angles/repetition.h), borders that were not found, an error that
// only short steps show (slopes/short_steps.h), rounding, noise, values that contradict the shape
// (counterexample.h), and a pole, jump or kink (singularity.h). Without evidence it is the budget.
#pragma once

#include <string>
#include <string_view>

#include "approximate/findings.h"

namespace uat {

enum class Cause {
  kRounding,
  kNoise,
  kPole,
  kJump,
  kKink,
  kBorder,
  kPeriod,
  kShape,
  kJacobian,
  kBudget
};

std::string_view Name(Cause cause);

// What is known of the function where the model is worst.
struct Symptoms {
  double allowed;       // the goal there
  double typical_size;  // of the output, over the box
  double noise_ratio;
  Singularity singularity;
};

// A cause in the function is named only on evidence. Without any, it is the budget.
Cause Blame(const Symptoms& symptoms);

// For a plain search that missed: whether to suggest the form any. Pieces help in few inputs, and
// logarithms where an input is positive, but neither if the caller has capped the size.
bool WouldAnyFormHelp(Cause cause, int64_t dimensions, bool has_positive_input,
                      bool size_is_capped);

// "the Jacobians contradict the values: ..."
std::string WrongJacobianText(const Search& search, const WrongJacobian& wrong);

struct Diagnosis {
  Cause cause;
  std::string text;
};

// For a model that missed the goal, whose borders were not found closely enough, or of which it is
// not known whether it meets the goal.
Diagnosis Diagnose(const Search& search, const Misfit& misfit, const Findings& findings,
                   StopReason stop_reason);

}  // namespace uat
