#include "boundary.h"

namespace uat::capi {
namespace {

static_assert(UAT_MAX_WIDTH == kMaxWidth && UAT_MAX_LAYERS == kMaxLayers &&
              UAT_MAX_PARAMETERS == kMaxParameters && UAT_MAX_STACK_WIDTH == kMaxStackWidth &&
              UAT_MAX_TEXT_BYTES == kMaxTextBytes && UAT_MAX_FILE_BYTES == kMaxFileBytes &&
              UAT_MAX_REPORT_BYTES == kMaxReportBytes && UAT_MAX_THREADS == kMaxThreads &&
              UAT_MAX_FIT_ROWS == kMaxFitRows);

static_assert(UAT_MAX_PIECES == kMaxPieces && UAT_MAX_PIECE_INPUTS == kMaxPieceInputs &&
              UAT_MAX_TREE_DEPTH == kMaxTreeDepth);

const Options default_options;

}  // namespace

const Options& OptionsFor(std::string_view call, const uat_options* options) {
  if (options == nullptr) return default_options;
  options->options.RequireUsedBy(call);
  if (options->progress != nullptr && call != "fit" && call != "approximate") {
    Fail(Fault::kInvalidArgument, "a progress callback does not apply to ", call);
  }
  return options->options;
}

void RequireIndex(std::string_view name, int64_t index, int64_t count) {
  if (index >= 0 && index < count) return;
  Fail(Fault::kInvalidArgument, name, " is ", index, "; it must be from 0 to ", count - 1);
}

void RequireSize(std::string_view name, int64_t size, int64_t each) {
  if (size < 0) Fail(Fault::kInvalidArgument, name, " is ", size, "; it must not be negative");
  if (static_cast<double>(size) * static_cast<double>(each) > static_cast<double>(kMaxValues)) {
    Fail(Fault::kInvalidArgument, name, " is ", size, "; an array must have at most ", kMaxValues,
         " values");
  }
}

void RequireCapacity(int64_t capacity, int64_t needed) {
  if (capacity >= needed) return;
  Fail(Fault::kInvalidArgument, "capacity is ", capacity, "; the result needs ", needed);
}

std::vector<std::string> Texts(std::string_view name, const char* const* texts, int64_t count) {
  std::vector<std::string> copies;
  for (const char* text : Array(name, texts, count)) {
    copies.emplace_back(Text(Join(name, "[", copies.size(), "]"), text));
  }
  return copies;
}

void ReturnText(std::string_view text, char* buffer, int64_t capacity, int64_t* length) {
  if (length != nullptr) *length = std::ssize(text);
  if (buffer == nullptr) return;
  RequireCapacity(capacity, std::ssize(text) + 1);
  *std::ranges::copy(text, buffer).out = '\0';
}

}  // namespace uat::capi
