// A model's standard deviations and intervals in C, by the rules of model/error_bars.cc.
#pragma once

#include "io/c_text.h"
#include "model/model.h"

namespace uat {

constexpr std::string_view kStdSignature = "void $N_std(const $T* x, $T* deviations)";
constexpr std::string_view kIntervalSignature =
    "int $N_interval(const $T* x, double level, $T* low, $T* high)";

// The name under which the spread's network is written, as a private function of the features.
std::string NameOfSpread(const CText& text);

// They come after the model's own functions, and that network if it has a spread.
void AddErrorBarFunctions(CText& text, const Model& model);

}  // namespace uat
