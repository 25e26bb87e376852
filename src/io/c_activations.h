// The activations as C text, by the formulas of kernels/simd/activations.h.
//
// They call no library function but fabs, and have no branch, so a compiler can vectorise a loop
// over them with no licence to change the arithmetic. The price is the exponential's few units of
// error in the last place, where libm has one. None overflows or cancels in its tails, a NaN gives
// a NaN value, and slopes at a kink are the library's.
//
// One loop reduces the arguments and a second finishes. In a single loop, each unit's chain of
// operations is too long for a processor to overlap it with the next: with SSE2 it takes a quarter
// longer.
#pragma once

#include <set>
#include <string_view>

#include "base/activation.h"
#include "io/c_text.h"

namespace uat {

// Defines these activations, their slopes if asked, and just the functions that those call.
void AddActivations(CText& text, const std::set<Activation::Kind>& kinds, bool with_slopes);

// Statements that activate the first `count` elements of an array in place. Unless `slopes` is
// empty, they put the slopes in the array of that name. The activation is not the identity.
void AddActivationLoops(CText& text, Activation activation, int64_t count, std::string_view values,
                        std::string_view slopes);

}  // namespace uat
