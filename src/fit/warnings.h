// What a fit's figures do not show, in sentences for its report.
#pragma once

#include <string>
#include <vector>

#include "fit/default/default_fit.h"
#include "fit/summary.h"

namespace uat {

// "input 3", or "inputs 0, 3". A long list is cut short.
std::string Numbered(std::string_view noun, std::span<const int64_t> indices);

// Empty when all is well. `samples` are all the rows of the fit.
std::vector<std::string> FitWarnings(const Choice& choice, const FitSummary& summary,
                                     const Samples& samples, bool chose_on_raw_targets);
// Those of them that follow from the errors alone.
std::vector<std::string> ErrorWarnings(const FitSummary& summary, const Samples& samples);

}  // namespace uat
