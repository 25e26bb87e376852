#include "approximate/diagnosis/diagnosis.h"

#include <algorithm>
#include <array>

#include "approximate/angles/repetition.h"
#include "approximate/check/check.h"
#include "base/vectors.h"

namespace uat {
namespace {

// Networks reach about this many units in the last place of the function's typical value.
constexpr double kRoundingUnits = 100;
// The largest of thousands of noisy values is well above their median second difference, so noise
// of half the goal already breaks it.
constexpr double kHarmfulNoiseRatio = 0.5;

// High, since rounding follows the large values of an output.
constexpr double kQuantileOfTypicalSize = 0.9;

// The first half of the samples is spread over the box, where later ones crowd the worst places.
double TypicalSize(const SampleStore& samples, int64_t output) {
  std::vector<double> sizes;
  for (int64_t row = 0; row <= samples.size() / 2; ++row) {
    sizes.push_back(std::abs(samples.y()[row][output]));
  }
  return Quantile(sizes, kQuantileOfTypicalSize);
}

std::string Remedy(const Search& search, StopReason stop_reason) {
  switch (stop_reason) {
    case StopReason::kParameterLimit:
      return "it needs a larger max_parameters";
    case StopReason::kEvaluationLimit:
      return "it needs a larger max_evaluations";
    case StopReason::kTimeLimit:
      return "it needs a larger max_seconds";
    case StopReason::kCancelled:
      return "the search was cancelled";
    default:
      return search.any_form() ? "it needs more effort, a looser goal or a smaller box"
                               : "it needs more effort, logarithmic inputs or a smaller box";
  }
}

std::string Explanation(const Search& search, Cause cause, double value, const Findings& findings,
                        StopReason stop_reason) {
  switch (cause) {
    case Cause::kRounding:
      return "that goal is below what rounding in double precision allows";
    case Cause::kNoise:
      return Join("the function seems to be noisy, by about ", Rounded(findings.noise_ratio),
                  " times the goal");
    case Cause::kPole:
      return Join("the function reaches ", Rounded(value), " there, so it seems to have a pole");
    case Cause::kJump:
      return "the function has a jump there, so give regions that label its two sides";
    case Cause::kKink:
      return "the function has a kink there: its slope jumps, or is infinite";
    case Cause::kBorder:
    case Cause::kPeriod:
    case Cause::kShape:
    case Cause::kJacobian:
    case Cause::kBudget:
      break;
  }
  return Remedy(search, stop_reason);
}

std::string BorderText(const Search& search, const Findings& findings, StopReason stop_reason) {
  const std::string found =
      findings.mislabelled > 0
          ? Join("the last check found ", findings.mislabelled, " points in the wrong region")
          : Join("the borders were found only to ", Rounded(search.border_distance), " of the box");
  const bool capped =
      stop_reason != StopReason::kEffortSpent && stop_reason != StopReason::kStalled;
  return Join(found, ", where the goal is ", Rounded(search.settings.border_distance), "; ",
              capped ? Remedy(search, stop_reason)
                     : "borders that have edges or are very winding need more effort",
              ", or a larger border_distance");
}

std::string PeriodText(const Search& search, const Mismatch& mismatch) {
  const Matrix<const double> x = search.samples.x();
  const double value = search.samples.y()[mismatch.sample][mismatch.output];
  const double other = search.samples.y()[mismatch.twin][mismatch.output];
  return Join("the function does not repeat: output ", mismatch.output, " differs by ",
              Rounded(std::abs(other - value)), " between ", PointText(x.Row(mismatch.sample)),
              " and ", PointText(x.Row(mismatch.twin)),
              ", which are whole periods apart, where the goal is ",
              Rounded(search.goal.Allowed(mismatch.output, value)),
              "; check the period and its units in option \"periodic\"");
}

std::string ShapeText(const Search& search, const Counterexample& example) {
  const auto at = [&](int64_t sample) { return PointText(search.samples.x().Row(sample)); };
  const bool falls = example.kind == Counterexample::kFalls;
  const std::string breach =
      example.kind == Counterexample::kBulges
          ? Join("convex: at ", at(example.middle), " it is ", Rounded(example.size),
                 " above the chord")
          : Join(falls ? "increasing: it falls by " : "decreasing: it rises by ",
                 Rounded(example.size));
  return Join("the function contradicts the shape, since output ", example.output, " is not ",
              breach, " from ", at(example.first), " to ", at(example.last),
              ", so every model of that shape has an error of at least ", Rounded(example.size / 2),
              "; drop that shape, shrink the box or loosen the goal");
}

std::string NoiseOfDifferencesText(const Search& search, const SlopeError& slope) {
  return Join("the noise of the differences is ", Rounded(slope.noise), " along input ",
              slope.input, " at ", PointText(search.samples.x().Row(slope.sample)),
              ", so they cannot show that the slope of output ", slope.output, " is within ",
              Rounded(slope.tolerance),
              "; give the function's Jacobians, or a larger slope_tolerance");
}

std::string ErrorText(const Search& search, const Misfit& misfit) {
  const int64_t output = misfit.worst_output;
  const std::optional<SlopeError>& slope = misfit.worst_slope;
  const double value = search.samples.y()[misfit.worst_sample][output];
  return Join(slope ? Join("along input ", slope->input, " the slope of output ") : "output ",
              output, " has an error of ", Rounded(misfit.worst_error), " at ",
              PointText(search.samples.x().Row(misfit.worst_sample)), ", where the goal is ",
              Rounded(slope ? slope->tolerance : search.goal.Allowed(output, value)));
}

Diagnosis DiagnoseHiddenError(const Search& search, const Misfit& misfit,
                              const HiddenSlopeError& hidden) {
  const std::string error = ErrorText(search, misfit);
  if (hidden.is_power_law) {
    return {
        Cause::kKink,
        Join(error, "; the function's slope changes there as a power of the distance, like that ",
             "of x^1.1 at 0; keep the box away from that point, or give the function's ",
             "Jacobians or a larger slope_tolerance")};
  }
  return {
      Cause::kNoise,
      Join(error, "; the mean slope over a step of ", Rounded(hidden.chord_step),
           " meets the goal, so the function has finer structure, such as the kinks of a table ",
           "lookup or a ripple; smooth the function, or give a larger slope_tolerance")};
}

// What the evidence says of the function where the model is worst.
Cause CauseAtWorst(const Search& search, const Misfit& misfit, const Findings& findings) {
  const int64_t output = misfit.worst_output;
  const double value = search.samples.y()[misfit.worst_sample][output];
  if (misfit.worst_slope) {
    const double for_slopes = search.slope_goal.ErrorOver(
        kReachOfError, search.space, search.samples.x().Row(misfit.worst_sample));
    return Blame({for_slopes, TypicalSize(search.samples, output), findings.noise_ratio,
                  findings.singularity});
  }
  const double allowed = search.goal.Allowed(output, value);
  // A relative goal follows a small value down, and so does that value's rounding.
  const double size = search.goal.tolerance(output) < allowed / 2
                          ? std::abs(value)
                          : TypicalSize(search.samples, output);
  return Blame({allowed, size, findings.noise_ratio, findings.singularity});
}

// Labels cure a jump in the slope. They do not cure an infinite one, and a face has only one side.
std::string SlopeAdviceAtKink(const Search& search, const Misfit& misfit) {
  const int64_t input = misfit.worst_slope->input;
  const double x = search.samples.x()[misfit.worst_sample][input];
  if (x == search.space.box().lower[input] || x == search.space.box().upper[input]) {
    return Join("; keep the box away from that face",
                search.any_form() ? "" : ", or try form=\"any\"");
  }
  return "; no smooth model can follow that slope, so give regions that label its two sides";
}

std::string AnyFormAdvice(Cause cause, int64_t dimensions) {
  if (cause != Cause::kKink) return "; form=\"any\" may well meet the goal";
  return Join("; without labels, form=\"any\" may come closer",
              dimensions > 1 ? ", but along a curved kink it reaches only about four digits" : "");
}

std::string FormAdvice(const Search& search, Cause cause, const Findings& findings,
                       StopReason stop_reason) {
  if (findings.pieces_needed && cause != Cause::kJump && cause != Cause::kPole) {
    constexpr double kCountless = 1e9;
    return *findings.pieces_needed < kCountless
               ? Join("; as it is, the goal would take about ", Rounded(*findings.pieces_needed),
                      " pieces")
               : "; as it is, the goal would take billions of pieces";
  }
  if (!search.shape().empty()) {
    return cause == Cause::kBudget && stop_reason != StopReason::kCancelled
               ? "; a model with a guaranteed shape reaches fewer digits than a free one"
               : "";
  }
  const Space& space = search.space;
  const bool positive = std::ranges::any_of(space.free(), [&](int64_t input) {
    return space.box().lower[input] > 0 && !space.scaling()[input].logarithmic &&
           search.angles.period(input) == 0;
  });
  const bool helps = !search.any_form() && stop_reason != StopReason::kCancelled &&
                     WouldAnyFormHelp(cause, space.dimensions(), positive,
                                      search.settings.max_parameters.has_value());
  return helps ? AnyFormAdvice(cause, space.dimensions()) : "";
}

std::string Advice(const Search& search, const Misfit& misfit, Cause cause,
                   const Findings& findings, StopReason stop_reason) {
  if (cause == Cause::kKink && misfit.worst_slope) return SlopeAdviceAtKink(search, misfit);
  const bool labels_help = cause == Cause::kKink && search.shape().empty();
  return Join(labels_help ? "; if it jumps, give regions that label the two sides" : "",
              FormAdvice(search, cause, findings, stop_reason));
}

}  // namespace

std::string_view Name(Cause cause) {
  constexpr std::array<std::string_view, 10> kNames = {"rounding", "noise",  "pole",   "jump",
                                                       "kink",     "border", "period", "shape",
                                                       "jacobian", "budget"};
  return kNames[static_cast<size_t>(cause)];
}

Cause Blame(const Symptoms& symptoms) {
  const double rounding = std::numeric_limits<double>::epsilon() * symptoms.typical_size;
  if (symptoms.allowed < kRoundingUnits * rounding) return Cause::kRounding;
  if (symptoms.noise_ratio > kHarmfulNoiseRatio) return Cause::kNoise;
  if (symptoms.singularity == Singularity::kPole) return Cause::kPole;
  if (symptoms.singularity == Singularity::kJump) return Cause::kJump;
  return symptoms.singularity == Singularity::kKink ? Cause::kKink : Cause::kBudget;
}

bool WouldAnyFormHelp(Cause cause, int64_t dimensions, bool has_positive_input,
                      bool size_is_capped) {
  // Beyond these, the pieces multiply too quickly (any_form.h).
  constexpr int64_t kMostInputsToHalve = 4;
  constexpr int64_t kMostInputsAtKink = 2;
  if (size_is_capped) return false;
  if (cause == Cause::kKink) return dimensions <= kMostInputsAtKink;
  return cause == Cause::kBudget && (dimensions <= kMostInputsToHalve || has_positive_input);
}

std::string WrongJacobianText(const Search& search, const WrongJacobian& wrong) {
  return Join("the Jacobians contradict the values: at ",
              PointText(search.samples.x().Row(wrong.sample)), " the slope of output ",
              wrong.output, " along input ", wrong.input, " is given as ", Rounded(wrong.given),
              ", but differences give ", Rounded(wrong.measured), ", which is off by ",
              Rounded(std::abs(wrong.measured - wrong.given)),
              "; check their signs and factors, and that they are not transposed");
}

Diagnosis Diagnose(const Search& search, const Misfit& misfit, const Findings& findings,
                   StopReason stop_reason) {
  if (findings.wrong_jacobian) {
    return {Cause::kJacobian, WrongJacobianText(search, *findings.wrong_jacobian)};
  }
  const std::optional<Mismatch> mismatch = FindMismatch(search, misfit, findings);
  if (mismatch && CauseAtWorst(search, misfit, findings) != Cause::kRounding) {
    return {Cause::kPeriod, PeriodText(search, *mismatch)};
  }
  if (MissedBorders(search, findings))
    return {Cause::kBorder, BorderText(search, findings, stop_reason)};
  if (HiddenErrorBreaksSlopeGoal(findings)) {
    return DiagnoseHiddenError(search, misfit, findings.hidden_slope_errors.front());
  }
  const bool noisy = misfit.worst_slope && misfit.worst_slope->IsHiddenByNoise();
  if (misfit.worst_ratio <= 1 && !noisy && std::isinf(misfit.goal_ratio)) {
    return {Cause::kBudget, Join("the slopes were not measured along every input that has a goal; ",
                                 Remedy(search, stop_reason))};
  }
  if (misfit.goal_ratio <= 1) {
    return {Cause::kBudget,
            Join("the error is ", Rounded(misfit.goal_ratio), " times the goal, but only ",
                 CheckedSamples(search).size(),
                 " points checked the model, so it is not known whether the goal holds; ",
                 Remedy(search, stop_reason))};
  }
  if (noisy && findings.singularity == Singularity::kNone) {
    return {Cause::kNoise, NoiseOfDifferencesText(search, *misfit.worst_slope)};
  }
  const double value = search.samples.y()[misfit.worst_sample][misfit.worst_output];
  const Cause cause = CauseAtWorst(search, misfit, findings);
  if (findings.counterexample && cause != Cause::kRounding && cause != Cause::kNoise) {
    return {Cause::kShape, ShapeText(search, *findings.counterexample)};
  }
  return {cause, Join(ErrorText(search, misfit), "; ",
                      Explanation(search, cause, value, findings, stop_reason),
                      Advice(search, misfit, cause, findings, stop_reason))};
}

}  // namespace uat
