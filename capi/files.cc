// Saving.
#include <cstring>

#include "boundary.h"
#include "io/model_file.h"
#include "platform/file.h"

using namespace uat;
using namespace uat::capi;

uat_status uat_save(const uat_model* model, const char* path) {
  return Guarded(__func__, [&] {
    const Model& source = Unwrap(model);
    ReplaceFile(std::string(Text("path", path)), Serialize(source));
  });
}

uat_status uat_save_bytes(const uat_model* model, void* buffer, int64_t capacity, int64_t* size) {
  return Guarded(__func__, [&] {
    const std::string bytes = Serialize(Unwrap(model));
    if (size != nullptr) *size = std::ssize(bytes);
    if (buffer == nullptr) return;
    RequireCapacity(capacity, std::ssize(bytes));
    std::memcpy(buffer, bytes.data(), bytes.size());
  });
}
