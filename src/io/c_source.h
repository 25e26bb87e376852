// A model as one C99 file. docs/exchange.md describes it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/model.h"

namespace uat {

// About 100 MB of text, which is near what compilers can take.
constexpr int64_t kMaxCParameters = int64_t{1} << 22;

struct CSettings {
  bool in_float = false;
  bool with_jacobian = false;
  bool with_error_bars = false;
  bool with_support = false;
};

std::string CSource(const Model& model, std::string_view name, CSettings settings);

}  // namespace uat
