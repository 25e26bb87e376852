// Room on the stack for a number of values that is known only at run time.
//
// One row's calls nest, and each may need an array for the widest network. All of those together
// would pass the 64 KiB that a thread is promised to need, so each takes a small one where it can.
#pragma once

#include <array>
#include <cstdint>

#include "base/function_ref.h"

namespace uat {

template <class T, int64_t kSize>
[[gnu::noinline]] void WithArray(FunctionRef<void(T*)> use) {
  std::array<T, kSize> values;
  use(values.data());
}

// Calls use(room), with room for `count` values, which is at most kMost.
template <class T, int64_t kMost>
void WithRoom(int64_t count, FunctionRef<void(T*)> use) {
  if (count <= kMost / 8) {
    WithArray<T, kMost / 8>(use);
  } else if (count <= kMost / 2) {
    WithArray<T, kMost / 2>(use);
  } else {
    WithArray<T, kMost>(use);
  }
}

}  // namespace uat
