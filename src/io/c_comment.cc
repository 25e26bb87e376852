#include "io/c_comment.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/error.h"

namespace uat {
namespace {

// Control characters, and those that break a line, have no width or reorder the text around them.
bool IsInvisible(char32_t code) {
  constexpr std::pair<char32_t, char32_t> kRanges[] = {
      {0x0, 0x1F},      {0x7F, 0x9F},     {0x61C, 0x61C},   {0x200B, 0x200F},
      {0x2028, 0x202E}, {0x2060, 0x206F}, {0xFEFF, 0xFEFF}, {0xE0000, 0xE007F}};
  return std::ranges::any_of(
      kRanges, [&](const auto& range) { return range.first <= code && code <= range.second; });
}

// Removes the first character from UTF-8 text, and gives its bytes and its code point.
std::pair<std::string_view, char32_t> TakeCharacter(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const int ones = std::countl_one(lead);
  const std::string_view bytes = text.substr(0, std::max(ones, 1));
  char32_t code = lead & (0x7FU >> ones);
  for (const char byte : bytes.substr(1)) code = code << 6U | (byte & 0x3FU);
  text.remove_prefix(bytes.size());
  return {bytes, code};
}

std::string CodePoint(char32_t code) {
  std::string digits;
  for (; code != 0 || digits.size() < 4; code /= 16) {
    digits.insert(0, 1, "0123456789ABCDEF"[code % 16]);
  }
  return Join("<U+", digits, ">");
}

// The text in quotes. A backslash goes between the two characters that would start or end a
// comment, or start a trigraph. The closing quote keeps a final backslash from joining two lines.
std::string Harmless(std::string_view text) {
  std::string result = "\"";
  while (!text.empty()) {
    const auto [bytes, code] = TakeCharacter(text);
    const char last = result.back();
    if ((last == '*' && code == '/') || (last == '/' && code == '*') ||
        (last == '?' && code == '?')) {
      result += '\\';
    }
    result += IsInvisible(code) ? CodePoint(code) : std::string(bytes);
  }
  return result + '"';
}

std::string Name(const std::vector<std::string>& names, int64_t index) {
  return names.empty() ? "" : Join(" ", Harmless(names[index]));
}

std::string Parts(const Network& network) {
  const Architecture& architecture = network.architecture();
  std::string text = Join(" * Layers (", architecture.parameter_count(), " parameters)\n");
  for (const Layer& layer : architecture.layers()) {
    text +=
        Join(" *   ", layer.inputs, " to ", layer.outputs, ", ", ToText(layer.activation), "\n");
  }
  return text;
}

std::string Parts(const Pieces& pieces) {
  const PieceTree& tree = pieces.tree();
  return Join(" * Pieces (", pieces.parameter_count(),
              " parameters)\n *   pieces: ", tree.pieces.size(),
              "\n *   borders: ", tree.borders.size(),
              "\n *   most tests on the way to a piece: ", Depth(tree), "\n");
}

std::string Parts(const OutputGroups& groups) {
  std::string text;
  for (int64_t index = 0; const OutputGroups::Group& group : groups.all()) {
    text += Join(index > 0 ? " *\n" : "", " * Group ", index, " of the outputs\n");
    for (const int64_t output : group.outputs) text += Join(" *   y[", output, "]\n");
    text += group.Visit([](const auto& function) { return Parts(function); });
    ++index;
  }
  return text;
}

// The end of an input's line, and a line for each of its labels.
std::string Kind(const InputEncoding& input) {
  std::string text = Join(input.kind == InputEncoding::kCategory ? ", the index of a label" : "",
                          input.period > 0 ? Join(", with the period ", input.period) : "",
                          input.missing ? ", or NaN if it is not known\n" : "\n");
  for (int64_t index = 0; const std::string& label : input.labels) {
    text += Join(" *     ", index++, ": ", Harmless(label), "\n");
  }
  return text;
}

std::string Inputs(const Model& model) {
  std::string text = " * Inputs, and the domain in which the model is meant to be used\n";
  for (int64_t input = 0; input < model.inputs(); ++input) {
    const double lower = model.domain().lower[input];
    const double upper = model.domain().upper[input];
    text += Join(" *   x[", input, "]", Name(model.input_names(), input),
                 std::isinf(lower) && std::isinf(upper) ? ": no bounds known"
                                                        : Join(": ", lower, " to ", upper),
                 model.IsLogarithmicInput(input) ? ", positive" : "",
                 model.encoding() != nullptr ? Kind((*model.encoding())[input]) : "\n");
  }
  return text;
}

std::string Outputs(const Model& model) {
  std::string text = " * Outputs\n";
  for (int64_t output = 0; output < model.outputs(); ++output) {
    text += Join(" *   y[", output, "]", Name(model.output_names(), output), "\n");
  }
  return text;
}

// A report writes an infinite error as null.
std::string Figure(const Json& value) {
  if (value.Is<int64_t>()) return ToText(value.Int());
  return value.IsNull() ? "not finite" : Rounded(value.Number());
}

std::string Errors(const Model& model) {
  constexpr std::pair<std::string_view, std::string_view> kEntries[] = {
      {"rows", "training rows"},
      {"training_rmse", "RMSE on training rows"},
      {"training_max_error", "largest error on training rows"},
      {"held_out_rows", "held-out rows"},
      {"held_out_rmse", "RMSE on held-out rows"},
      {"held_out_max_error", "largest error on held-out rows"},
      {"max_error", "largest error found"},
      {"goal_ratio", "largest error over its goal"},
      {"float_error", "largest error added by computing in float"}};
  const Json& report = model.report();
  if (report.IsNull()) return " * No error has been measured for this model.\n";
  std::string text = " * Measured error, in the outputs' units\n";
  for (const auto& [entry, label] : kEntries) {
    const Json* value = report.Find(entry);
    if (value == nullptr) continue;
    text += Join(" *   ", label, ": ", Figure(*value), "\n");
    const Json* by_output = report.Find(Join(entry, "_by_output"));
    if (by_output == nullptr || model.outputs() == 1) continue;
    for (int64_t output = 0; const Json& each : by_output->Items()) {
      text += Join(" *     y[", output++, "]: ", Figure(each), "\n");
    }
  }
  return text;
}

std::string Notes(std::string_view notes) {
  if (notes.empty()) return "";
  std::string text = " *\n * Notes\n";
  for (size_t start = 0, end = 0; start < notes.size(); start = end + 1) {
    end = std::min(notes.find('\n', start), notes.size());
    text += Join(" *   ", Harmless(notes.substr(start, end - start)), "\n");
  }
  return text;
}

}  // namespace

std::string DescribeInComment(const Model& model) {
  return Join(Inputs(model), " *\n", Outputs(model), " *\n",
              model.VisitInner([](const auto& function) { return Parts(function); }), " *\n",
              Errors(model), Notes(model.notes()));
}

}  // namespace uat
