// The functions of a model of pieces, in C.
#pragma once

#include "io/c_text.h"
#include "model/model.h"

namespace uat {

// Those that an exported file defines. Only pieces have a region, and a plain model has no
// test of its domain.
constexpr std::string_view kValueSignature = "void $N(const $T* x, $T* y)";
constexpr std::string_view kJacobianSignature =
    "void $N_jacobian(const $T* x, $T* y, $T* jacobian)";
constexpr std::string_view kRegionSignature = "int $N_region(const $T* x)";
constexpr std::string_view kInDomainSignature = "int $N_in_domain(const $T* x)";

// All of those but the last.
void AddPieceFunctions(CText& text, const Pieces& pieces, bool with_jacobian);
void AddPiecesInDomain(CText& text, const Box& domain);

// As in Box::Contains, a limit of the domain is rounded to the type.
std::string LimitLiteral(const CText& text, double limit);

}  // namespace uat
