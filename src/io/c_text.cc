#include "io/c_text.h"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

namespace uat {
namespace {

constexpr size_t kLineWidth = 100;

template <class T>
std::string Digits(T value) {
  std::array<char, 32> digits{};
  const std::string text(digits.data(),
                         std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string Infinity(double sign, std::string_view type) {
  return Join(sign < 0 ? "-(" : "(", type, ")INFINITY");
}

std::string DoubleLiteral(double value) {
  return std::isinf(value) ? Infinity(value, "double") : Digits(value);
}

std::string FloatLiteral(double value) {
  if (std::isinf(value)) return Infinity(value, "float");
  if (std::isinf(static_cast<float>(value))) {
    Fail(Fault::kUnsupported, "the model needs the number ", value,
         ", which is beyond the range of float; export it in double");
  }
  return Digits(static_cast<float>(value)) + "f";
}

}  // namespace

void CText::AddPattern(std::string_view pattern) {
  for (size_t index = 0; index < pattern.size(); ++index) {
    if (pattern[index] != '$') {
      text_ += pattern[index];
      continue;
    }
    const char key = pattern[++index];
    if (key == 'N') text_ += name_;
    if (key == 'T') text_ += in_float() ? "float" : "double";
    if (key == 'f') text_ += in_float() ? "f" : "";
    if (key == 'U') text_ += in_float() ? "uint32_t" : "uint64_t";
    if (key == 'W') text_ += float_only() ? "float" : "double";
    if (key == 'w') text_ += float_only() ? "f" : "";
  }
}

std::string CText::Literal(double value) const {
  return in_float() ? FloatLiteral(value) : DoubleLiteral(value);
}

std::string CText::WideLiteral(double value) const {
  return float_only() ? FloatLiteral(value) : DoubleLiteral(value);
}

void CText::OpenTable(std::string_view type, std::string_view table) {
  Add("UAT_INLINE const ", type, "* uat_$N_", table, "(void) {\n");
  Add("  UAT_ALIGNED static const ", type, " parameters[] = {\n");
}

void CText::CloseTable() { Add("  };\n  return parameters;\n}\n"); }

void CText::AddItems(const auto& values, const auto& to_text) {
  std::string line = "   ";
  for (const auto value : values) {
    const std::string item = Join(" ", to_text(value), ",");
    if (line.size() + item.size() > kLineWidth) text_ += std::exchange(line, "     ") + "\n";
    line += item;
  }
  text_ += line + "\n";
}

void CText::AddRow(std::span<const double> values) {
  AddItems(values, [this](double value) { return Literal(value); });
}

void CText::AddWideRow(std::span<const double> values) {
  AddItems(values, [this](double value) { return WideLiteral(value); });
}

void CText::AddIntRow(std::initializer_list<int64_t> values) {
  AddItems(values, [](int64_t value) { return ToText(value); });
}

void CText::AddIntRow(std::span<const int32_t> values) {
  AddItems(values, [](int64_t value) { return ToText(value); });
}

void CText::AddFloatRow(std::span<const double> values) { AddItems(values, FloatLiteral); }

}  // namespace uat
