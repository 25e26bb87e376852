// Reading a model's report.
#include "base/words.h"
#include "boundary.h"

using namespace uat;
using namespace uat::capi;

namespace {

const Json& Entry(const uat_model* model, const char* name) {
  const Json& report = Unwrap(model).report();
  const std::string_view wanted = Text("name", name);
  if (const Json* entry = report.Find(wanted)) return *entry;
  if (report.IsNull() || report.Members().empty()) {
    Fail(Fault::kInvalidArgument,
         "the model has no report: it was not fitted, or has changed since");
  }
  std::vector<std::string_view> names;
  for (const auto& [key, value] : report.Members()) names.push_back(key);
  Fail(Fault::kInvalidArgument, "the report has no ", Quoted(wanted), "; did you mean ",
       Quoted(Nearest(wanted, names)), "?");
}

void RequireKind(bool holds, const char* name, std::string_view kind) {
  if (!holds) Fail(Fault::kInvalidArgument, "the report's ", Quoted(name), " is not ", kind);
}

bool IsNumber(const Json& value) {
  return value.Is<double>() || value.Is<int64_t>() || value.IsNull();
}

}  // namespace

uat_status uat_report_int(const uat_model* model, const char* name, int64_t* value) {
  return Guarded(__func__, [&] {
    const Json& entry = Entry(model, name);
    RequireKind(entry.Is<int64_t>(), name, "an integer");
    Required("value", value) = entry.Int();
  });
}

uat_status uat_report_double(const uat_model* model, const char* name, double* value) {
  return Guarded(__func__, [&] {
    const Json& entry = Entry(model, name);
    RequireKind(IsNumber(entry), name, "a number");
    Required("value", value) = entry.Number();
  });
}

uat_status uat_report_doubles(const uat_model* model, const char* name, double* values,
                              int64_t capacity, int64_t* count) {
  return Guarded(__func__, [&] {
    const Json& entry = Entry(model, name);
    RequireKind(entry.Is<Json::Array>() && std::ranges::all_of(entry.Items(), IsNumber), name,
                "a list of numbers");
    const std::vector<double> numbers = entry.Numbers();
    if (count != nullptr) *count = std::ssize(numbers);
    if (values == nullptr) return;
    RequireCapacity(capacity, std::ssize(numbers));
    std::ranges::copy(numbers, values);
  });
}

uat_status uat_report_string(const uat_model* model, const char* name, char* buffer,
                             int64_t capacity, int64_t* length) {
  return Guarded(__func__, [&] {
    const Json& entry = Entry(model, name);
    const Json::Array lines = entry.Is<Json::Array>() ? entry.Items() : Json::Array(1, entry);
    std::string text;
    for (const Json& line : lines) {
      RequireKind(line.Is<std::string>(), name, "text");
      text += Join(&line == lines.data() ? "" : "\n", line.String());
    }
    ReturnText(text, buffer, capacity, length);
  });
}

uat_status uat_report_json(const uat_model* model, char* buffer, int64_t capacity,
                           int64_t* length) {
  return Guarded(__func__,
                 [&] { ReturnText(Unwrap(model).report().Dump(), buffer, capacity, length); });
}
