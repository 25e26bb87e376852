#include "base/error.h"

#include <array>
#include <charconv>
#include <cmath>

namespace uat {
namespace {

template <class... Format>
std::string Formatted(double value, Format... format) {
  if (std::isnan(value)) return "NaN";
  std::array<char, 32> digits{};
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value, format...).ptr;
  return {digits.data(), end};
}

// Moves back to the start of a UTF-8 character.
size_t CharacterStart(std::string_view text, size_t position) {
  while (position > 0 && (static_cast<unsigned char>(text[position]) & 0xC0U) == 0x80U) --position;
  return position;
}

}  // namespace

std::string ToText(double value) { return Formatted(value); }

std::string Rounded(double value) { return Formatted(value, std::chars_format::general, 3); }

std::string Quoted(std::string_view text) {
  constexpr size_t kKeptAtEachEnd = 200;
  if (text.size() <= 2 * kKeptAtEachEnd) return Join("\"", text, "\"");
  return Join("\"", text.substr(0, CharacterStart(text, kKeptAtEachEnd)), "...",
              text.substr(CharacterStart(text, text.size() - kKeptAtEachEnd)), "\"");
}

}  // namespace uat
