// A model's scalings in C, as in Scaling::Column.
//
// The library scales in double, so that a large shift costs a float no digits. Code in float_only
// keeps those digits by holding each shift as two floats. For a logarithmic column the first is a
// power of two that multiplies x exactly, and leaves a logarithm that is small.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/c_text.h"
#include "network/scaling.h"

namespace uat {

// The numbers that uat_$N_scale takes for these columns, as a row of the wide type.
std::vector<double> InputScalingRow(const CText& text, const Scaling& scaling);

// Defines uat_$N_scale(scaling, x, h), for any such row with these logarithmic inputs.
void AddScale(CText& text, const std::vector<bool>& logarithmic);
// The same for one scaling, which it does not take: uat_$N_scale(x, h).
void AddScale(CText& text, const Scaling& scaling);
// Defines uat_$N_unscale(h, y).
void AddUnscale(CText& text, const Scaling& scaling);

// Expressions of the wide type for du/dx, given one for the inverse of the scale, and for dy/du.
std::string CInputSlope(const CText& text, int64_t input, bool logarithmic,
                        const std::string& inverse);
std::string COutputSlope(const CText& text, int64_t output, Scaling::Column column);

// An expression for the inverse of an input's scale, in a row named `scaling`.
std::string CInverseScale(int64_t input);

// An expression of the wide type for value - shift.
std::string CShifted(const CText& text, const std::string& value, double shift);

}  // namespace uat
