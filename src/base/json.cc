#include "base/json.h"

#include <limits>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace uat {
namespace {

// Copying, writing and freeing recurse, and the caller's stack may be small.
constexpr size_t kMaxDepth = 16;
// Two bytes of text can make a value of forty. This is 16 for each of the most outputs.
constexpr int64_t kMostValues = int64_t{1} << 20;

std::string DumpScalar(const nlohmann::json& value) { return value.dump(); }

template <class T>
std::vector<T> Converted(const Json::Array& items, auto convert) {
  std::vector<T> values;
  values.reserve(items.size());
  for (const Json& item : items) values.push_back((item.*convert)());
  return values;
}

}  // namespace

// Receives the parser's events.
class Json::Builder : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit Builder(Json& root) : root_(root) {}

  bool null() override { return Add({}); }
  bool boolean(bool value) override { return Add(value); }
  bool number_integer(int64_t value) override { return Add(value); }
  bool number_unsigned(uint64_t value) override {
    return std::in_range<int64_t>(value) ? Add(value) : Add(static_cast<double>(value));
  }
  bool number_float(double value, const std::string& /*text*/) override { return Add(value); }
  bool string(std::string& value) override { return Add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return Open(Object()); }
  bool start_array(size_t /*size*/) override { return Open(Array()); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }
  bool key(std::string& name) override {
    std::get<Object>(open_.back().value_).emplace_back(name, Json());
    return true;
  }
  bool parse_error(size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    Fail(Fault::kInvalidFile, "the JSON is malformed at byte ", position);
  }

 private:
  bool Add(Json value) {
    if (++values_ > kMostValues) {
      Fail(Fault::kLimitExceeded, "the JSON passes the limit of ", kMostValues, " values");
    }
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (auto* items = std::get_if<Array>(&open_.back().value_)) {
      items->push_back(std::move(value));
    } else {
      std::get<Object>(open_.back().value_).back().second = std::move(value);
    }
    return true;
  }
  bool Open(Json container) {
    if (open_.size() == kMaxDepth) {
      Fail(Fault::kInvalidFile, "the JSON nests deeper than ", kMaxDepth);
    }
    open_.push_back(std::move(container));
    return true;
  }
  bool Close() {
    Json container = std::move(open_.back());
    open_.pop_back();
    return Add(std::move(container));
  }

  Json& root_;
  std::vector<Json> open_;
  int64_t values_ = 0;
};

// GCC 12's own copy of a variant destroys a half-made value if an allocation fails.
Json::Json(const Json& other)
    : value_(std::visit(
          []<class T>(const T& held) { return decltype(value_)(std::in_place_type<T>, held); },
          other.value_)) {}
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) { return *this = Json(other); }
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json Json::Parse(std::string_view text) {
  // With a local type the compiler sees the only call, and drops the readers of binary formats.
  struct LocalBuilder final : Builder {
    using Builder::Builder;
  };
  Json root;
  LocalBuilder builder(root);
  nlohmann::json::sax_parse(text, &builder);
  return root;
}

std::string Json::Dump() const {
  if (IsNull()) return "null";
  if (Is<bool>()) return std::get<bool>(value_) ? "true" : "false";
  if (Is<int64_t>()) return ToText(Int());
  if (Is<double>()) return DumpScalar(Number());
  if (Is<std::string>()) return DumpScalar(String());
  std::string text;
  const auto append = [&](const std::string& entry) { text += (text.empty() ? "" : ",") + entry; };
  if (Is<Array>()) {
    for (const Json& item : Items()) append(item.Dump());
    return Join("[", text, "]");
  }
  for (const auto& [name, value] : Members()) append(Join(DumpScalar(name), ":", value.Dump()));
  return Join("{", text, "}");
}

template <class T>
const T& Json::As(std::string_view kind) const {
  if (!Is<T>()) Fail(Fault::kInvalidFile, "found ", Quoted(Dump()), " where ", kind, " belongs");
  return std::get<T>(value_);
}

bool Json::Flag() const { return As<bool>("true or false"); }

int64_t Json::Int() const { return As<int64_t>("an integer"); }

double Json::Number() const {
  if (IsNull()) return std::numeric_limits<double>::quiet_NaN();
  return Is<int64_t>() ? static_cast<double>(Int()) : As<double>("a number");
}

const std::string& Json::String() const { return As<std::string>("text"); }
const Json::Array& Json::Items() const { return As<Array>("a list"); }
const Json::Object& Json::Members() const { return As<Object>("an object"); }
std::vector<int64_t> Json::Ints() const { return Converted<int64_t>(Items(), &Json::Int); }
std::vector<double> Json::Numbers() const { return Converted<double>(Items(), &Json::Number); }
std::vector<std::string> Json::Strings() const {
  return Converted<std::string>(Items(), &Json::String);
}

const Json* Json::Find(std::string_view name) const {
  if (IsNull()) return nullptr;
  for (const auto& [key, value] : Members()) {
    if (key == name) return &value;
  }
  return nullptr;
}

const Json& Json::At(std::string_view name) const {
  const Json* value = Find(name);
  if (value == nullptr) Fail(Fault::kInvalidFile, Quoted(name), " is missing");
  return *value;
}

void Json::Set(std::string_view name, Json value) {
  if (IsNull()) value_ = Object();
  auto& members = std::get<Object>(value_);
  for (auto& [key, old] : members) {
    if (key != name) continue;
    old = std::move(value);
    return;
  }
  members.emplace_back(name, std::move(value));
}

bool IsUtf8(std::string_view text) {
  try {
    DumpScalar(std::string(text));
    return true;
  } catch (const nlohmann::json::type_error&) {
    return false;
  }
}

}  // namespace uat
