#include "io/c_name.h"

#include <algorithm>

#include "base/error.h"
#include "io/reserved_names.h"
#include "platform/file.h"

namespace uat {
namespace {

// Fortran's limit, so that any language can bind the name.
constexpr size_t kMaxLength = 63;

constexpr std::string_view kPrefixes[] = {"uat_",     "UAT_",   "M_",       "FP_",  "HUGE_VAL",
                                          "MATH_ERR", "posix_", "pthread_", "stdc_"};

bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool IsLetterOrDigit(char c) { return IsLetter(c) || (c >= '0' && c <= '9'); }

// Empty if the name will do.
std::string Objection(std::string_view name) {
  if (name.empty() || !IsLetter(name[0]) ||
      !std::ranges::all_of(name, [](char c) { return IsLetterOrDigit(c) || c == '_'; })) {
    return "must be an ASCII letter followed by letters, digits and underscores";
  }
  if (name.size() > kMaxLength) return Join("is longer than ", kMaxLength, " characters");
  if (name.ends_with('_') || name.find("__") != std::string_view::npos) {
    return "must not end in an underscore or have two in a row, which C++ reserves";
  }
  if (IsKeyword(name)) return "is a reserved word in C or C++";
  if (name.ends_with("_t")) return "ends in _t, which is reserved for types";
  for (const std::string_view prefix : kPrefixes) {
    if (name.starts_with(prefix)) return Join("starts with ", prefix, ", which is reserved");
  }
  if (name == "uat") return "would give functions such as uat_jacobian, which are the library's";
  if (IsLibraryName(name)) return "is taken by the C library or CUDA";
  return "";
}

}  // namespace

void RequireCName(std::string_view name) {
  const std::string objection = Objection(name);
  if (!objection.empty()) Fail(Fault::kInvalidArgument, "name ", Quoted(name), " ", objection);
}

std::string CNameOfFile(std::string_view path) {
  std::string name;
  for (const char c : FileStem(path)) {
    if (IsLetterOrDigit(c)) {
      name += c;
    } else if (!name.empty() && !name.ends_with('_')) {
      name += '_';
    }
  }
  if (name.ends_with('_')) name.pop_back();
  for (const std::string& candidate : {name, "model_" + name}) {
    if (Objection(candidate).empty()) return candidate;
  }
  return "model";
}

}  // namespace uat
