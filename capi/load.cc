// Loading.
#include "boundary.h"
#include "io/model_file.h"
#include "platform/file.h"

using namespace uat;
using namespace uat::capi;

uat_status uat_load(const char* path, uat_model** model) {
  return Guarded(__func__, [&] {
    uat_model*& result = Cleared("model", model);
    const std::string name(Text("path", path));
    result = new uat_model{Deserialize(ReadFile(name), Quoted(name))};
  });
}

uat_status uat_load_bytes(const void* bytes, int64_t size, uat_model** model) {
  return Guarded(__func__, [&] {
    uat_model*& result = Cleared("model", model);
    RequireSize("size", size);
    const std::span<const char> view = Array("bytes", static_cast<const char*>(bytes), size);
    result = new uat_model{Deserialize({view.data(), view.size()}, "the data")};
  });
}
