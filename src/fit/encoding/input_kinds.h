// What the caller has said of each input: that it is a category or an angle, or may have gaps.
#pragma once

#include <vector>

#include "fit/data.h"
#include "fit/settings.h"
#include "model/model.h"

namespace uat {

// The kinds of `start`'s inputs, or if that is null, those in the settings, with no fill or codes
// yet. Fails if the data, the settings and the start contradict one another.
std::vector<InputEncoding> InputKinds(const Data& data, const Model* start,
                                      const FitSettings& settings);

bool NeedsEncoding(std::span<const InputEncoding> kinds);

// The same arrays, ready for FitTable. Fails unless they pass their Check, and each category's
// column holds indices of its labels.
Data CheckedData(const Data& data, const Model* start, const FitSettings& settings);

}  // namespace uat
