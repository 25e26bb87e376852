#include "platform/environment.h"

#include <cstdlib>

#if !defined(_WIN32)
#include <unistd.h>
#endif

namespace uat {

const char* EnvironmentVariable(const char* name) {
#if defined(__linux__)
  const char* value = secure_getenv(name);
#elif defined(_WIN32)
  const char* value = std::getenv(name);
#else
  const char* value = issetugid() != 0 ? nullptr : std::getenv(name);
#endif
  return value != nullptr ? value : "";
}

}  // namespace uat
