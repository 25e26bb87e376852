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
// Only those of the above that follow from the errors.
std::vector<std::string> ErrorWarnings(const FitSummary& summary, const Samples& samples);

// Given the factors by which the other folds raised each output's error (polished_errors.h).
std::vector<std::string> UnevenFoldWarnings(std::span<const double> raised);

// One if computing in float adds more than a small share of the largest value.
std::vector<std::string> FloatWarnings(double float_error, double largest_value);

// "The fit reached max_seconds", or "The fit was cancelled".
std::string_view HowInterrupted(StopReason reason);

}  // namespace uat
