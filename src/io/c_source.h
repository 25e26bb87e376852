// A model as one C99 file, and a header for it. docs/exported-c.md describes it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/c_text.h"
#include "model/model.h"

namespace uat {

// About 100 MB of text, which is near what compilers can take.
constexpr int64_t kMaxCParameters = int64_t{1} << 22;

struct CSettings {
  CPrecision precision = CPrecision::kDouble;
  bool with_domain_check = false;
  bool with_jacobian = false;
  bool with_error_bars = false;
  bool with_support = false;
};

std::string CSource(const Model& model, std::string_view name, CSettings settings);

// For arguments that CSource has taken. The source does not include it.
std::string CHeader(const Model& model, std::string_view name, CSettings settings);

}  // namespace uat
