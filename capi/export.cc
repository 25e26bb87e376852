// Writing a model as source code.
#include <array>

#include "boundary.h"
#include "io/c_name.h"
#include "io/c_source.h"
#include "platform/file.h"

using namespace uat;
using namespace uat::capi;

static_assert(UAT_MAX_C_PARAMETERS == kMaxCParameters);

namespace {

CPrecision CPrecisionOf(const Options& options) {
  const std::string name = options.Get("precision").String();
  if (name == "double") return CPrecision::kDouble;
  return name == "float" ? CPrecision::kFloat : CPrecision::kFloatOnly;
}

// A file system may ignore case, so .H would be the header too.
std::string HeaderBeside(const std::string& path) {
  std::string header = WithExtension(path, ".h");
  if (path == header || path == WithExtension(path, ".H")) {
    Fail(Fault::kInvalidArgument, "path ", Quoted(path),
         " must not end in .h when with_header is set, since the header goes there");
  }
  return header;
}

CSettings CSettingsOf(const Options& options) {
  return {.precision = CPrecisionOf(options),
          .with_domain_check = options.Get("with_domain_check").Int() != 0,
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
    const Options& given = OptionsFor("save_c", options);
    const CSettings settings = CSettingsOf(given);
    if (given.Get("with_header").Int() == 0) {
      return ReplaceFile(file, CSource(source, function, settings));
    }
    const std::string header_file = HeaderBeside(file);
    const std::string code = CSource(source, function, settings);
    const std::string header = CHeader(source, function, settings);
    ReplaceFiles(std::array{NewFile{file, code}, NewFile{header_file, header}});
  });
}
