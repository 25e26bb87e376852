// A model's standard deviations and intervals in C, by the rules of model/error_bars.cc.
#pragma once

#include "io/c_text.h"
#include "model/model.h"

namespace uat {

// The name under which the spread's network is written, as a private function of the features.
std::string NameOfSpread(const CText& text);

// They come after the model's own functions, and that network if it has a spread.
void AddErrorBarFunctions(CText& text, const Model& model);

}  // namespace uat
