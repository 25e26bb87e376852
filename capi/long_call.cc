// The progress and the status of a fit or an approximation.
#include "long_call.h"

using namespace uat;
using namespace uat::capi;

ProgressCallback uat::capi::ProgressOf(const uat_options* options, FloatMode host) {
  if (options == nullptr || options->progress == nullptr) return nullptr;
  return [callback = options->progress, user = options->progress_user,
          host](const Progress& progress) {
    const uat_progress view{progress};
    const ScopedFloatMode mode(host);
    return callback(user, &view) == 0;
  };
}

uat_status uat::capi::StatusOf(const char* call, const Result& result) {
  if (result.status == Result::kSuccess) return UAT_OK;
  return Record(call, result.status == Result::kCancelled ? UAT_CANCELLED : UAT_TOLERANCE_NOT_MET,
                result.message.c_str());
}

uat_status uat_options_set_progress(uat_options* options, uat_progress_callback callback,
                                    void* user) {
  return Guarded(__func__, [&] {
    Required("options", options).progress = callback;
    options->progress_user = user;
  });
}

uat_status uat_progress_get(const uat_progress* progress, const char** stage, double* fraction,
                            double* seconds, double* error) {
  return Guarded(__func__, [&] {
    const Progress& now = Required("progress", progress).progress;
    if (stage != nullptr) *stage = now.stage;
    if (fraction != nullptr) *fraction = now.fraction;
    if (seconds != nullptr) *seconds = now.seconds;
    if (error != nullptr) *error = now.error;
  });
}

uat_status uat_progress_model(const uat_progress* progress, uat_model** model) {
  return Guarded(__func__, [&] {
    uat_model*& result = Cleared("model", model);
    result = new uat_model{Required("progress", progress).progress.best()};
  });
}
