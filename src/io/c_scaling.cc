#include "io/c_scaling.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace uat {
namespace {

// From this scale on, a logarithm's rounding is as small as the layers', and a column spans so many
// decades that a power of two could take x out of range.
constexpr double kLargeLogScale = 4;
// Well inside the range of float.
constexpr double kLargestPowerOfTwo = 100;

// What is left of a value once it is rounded to float.
double RestOfFloat(double value) { return value - static_cast<float>(value); }

// A row holds each column's factor, and then each one's shift. In float_only that is the second
// part of the shift, and the first parts follow.
std::vector<double> ScalingRow(const CText& text, const Scaling& scaling, bool of_inputs) {
  const size_t count = scaling.columns().size();
  std::vector<double> row((text.float_only() ? 3 : 2) * count);
  for (size_t index = 0; index < count; ++index) {
    const auto [shift, scale, logarithmic] = scaling.columns()[index];
    row[index] = of_inputs ? 1 / scale : scale;
    if (!text.float_only()) {
      row[count + index] = shift;
    } else if (logarithmic) {
      const double limit = std::abs(scale) < kLargeLogScale ? kLargestPowerOfTwo : 0;
      const double power = std::clamp(std::round(shift * std::numbers::log2e), -limit, limit);
      row[count + index] = shift - power * std::numbers::ln2;
      row[2 * count + index] = std::exp2(of_inputs ? -power : power);
    } else {
      row[count + index] = std::isinf(static_cast<float>(shift)) ? 0 : RestOfFloat(shift);
      row[2 * count + index] = shift;
    }
  }
  return row;
}

std::vector<bool> LogarithmicColumns(const Scaling& scaling) {
  std::vector<bool> logarithmic;
  for (const Scaling::Column& column : scaling.columns()) logarithmic.push_back(column.logarithmic);
  return logarithmic;
}

std::string ScaledAtJ(const CText& text, int64_t count, bool logarithmic) {
  std::string x = text.Widened("x[j]");
  if (text.float_only()) x += Join(logarithmic ? " * " : " - ", "scaling[", 2 * count, " + j]");
  return text.Narrowed(Join("(", logarithmic ? Join("log$w(", x, ")") : x, " - scaling[", count,
                            " + j]) * scaling[j]"));
}

std::string UnscaledAtJ(const CText& text, int64_t count, bool logarithmic) {
  std::string y = Join(text.Widened("h[j]"), " * scaling[j] + scaling[", count, " + j]");
  if (logarithmic) y = Join("exp$w(", y, ")");
  if (text.float_only()) y += Join(logarithmic ? " * " : " + ", "scaling[", 2 * count, " + j]");
  return text.Narrowed(y);
}

// One loop for each run of columns of one kind.
void AddColumnLoops(CText& text, const std::vector<bool>& logarithmic, std::string_view result,
                    std::string (*at_j)(const CText&, int64_t, bool)) {
  const int64_t count = std::ssize(logarithmic);
  for (int64_t first = 0, end = 0; first < count; first = end) {
    while (end < count && logarithmic[end] == logarithmic[first]) ++end;
    text.Add("  for (int j = ", first, "; j < ", end, "; ++j) {\n    ", result,
             "[j] = ", at_j(text, count, logarithmic[first]), ";\n  }\n");
  }
}

void AddScalingTable(CText& text, const Scaling& scaling, bool of_inputs) {
  if (scaling.identity()) return;
  text.Add("\n/* The factors of the ", of_inputs ? "inputs" : "outputs", ", then their shifts",
           text.float_only() ? " in two parts" : "", ". */\n");
  text.OpenTable("$W", of_inputs ? "input_columns" : "output_columns");
  text.AddWideRow(ScalingRow(text, scaling, of_inputs));
  text.CloseTable();
}

constexpr std::string_view kScaleOpening = R"(
/* From x to the first layer's inputs. */
UAT_INLINE void uat_$N_scale()";

}  // namespace

std::vector<double> InputScalingRow(const CText& text, const Scaling& scaling) {
  return ScalingRow(text, scaling, true);
}

void AddScale(CText& text, const std::vector<bool>& logarithmic) {
  text.Add(kScaleOpening, "const $W* scaling, const $T* x, $T* h) {\n");
  AddColumnLoops(text, logarithmic, "h", ScaledAtJ);
  text.Add("}\n");
}

void AddScale(CText& text, const Scaling& scaling) {
  AddScalingTable(text, scaling, true);
  text.Add(kScaleOpening, "const $T* x, $T* h) {\n");
  if (scaling.identity()) {
    text.Add("  for (int j = 0; j < ", scaling.columns().size(), "; ++j) h[j] = x[j];\n");
  } else {
    text.Add("  const $W* const scaling = uat_$N_input_columns();\n");
    AddColumnLoops(text, LogarithmicColumns(scaling), "h", ScaledAtJ);
  }
  text.Add("}\n");
}

void AddUnscale(CText& text, const Scaling& scaling) {
  AddScalingTable(text, scaling, false);
  text.Add("\n/* From the last layer's outputs to y. */\n");
  text.Add("UAT_INLINE void uat_$N_unscale(const $T* h, $T* y) {\n");
  if (scaling.identity()) {
    text.Add("  for (int j = 0; j < ", scaling.columns().size(), "; ++j) y[j] = h[j];\n");
  } else {
    text.Add("  const $W* const scaling = uat_$N_output_columns();\n");
    AddColumnLoops(text, LogarithmicColumns(scaling), "y", UnscaledAtJ);
  }
  text.Add("}\n");
}

std::string CInputSlope(const CText& text, int64_t input, bool logarithmic,
                        const std::string& inverse) {
  return logarithmic ? Join(inverse, " / ", text.Widened(Join("x[", input, "]"))) : inverse;
}

std::string COutputSlope(const CText& text, int64_t output, Scaling::Column column) {
  return text.WideLiteral(column.scale) +
         (column.logarithmic ? " * " + text.Widened(Join("y[", output, "]")) : "");
}

std::string CInverseScale(int64_t input) { return Join("scaling[", input, "]"); }

std::string CShifted(const CText& text, const std::string& value, double shift) {
  const auto less = [&](double part) {
    return part == 0 ? "" : Join(part < 0 ? " + " : " - ", text.WideLiteral(std::abs(part)));
  };
  const std::string first = less(shift);
  return Join("(", value, first, text.float_only() ? less(RestOfFloat(shift)) : "", ")");
}

}  // namespace uat
