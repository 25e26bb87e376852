// Read before every file of the run-time library's computing code, where text is joined only for a
// failure. The compiler then makes each Join small, and not fast.
#pragma once

#include <string>

namespace uat {

template <class... Parts>
[[gnu::cold, gnu::noinline]] std::string Join(const Parts&... parts);

}  // namespace uat
