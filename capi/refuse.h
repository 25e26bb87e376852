// What the run-time library does for a function that it lacks. declarations.cmake writes the calls.
#pragma once

#include "boundary.h"

namespace uat::capi {

inline uat_status Refuse(const char* call) {
  return Record(call, UAT_UNSUPPORTED,
                "the run-time library only loads and evaluates models; link libuat for this call");
}

template <class Handle>
uat_status Refuse(const char* call, Handle** output) {
  if (output != nullptr) *output = nullptr;
  return Refuse(call);
}

}  // namespace uat::capi
