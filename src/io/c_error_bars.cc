#include "io/c_error_bars.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "io/c_interface.h"
#include "model/error_bars.h"
#include "model/spread.h"

namespace uat {
namespace {

constexpr std::string_view kEvaluateInC = R"(
/* The model, by a name that no parameter below can hide. */
UAT_INLINE void uat_$N_evaluate(const $T* uat_x, $T* uat_y) { $N(uat_x, uat_y); }
)";

constexpr std::string_view kMeasuredErrorInC = R"(
/* The largest error of output k where it has this value. */
UAT_FUNCTION static inline $W uat_$N_error(int k, $W value) {
  const $W* const row = uat_$N_errors() + 3 * k;
  const $W error = row[1] + row[2] * fabs$w(value);
  return row[0] < error ? row[0] : error;
}
)";

constexpr std::string_view kLogNormalInC = R"(
/* The root mean square of exp(s Z) - 1 for a standard normal Z. */
UAT_FUNCTION static inline $W uat_$N_log_normal($W s) {
  const $W u = expm1$w(s * s / 2);
  return sqrt$w(u * (2 + u * (6 + u * (4 + u))));
}
)";

// The loop's `half` is the half-width of output k's interval.
constexpr std::string_view kLimitsInC =
    R"(    const int relative = uat_$N_relative()[k];
    const $W least = uat_$N_interval_limits()[2 * k], most = uat_$N_interval_limits()[2 * k + 1];
    const $W below = relative ? value * exp$w(-half) : value - half;
    const $W above = relative ? value * exp$w(half) : value + half;
    low[k] = ($T)(below < least ? least : below);
    high[k] = ($T)(above > most ? most : above);
  }
  return 1;
}
)";

std::string ForEachOutputInC(const Model& model) {
  return Join("for (int k = 0; k < ", model.outputs(), "; ++k) ");
}

void AddOutputTables(CText& text, const Model& model) {
  text.Add("\n/* For each output: whether its error is relative, and its intervals' limits. */\n");
  std::vector<int32_t> relative(model.outputs());
  if (model.spread() != nullptr) std::ranges::copy(model.spread()->relative(), relative.begin());
  text.OpenTable("int", "relative");
  text.AddIntRow(relative);
  text.CloseTable();
  text.OpenTable("$W", "interval_limits");
  for (int64_t output = 0; output < model.outputs(); ++output) {
    const auto [least, most] = LimitsOfIntervals(model, output);
    text.AddWideRow(std::array{least, most});
  }
  text.CloseTable();
}

void OpenInterval(CText& text, const Model& model, std::string_view upper_test) {
  text.Add("\nUAT_FUNCTION ", kIntervalSignature, " {\n  if (!(level > 0 && level ", upper_test,
           ")) {\n    ", ForEachOutputInC(model), "low[k] = high[k] = ($T)NAN;\n");
  text.Add("    return 0;\n  }\n  uat_$N_evaluate(x, low);\n");
}

void AddFromMeasuredError(CText& text, const Model& model) {
  text.Add("\n/* For each output: its largest error, and the two terms of another bound. */\n");
  text.OpenTable("$W", "errors");
  for (const auto& [largest, absolute, relative] : model.measured_error()->outputs) {
    text.AddWideRow(std::array{largest, absolute, relative});
  }
  text.CloseTable();
  text.Add(kMeasuredErrorInC);
  text.Add("\nUAT_FUNCTION ", kStdSignature, " {\n  uat_$N_evaluate(x, deviations);\n  ",
           ForEachOutputInC(model), "{\n    deviations[k] = ($T)(uat_$N_error(k, ",
           text.Widened("deviations[k]"), ") * ", text.WideLiteral(std::numbers::inv_sqrt3),
           ");\n  }\n}\n");
  OpenInterval(text, model, "< 1");
  text.Add("  ", ForEachOutputInC(model), "{\n    const $W value = ", text.Widened("low[k]"),
           ", half = uat_$N_error(k, value);\n", kLimitsInC);
}

// Returns the number of levels, which are those that every output has a factor for.
int64_t AddFactorTables(CText& text, const Spread& spread) {
  const std::vector<double>& levels = spread.levels();
  const int64_t count = std::ranges::upper_bound(levels, spread.most_level()) - levels.begin();
  text.Add("\n/* The levels, and for each output its intervals' half-widths in deviations. */\n");
  text.OpenTable("$W", "interval_levels");
  text.AddWideRow(std::span(levels).first(count));
  text.CloseTable();
  text.OpenTable("$W", "interval_factors");
  for (int64_t output = 0; output < spread.factors().rows; ++output) {
    text.AddWideRow(spread.factors().Row(output).first(count));
  }
  text.CloseTable();
  return count;
}

void AddFromSpread(CText& text, const Model& model) {
  const Spread& spread = *model.spread();
  const int64_t levels = AddFactorTables(text, spread);
  const auto add_sizes = [&](std::string_view result) {
    const bool encoded = model.encoding() != nullptr;
    if (encoded) text.Add("  $T f[", model.features(), "];\n  uat_$N_encode(x, f);\n");
    text.Add("  ", NameOfSpread(text), encoded ? "(f, " : "(x, ", result, ");\n");
  };
  if (spread.any_relative()) text.Add(kLogNormalInC);
  text.Add("\nUAT_FUNCTION ", kStdSignature, " {\n");
  add_sizes("deviations");
  if (spread.any_relative()) {
    text.Add(
        "  $T y[", model.outputs(), "];\n  uat_$N_evaluate(x, y);\n  ", ForEachOutputInC(model),
        "{\n    if (!uat_$N_relative()[k]) continue;\n    deviations[k] = ($T)(",
        text.Widened("y[k]"), " * uat_$N_log_normal(", text.Widened("deviations[k]"), "));\n  }\n");
  }
  text.Add("}\n");

  OpenInterval(text, model, Join("<= ", text.WideLiteral(spread.most_level())));
  add_sizes("high");
  text.Add(R"(  const $W* const levels = uat_$N_interval_levels();
  int at = 0;
  while (levels[at + 1] < level) ++at;
  const $W part = (level - levels[at]) / (levels[at + 1] - levels[at]);
  )",
           ForEachOutputInC(model),
           "{\n    const $W* const factors = ", "uat_$N_interval_factors() + k * ", levels,
           "L + at;\n");
  text.Add("    const $W value = ", text.Widened("low[k]"), ";\n");
  text.Add("    const $W half = (factors[0] + part * (factors[1] - factors[0])) * ",
           text.Widened("high[k]"), ";\n", kLimitsInC);
}

}  // namespace

std::string NameOfSpread(const CText& text) { return Join("uat_", text.name(), "_spread"); }

void AddErrorBarFunctions(CText& text, const Model& model) {
  text.Add("\n/* ---- Error bars ---- */\n");
  AddOutputTables(text, model);
  text.Add(kEvaluateInC);
  if (model.spread() != nullptr) {
    AddFromSpread(text, model);
  } else {
    AddFromMeasuredError(text, model);
  }
}

}  // namespace uat
