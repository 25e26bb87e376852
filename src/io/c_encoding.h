// The functions of a model with an encoding, in C. They wrap those of its network or its pieces,
// which are written first, as private functions of the features.
#pragma once

#include "io/c_text.h"
#include "model/model.h"

namespace uat {

// The name under which those private functions are written.
std::string NameBehindEncoding(const CText& text);

void AddEncodedFunctions(CText& text, const Model& model, bool with_jacobian);

// Expressions for InputEncoding::LevelOf and Phase at x[index], for use after those functions.
std::string CLevelOf(const CText& text, const Encoding& encoding, int64_t index);
std::string CPhaseOf(const CText& text, const Encoding& encoding, int64_t index, double start);

}  // namespace uat
