// Part of uat.hpp: vectors and strings, on their way to and from C.
#ifndef UAT_DETAIL_ARGUMENTS_HPP
#define UAT_DETAIL_ARGUMENTS_HPP

#include <cstdint>
#include <string>
#include <vector>

#include "error.hpp"

namespace uat {
inline namespace v1 {

namespace detail {

template <class Container>
int64_t size(const Container& values) {
  return static_cast<int64_t>(values.size());
}

template <class T = double>
std::vector<T> zeros(int64_t count) {
  return std::vector<T>(static_cast<size_t>(count));
}

// The C calls cannot see an array's size, so it is checked here.
template <class T>
const T* sized(const char* name, const std::vector<T>& values, int64_t count) {
  if (detail::size(values) == count) return values.data();
  throw Error(UAT_INVALID_ARGUMENT, std::string(name) + " has " + std::to_string(values.size()) +
                                        " values; it must have " + std::to_string(count));
}

// An empty vector stands for NULL.
template <class T>
const T* optional(const char* name, const std::vector<T>& values, int64_t count) {
  return values.empty() ? nullptr : detail::sized(name, values, count);
}

template <class T>
int64_t rows(const std::string& name, const std::vector<T>& values, int64_t columns) {
  if (columns > 0 && detail::size(values) % columns == 0) return detail::size(values) / columns;
  throw Error(UAT_INVALID_ARGUMENT, name + " has " + std::to_string(values.size()) +
                                        " values; it must have whole rows of " +
                                        std::to_string(columns));
}

// Nor can they see past a NUL, and would quietly take a shorter path or name.
inline const char* c_str(const std::string& text) {
  if (text.find('\0') == std::string::npos) return text.c_str();
  throw Error(UAT_INVALID_ARGUMENT,
              "text must have no NUL, as follows \"" + std::string(text.c_str()) + "\"");
}

inline std::vector<const char*> c_strs(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers;
  pointers.reserve(texts.size());
  for (const std::string& each : texts) pointers.push_back(detail::c_str(each));
  return pointers;
}

// Runs a call that ends in (buffer, capacity, length): once for the size, then for the text.
template <class Call, class... Arguments>
std::string text(Call call, Arguments... arguments) {
  int64_t length = 0;
  check(call(arguments..., nullptr, 0, &length));
  std::vector<char> buffer = zeros<char>(length + 1);
  check(call(arguments..., buffer.data(), length + 1, nullptr));
  return buffer.data();
}

}  // namespace detail

}  // namespace v1
}  // namespace uat

#endif  // UAT_DETAIL_ARGUMENTS_HPP
