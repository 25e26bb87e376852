// C source text, for one name and one precision.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/error.h"

namespace uat {

// The shortest digits that read back exactly, as a literal of type double.
std::string DoubleLiteral(double value);

class CText {
 public:
  // Unless `exported`, even the functions that bear the name are private to the file.
  CText(std::string name, bool in_float, bool exported = true)
      : name_(std::move(name)), in_float_(in_float), exported_(exported) {}

  const std::string& name() const { return name_; }
  bool in_float() const { return in_float_; }
  // What comes before the signature of such a function.
  std::string_view Linkage() const {
    return exported_ ? "\nUAT_FUNCTION " : "\nUAT_FUNCTION static inline ";
  }
  std::string Take() && { return std::move(text_); }

  // In the parts, $N stands for the name, $T for the type, and $f for the suffix of its literals
  // and libm functions.
  template <class... Parts>
  void Add(const Parts&... parts) {
    AddPattern(Join(parts...));
  }
  void AddVerbatim(std::string_view text) { text_ += text; }

  // Fails with kUnsupported beyond the range of the type.
  std::string Literal(double value) const;
  // An expression of the type as a double, and the reverse.
  std::string Widened(const std::string& value) const {
    return in_float_ ? "(double)" + value : value;
  }
  std::string Narrowed(const std::string& value) const {
    return in_float_ ? Join("(float)(", value, ")") : value;
  }

  // A function uat_$N_TABLE() that returns a constant array, whose rows come between these two
  // calls. CUDA lets both host and device read an array only if it stands inside a function.
  void OpenTable(std::string_view type, std::string_view table);
  void CloseTable();
  // A row of the text's own type, of double, and of int.
  void AddRow(std::span<const double> values);
  void AddDoubleRow(std::span<const double> values);
  void AddIntRow(std::initializer_list<int64_t> values);
  void AddIntRow(std::span<const int32_t> values);
  // A row of float, whatever the text's type.
  void AddFloatRow(std::span<const double> values);

 private:
  void AddPattern(std::string_view pattern);
  void AddItems(const auto& values, const auto& to_text);

  std::string name_;
  bool in_float_;
  bool exported_;
  std::string text_;
};

}  // namespace uat
