// The functions of a model of pieces, in C.
#pragma once

#include "io/c_text.h"
#include "model/model.h"

namespace uat {

// The value, the Jacobian if asked, and the region.
void AddPieceFunctions(CText& text, const Pieces& pieces, bool with_jacobian);

}  // namespace uat
