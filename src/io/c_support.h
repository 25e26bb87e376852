// The test of whether a row is near the data in C, by the rules of model/support.h.
#pragma once

#include "io/c_text.h"
#include "model/model.h"

namespace uat {

// It comes after the model's own functions. The model must pass RequireSupport.
void AddInSupport(CText& text, const Model& model);

}  // namespace uat
