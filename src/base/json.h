// A JSON value: the form of options, reports and file headers.
//
// nlohmann/json reads and escapes the text. Its own tree is not used, because that allocates in its
// destructor, which would end the host's process when memory runs out.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace uat {

class Json {
 public:
  using Array = std::vector<Json>;
  using Object = std::vector<std::pair<std::string, Json>>;  // in the order of insertion

  Json() = default;  // null
  Json(bool value) : value_(value) {}
  Json(std::integral auto value) : value_(static_cast<int64_t>(value)) {}
  Json(double value) : value_(value) {}  // written as null unless finite
  Json(std::string value) : value_(std::move(value)) {}
  Json(std::string_view value) : value_(std::string(value)) {}
  Json(const char* value) : value_(std::string(value)) {}
  Json(Array value) : value_(std::move(value)) {}
  Json(Object value) : value_(std::move(value)) {}
  template <class T>
  Json(const std::vector<T>& values) : value_(Array(values.begin(), values.end())) {}
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  // Fails with kInvalidFile, or kLimitExceeded.
  static Json Parse(std::string_view text);
  std::string Dump() const;

  template <class T>
  bool Is() const {
    return std::holds_alternative<T>(value_);
  }
  bool IsNull() const { return Is<std::monostate>(); }

  // Each fails with kInvalidFile on another type. An integer is a number too, and null is NaN.
  bool Flag() const;
  int64_t Int() const;
  double Number() const;
  const std::string& String() const;
  const Array& Items() const;
  const Object& Members() const;
  std::vector<int64_t> Ints() const;
  std::vector<double> Numbers() const;
  std::vector<std::string> Strings() const;

  // An object's member: null if there is none, or a failure with kInvalidFile.
  const Json* Find(std::string_view name) const;
  const Json& At(std::string_view name) const;

  // Adds or replaces a member. Null becomes an object first.
  void Set(std::string_view name, Json value);

 private:
  class Builder;

  template <class T>
  const T& As(std::string_view kind) const;

  std::variant<std::monostate, bool, int64_t, double, std::string, Array, Object> value_;
};

bool IsUtf8(std::string_view text);

}  // namespace uat
