// What exported C shows to a program: its functions, at the head of the source and in a header.
#pragma once

#include "io/c_source.h"
#include "io/c_text.h"

namespace uat {

constexpr std::string_view kValueSignature = "void $N(const $T* x, $T* y)";
constexpr std::string_view kJacobianSignature =
    "void $N_jacobian(const $T* x, $T* y, $T* jacobian)";
constexpr std::string_view kRegionSignature = "int $N_region(const $T* x)";
constexpr std::string_view kInDomainSignature = "int $N_in_domain(const $T* x)";
constexpr std::string_view kStdSignature = "void $N_std(const $T* x, $T* deviations)";
constexpr std::string_view kIntervalSignature =
    "int $N_interval(const $T* x, $W level, $T* low, $T* high)";
constexpr std::string_view kInSupportSignature = "int $N_in_support(const $T* x)";

// A plain model has one only on request, since a program that was written for 1.0's export may
// have a function of that name.
bool HasDomainCheck(const Model& model, CSettings settings);

// The source's opening comment, macros and declarations, and what closes them.
void OpenSource(CText& text, const Model& model, CSettings settings);
void CloseSource(CText& text);

void AddHeader(CText& text, const Model& model, CSettings settings);

}  // namespace uat
