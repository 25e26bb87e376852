// The functions from which the activations are built in C: the bits of a number, an exponential
// and a reduced angle. Like the library's, they round to an integer by adding a large constant, and
// subtract its multiple of ln(2) or π in exact parts (Cody and Waite, 1980).
//
// Three habits keep compilers from undoing them, and tests/python/test_c_loops.py checks that.
// A choice between computed values is made on their bits, as GCC will not vectorise `?:` around
// arithmetic that could trap. A clamp's limit passes through a volatile before its loop, or GCC
// would give the clamped case a branch of its own. And a rounded number is read from its bits, or
// -ffast-math and x87's extra digits would skip the rounding.
#pragma once

#include <span>
#include <string>

#include "io/c_text.h"

namespace uat {

// Each is defined only where it is called, since Clang warns of a function that is not.
struct CElementary {
  bool by_sign = false;
  bool decay = false;
  bool angle = false;
};

void AddElementaryFunctions(CText& text, CElementary needed);

// The argument to which that of uat_$N_decay must be clamped, and at which it gives 0.
double LimitOfDecay(const CText& text);

// Statements that define p as a polynomial in `variable`. The highest power comes first.
std::string CPolynomial(const CText& text, std::string_view variable,
                        std::span<const double> coefficients);

}  // namespace uat
