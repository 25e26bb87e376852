// Writing a model as source code.
#include "boundary.h"
#include "io/c_name.h"
#include "io/c_source.h"
#include "platform/file.h"

using namespace uat;
using namespace uat::capi;

static_assert(UAT_MAX_C_PARAMETERS == kMaxCParameters);

namespace {

CSettings CSettingsOf(const Options& options) {
  return {.in_float = options.Get("precision").String() == "float",
          .with_jacobian = options.Get("with_jacobian").Int() != 0,
          .with_error_bars = options.Get("with_error_bars").Int() != 0,
          .with_support = options.Get("with_support").Int() != 0};
}

}  // namespace

uat_status uat_save_c(const uat_model* model, const char* path, const char* name,
                      const uat_options* options) {
  return Guarded(__func__, [&] {
    const Model& source = Unwrap(model);
    const std::string file(Text("path", path));
    const std::string function = name == nullptr ? CNameOfFile(file) : name;
    ReplaceFile(file, CSource(source, function, CSettingsOf(OptionsFor("save_c", options))));
  });
}
