// The test of whether a row is in a model's domain, in C.
#pragma once

#include "io/c_text.h"
#include "model/model.h"

namespace uat {

// Defines a function with this signature that does as uat_in_domain does. It comes after the
// model's own functions.
void AddDomainCheck(CText& text, const Model& model, std::string_view signature);

}  // namespace uat
