// Failures, and the pieces of their messages.
#pragma once

#include <concepts>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace uat {

enum class Fault {
  kInvalidArgument,
  kInvalidData,
  kLimitExceeded,
  kFileNotFound,
  kIo,
  kInvalidFile,
  kUnsupported,
  kDiverged,
  kOutOfMemory,
  kCollective,
  kInternal,
};

class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

// Numbers are written in the shortest form that reads back exactly, whatever the locale.
std::string ToText(double value);
std::string ToText(std::integral auto value) { return std::to_string(value); }
inline std::string ToText(std::string_view text) { return std::string(text); }

// A number to three significant digits, for a message.
std::string Rounded(double value);

// A user's text in quotes, shortened if it would crowd the rest out of a message.
std::string Quoted(std::string_view text);

// One copy for each type serves every message, which keeps the run-time library small.
template <class Part>
[[gnu::noinline]] void AppendPart(std::string& text, const Part& part) {
  text += ToText(part);
}

template <class... Parts>
std::string Join(const Parts&... parts) {
  std::string text;
  (AppendPart<std::decay_t<const Parts>>(text, parts), ...);
  return text;
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void Fail(Fault fault, Parts... parts) {
  throw Error(fault, Join(parts...));
}

}  // namespace uat
