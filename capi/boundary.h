// What every C function shares: handles, argument checks, and turning exceptions into statuses.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/limits.h"
#include "base/matrix.h"
#include "base/options.h"
#include "model/model.h"
#include "platform/float_mode.h"
#include "uat/uat.h"

#if defined(__GLIBCXX__)
#include <cxxabi.h>
#endif

struct uat_model {
  uat::Model model;
};

struct uat_options {
  uat::Options options;
  uat_progress_callback progress = nullptr;
  void* progress_user = nullptr;
};

namespace uat::capi {

// Makes `message` this thread's last error, and returns `status`.
uat_status Record(const char* call, uat_status status, const char* message) noexcept;

// Records the exception being handled as this thread's last error, and gives its status.
uat_status RecordFailure(const char* call) noexcept;

// Runs `body`, which returns nothing or a status, in uat's floating-point modes.
template <class Body>
uat_status Guarded(const char* call, const Body& body) {
  const ScopedFloatMode mode(FloatMode::Computing());
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<Body>>) {
      body();
      return UAT_OK;
    } else {
      return body();
    }
#if defined(__GLIBCXX__)
  } catch (const abi::__forced_unwind&) {
    throw;  // the host is cancelling this thread, and swallowing that would abort the process
#endif
  } catch (...) {
    return RecordFailure(call);
  }
}

template <class T>
T& Required(std::string_view name, T* pointer) {
  if (pointer == nullptr) Fail(Fault::kInvalidArgument, name, " is NULL");
  return *pointer;
}

inline const Model& Unwrap(const uat_model* model) { return Required("model", model).model; }
inline Model& Unwrap(uat_model* model) { return Required("model", model).model; }

// The options, checked against those that `call` uses. NULL gives the defaults.
const Options& OptionsFor(std::string_view call, const uat_options* options);

// Checks an output handle and sets it to NULL, so that it is NULL after any failure.
template <class Handle>
Handle*& Cleared(std::string_view name, Handle** handle) {
  return Required(name, handle) = nullptr;
}

inline std::string_view Text(std::string_view name, const char* text) {
  return &Required(name, text);
}

void RequireIndex(std::string_view name, int64_t index, int64_t count);
void RequireSize(std::string_view name, int64_t size, int64_t each = 1);

template <class T>
std::span<T> Array(std::string_view name, T* values, int64_t count) {
  RequireSize("count", count);
  if (count > 0) Required(name, values);
  return {values, static_cast<size_t>(count)};
}

// Empty for NULL.
template <class T>
std::span<T> OptionalArray(T* values, int64_t count) {
  return {values, values == nullptr ? 0 : static_cast<size_t>(count)};
}

template <class T>
std::vector<T> Vector(std::string_view name, const T* values, int64_t count) {
  const std::span<const T> array = Array(name, values, count);
  return {array.begin(), array.end()};
}

std::vector<std::string> Texts(std::string_view name, const char* const* texts, int64_t count);

template <class T>
Matrix<T> Rows(std::string_view name, T* values, int64_t rows, int64_t columns) {
  RequireSize("rows", rows, columns);
  if (rows > 0) Required(name, values);
  return {values, rows, columns};
}

inline bool IsOneRow(const uat_model* model, const void* x, int64_t rows, const void* result) {
  return rows == 1 && model != nullptr && x != nullptr && result != nullptr;
}

// One row that fits the stack needs no guard. These give what computes it, and else null.
inline const Network* StackNetwork(const uat_model* model, const void* x, int64_t rows,
                                   const void* result) {
  return IsOneRow(model, x, rows, result) ? model->model.stack_network() : nullptr;
}
inline const Model* StackModel(const uat_model* model, const void* x, int64_t rows,
                               const void* result) {
  return IsOneRow(model, x, rows, result) && model->model.fits_stack() ? &model->model : nullptr;
}

// Copies text out as uat.h describes.
void ReturnText(std::string_view text, char* buffer, int64_t capacity, int64_t* length);
void RequireCapacity(int64_t capacity, int64_t needed);

}  // namespace uat::capi
