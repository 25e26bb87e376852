// A category's labels and their indices.
#include "boundary.h"

using namespace uat;
using namespace uat::capi;

namespace {

const InputEncoding& CategoryAt(const uat_model* model, int64_t input) {
  const Model& source = Unwrap(model);
  RequireIndex("input", input, source.inputs());
  const Encoding* encoding = source.encoding();
  if (encoding == nullptr || (*encoding)[input].kind != InputEncoding::kCategory) {
    Fail(Fault::kInvalidArgument, "input ", input, " is not a category");
  }
  return (*encoding)[input];
}

}  // namespace

int64_t uat_category_count(const uat_model* model, int64_t input) {
  int64_t count = 0;
  const uat_status status = Guarded(__func__, [&] {
    const Model& source = Unwrap(model);
    RequireIndex("input", input, source.inputs());
    if (source.encoding() != nullptr) count = std::ssize((*source.encoding())[input].labels);
  });
  return status == UAT_OK ? count : status;
}

uat_status uat_category_label(const uat_model* model, int64_t input, int64_t index, char* buffer,
                              int64_t capacity, int64_t* length) {
  return Guarded(__func__, [&] {
    const std::vector<std::string>& labels = CategoryAt(model, input).labels;
    RequireIndex("index", index, std::ssize(labels));
    ReturnText(labels[index], buffer, capacity, length);
  });
}

uat_status uat_category_index(const uat_model* model, int64_t input, const char* label,
                              int64_t* index) {
  return Guarded(__func__, [&] {
    const InputEncoding& category = CategoryAt(model, input);
    const std::string_view text = Text("label", label);
    int64_t& result = Required("index", index);
    const int64_t found = std::ranges::find(category.labels, text) - category.labels.begin();
    if (category.LevelOf(static_cast<double>(found)) < 0) {
      Fail(Fault::kInvalidData, "no fitted row had the label ",
           IsUtf8(text) ? Quoted(text) : "given, which is not UTF-8,", " in input ", input);
    }
    result = found;
  });
}
