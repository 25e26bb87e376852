// C source text, for one name and one precision.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/error.h"

namespace uat {

// A file has a type for its arguments and layers, and a wide type for the rest: scalings, angles,
// cuts, error bars and support. The wide type is double, as in the library, except in kFloatOnly.
enum class CPrecision { kDouble, kFloat, kFloatOnly };

class CText {
 public:
  // Unless `exported`, even the functions that bear the name are private to the file.
  CText(std::string name, CPrecision precision, bool exported = true)
      : name_(std::move(name)), precision_(precision), exported_(exported) {}

  const std::string& name() const { return name_; }
  CPrecision precision() const { return precision_; }
  bool in_float() const { return precision_ != CPrecision::kDouble; }
  bool float_only() const { return precision_ == CPrecision::kFloatOnly; }
  // What comes before the signature of such a function.
  std::string_view Linkage() const {
    return exported_ ? "\nUAT_FUNCTION " : "\nUAT_FUNCTION static inline ";
  }
  std::string Take() && { return std::move(text_); }

  // In the parts, $N stands for the name, $T for the type, $f for the suffix of its literals and
  // libm functions, and $U for the unsigned integer of its size. $W and $w are the wide type and
  // its suffix.
  template <class... Parts>
  void Add(const Parts&... parts) {
    AddPattern(Join(parts...));
  }
  void AddVerbatim(std::string_view text) { text_ += text; }

  // The shortest digits that read back exactly, in the type and in the wide type. They fail with
  // kUnsupported beyond its range.
  std::string Literal(double value) const;
  std::string WideLiteral(double value) const;
  // An expression of the type in the wide type, and the reverse.
  std::string Widened(const std::string& value) const {
    return precision_ == CPrecision::kFloat ? "(double)" + value : value;
  }
  std::string Narrowed(const std::string& value) const {
    return precision_ == CPrecision::kFloat ? Join("(float)(", value, ")") : value;
  }

  // A function uat_$N_TABLE() that returns a constant array, whose rows come between these two
  // calls. CUDA lets both host and device read an array only if it stands inside a function.
  void OpenTable(std::string_view type, std::string_view table);
  void CloseTable();
  // A row of the text's own type, of the wide type, and of int.
  void AddRow(std::span<const double> values);
  void AddWideRow(std::span<const double> values);
  void AddIntRow(std::initializer_list<int64_t> values);
  void AddIntRow(std::span<const int32_t> values);
  // A row of float, whatever the text's type.
  void AddFloatRow(std::span<const double> values);

 private:
  void AddPattern(std::string_view pattern);
  void AddItems(const auto& values, const auto& to_text);

  std::string name_;
  CPrecision precision_;
  bool exported_;
  std::string text_;
};

}  // namespace uat
