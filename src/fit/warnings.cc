#include "fit/warnings.h"

#include <optional>

#include "base/vectors.h"
#include "fit/output_range.h"
#include "fit/standardize.h"

namespace uat {
namespace {

// A network's start and penalty suit targets whose spread is within this factor of 1.
constexpr double kMostSpreadFactor = 50;

// An error within this factor of the targets' deviation is that of a constant, given the chance in
// held-out errors and their slight optimism.
constexpr double kConstantsError = 0.97;

// For normal errors, 23% of the rows make two thirds of the squared error. The corners of an exact
// table often dominate its error too, which matters little while that is a small part of the
// spread.
constexpr double kFewRowsShare = 0.02;
constexpr double kLeastErrorToBlame = 0.01;

// The folds of an exact table often differ tenfold in their errors, for its corners alone.
constexpr double kUnevenFolds = 30;

// Float has seven digits, and a caller who gets fewer than two of them has a wrong answer.
constexpr double kHarmfulFloatShare = 0.01;

std::optional<std::string> TargetsOutOfReach(Activation activation, const Samples& samples) {
  if (activation == Activation{} || samples.coordinates().counts) return std::nullopt;
  const auto [least, most] = ValueRange(activation);
  const Box targets = Extent(samples, samples.observations().targets);
  for (int64_t output = 0; output < samples.outputs(); ++output) {
    for (const double target : {targets.lower[output], targets.upper[output]}) {
      const double scaled = samples.coordinates().Target(target, output);
      if (scaled >= least && scaled <= most) continue;
      return Join("Output ", output, " has a target of ", Rounded(target),
                  ", which the output activation ", ToText(activation), " cannot reach.");
    }
  }
  return std::nullopt;
}

// For a default fit that could not standardise its targets.
std::optional<std::string> TargetsOutOfScale(const Samples& samples) {
  const std::vector<double> spreads = TargetSpreads(samples);
  for (int64_t output = 0; output < samples.outputs(); ++output) {
    const double spread = spreads[output];
    if (spread == 0 || std::max(spread, 1 / spread) < kMostSpreadFactor) continue;
    return Join("Output ", output, " has a spread of ",
                Rounded(spread * samples.coordinates().outputs[output].scale),
                ", and an output activation or the option standardize keeps it from being ",
                "standardised, so the fit may be poor.");
  }
  return std::nullopt;
}

// The held-out error of each output over its deviation, or 0 for one that does not vary.
std::vector<double> RelativeErrors(const ErrorSummary& errors, const Samples& samples) {
  const Coordinates raw{samples.coordinates().inputs, Scaling(samples.outputs())};
  std::vector<double> ratios = TargetSpreads(samples.In(raw));
  for (size_t output = 0; output < ratios.size(); ++output) {
    if (ratios[output] > 0) ratios[output] = errors.rmse[output] / ratios[output];
  }
  return ratios;
}

std::optional<std::string> NoBetterThanConstant(std::span<const double> relative_errors) {
  std::vector<int64_t> outputs;
  for (int64_t output = 0; output < std::ssize(relative_errors); ++output) {
    if (relative_errors[output] >= kConstantsError) outputs.push_back(output);
  }
  if (outputs.empty()) return std::nullopt;
  return Join("The fit found nothing better than a constant",
              relative_errors.size() == 1 ? "" : Join(" for ", Numbered("output", outputs)),
              ": its held-out RMSE is about the targets' standard deviation, or more.");
}

std::optional<std::string> FewRowsDominate(const FitSummary& summary) {
  for (const ErrorSummary* errors : {&*summary.held_out, &summary.training}) {
    const int64_t few = errors->dominant_rows;
    const double most = kFewRowsShare * static_cast<double>(errors->rows);
    if (few == 0 || static_cast<double>(few) > most) continue;
    return Join(
        "A few rows dominate the error: ", few, " of the ", errors->rows,
        errors == &summary.training ? " training" : " held-out",
        few == 1 ? " rows makes" : " rows make",
        " two thirds of its square. Look for outliers, or a feature that has too few rows.");
  }
  return std::nullopt;
}

}  // namespace

std::string Numbered(std::string_view noun, std::span<const int64_t> indices) {
  constexpr size_t kMostListed = 10;
  std::string text = Join(noun, indices.size() == 1 ? " " : "s ");
  for (size_t index = 0; index < std::min(indices.size(), kMostListed); ++index) {
    text += Join(index == 0 ? "" : ", ", indices[index]);
  }
  return indices.size() <= kMostListed ? text
                                       : Join(text, " and ", indices.size() - kMostListed, " more");
}

std::vector<std::string> ErrorWarnings(const FitSummary& summary, const Samples& samples) {
  std::vector<std::string> warnings;
  for (int64_t output = 0; summary.held_out && output < samples.outputs(); ++output) {
    if (!std::isnan(summary.held_out->rmse[output])) continue;
    warnings.push_back(Join("No held-out row has a target for output ", output,
                            ", so its error on new rows is unknown."));
  }
  if (summary.held_out) {
    const std::vector<double> errors = RelativeErrors(*summary.held_out, samples);
    if (auto warning = NoBetterThanConstant(errors)) warnings.push_back(std::move(*warning));
    if (auto warning = FewRowsDominate(summary); warning && MaxNorm(errors) > kLeastErrorToBlame) {
      warnings.push_back(std::move(*warning));
    }
  }
  return warnings;
}

std::vector<std::string> UnevenFoldWarnings(std::span<const double> raised) {
  std::vector<int64_t> outputs;
  for (int64_t output = 0; output < std::ssize(raised); ++output) {
    if (raised[output] > kUnevenFolds) outputs.push_back(output);
  }
  if (outputs.empty()) return {};
  return {Join("The held-out error of ", Numbered("output", outputs),
               " comes from very few rows, so it is a rough figure. Near the edges of the data the "
               "error may be many times larger.")};
}

std::vector<std::string> FloatWarnings(double float_error, double largest_value) {
  if (largest_value == 0 || float_error <= kHarmfulFloatShare * largest_value) return {};
  const std::string harm = std::isfinite(float_error)
                               ? Join("adds an error of up to ", Rounded(float_error),
                                      " to values that reach ", Rounded(largest_value))
                               : "gives values that are not finite";
  return {Join("Computing in float ", harm, ", so call and export this model in double.")};
}

std::string_view HowInterrupted(StopReason reason) {
  return reason == StopReason::kTimeLimit ? "The fit reached max_seconds" : "The fit was cancelled";
}

std::vector<std::string> FitWarnings(const Choice& choice, const FitSummary& summary,
                                     const Samples& samples, bool chose_on_raw_targets) {
  std::vector<std::string> warnings;
  if (summary.interrupted()) {
    warnings.push_back(Join(
        HowInterrupted(summary.stop_reason),
        " before it was done, and this is the best network so far.",
        summary.held_out ? "" : " It has no held-out error, so its error on new rows is unknown."));
  }
  if (choice.too_few_rows) {
    warnings.push_back(
        Join(samples.observations().groups.given()
                 ? "All rows are in one group, so none could be held out"
                 : "There are too few distinct rows to hold any out",
             ". They were taken to be exact, and the error on new rows is unknown."));
  }
  Append(warnings, ErrorWarnings(summary, samples));
  const Activation last = choice.result.architecture.layers().back().activation;
  if (auto warning = TargetsOutOfReach(last, samples)) warnings.push_back(std::move(*warning));
  if (chose_on_raw_targets) {
    if (auto warning = TargetsOutOfScale(samples)) warnings.push_back(std::move(*warning));
  }
  return warnings;
}

}  // namespace uat
