#include "io/model_file.h"

#include <algorithm>

#include "base/limits.h"
#include "io/checksum.h"
#include "io/function_tensors.h"
#include "model/spread.h"
#include "network/shape.h"

namespace uat {
namespace {

constexpr std::string_view kPiecesFeature = "pieces";
constexpr std::string_view kEncodingFeature = "encoding";
constexpr std::string_view kGroupsFeature = "output_groups";
// Naming this activation makes release 1.0, which lacks it, ask for an upgrade.
constexpr std::string_view kSinFeature = "sin";

struct Format {
  bool has_optional_tensors;
  bool has_pieces;
  bool has_encoding;
  bool has_groups;
};

// This comes before the checksum, which a later format may compute in another way.
Format ReadFormat(const Json& metadata) {
  const Json* format = metadata.Find("format");
  if (format == nullptr || format->String() != "uat") {
    Fail(Fault::kInvalidFile, "it is a safetensors file, but not a uat model");
  }
  const std::string& version = metadata.At("format_version").String();
  if (version != "1" && version != "2") {
    Fail(Fault::kUnsupported, "it has format version ", Quoted(version),
         ", and this uat reads 1 and 2; upgrade uat");
  }
  const std::vector<std::string> features =
      Json::Parse(metadata.At("required_features").String()).Strings();
  for (const std::string& feature : features) {
    const bool is_part =
        feature == kPiecesFeature || feature == kEncodingFeature || feature == kGroupsFeature;
    if (feature == kSinFeature || (is_part && version == "2")) continue;
    Fail(Fault::kUnsupported, "it needs the feature ", Quoted(feature),
         ", which this uat lacks; upgrade uat");
  }
  return {.has_optional_tensors = version == "2",
          .has_pieces = std::ranges::count(features, kPiecesFeature) > 0,
          .has_encoding = std::ranges::count(features, kEncodingFeature) > 0,
          .has_groups = std::ranges::count(features, kGroupsFeature) > 0};
}

Json ReadReport(std::string_view text) {
  if (std::ssize(text) > kMaxReportBytes) {
    Fail(Fault::kLimitExceeded, "its report has ", text.size(), " bytes; the limit is ",
         kMaxReportBytes);
  }
  Json report = Json::Parse(text);
  if (!report.IsNull() && !report.Is<Json::Object>()) {
    Fail(Fault::kInvalidFile, "its report is not a JSON object");
  }
  return report;
}

// A file must always open again, so a report past the limit loses its longest entries. Those are
// lists for each of tens of thousands of outputs, whose totals remain.
std::string ReportText(const Json& report) {
  std::string text = report.Dump();
  if (std::ssize(text) <= kMaxReportBytes) return text;
  const Json::Object& entries = report.Members();
  std::vector<std::pair<int64_t, size_t>> by_length;  // and the entry's index
  for (const auto& entry : entries) {
    by_length.emplace_back(std::ssize(Json(Json::Object{entry}).Dump()), by_length.size());
  }
  std::ranges::sort(by_length);
  Json::Object kept;
  int64_t bytes = 0;
  for (const auto& [length, index] : by_length) {
    bytes += length;
    if (bytes <= kMaxReportBytes) kept.push_back(entries[index]);
  }
  return Json(std::move(kept)).Dump();
}

Model TakeFunction(Format format, const std::vector<std::string>& activations, TensorSet& tensors) {
  if (format.has_pieces) return Model(TakePieces(activations, tensors));
  if (format.has_groups) return Model(TakeOutputGroups(activations, tensors));
  return Model(TakeNetwork(activations, tensors));
}

Model Read(std::string_view bytes) {
  const SafetensorsReader reader(bytes);
  const Json& metadata = reader.Metadata();
  const Format format = ReadFormat(metadata);
  TensorSet tensors(reader.Tensors());
  RequireChecksum(bytes, metadata.At("checksum").String());

  const auto parsed = [&](std::string_view key) { return Json::Parse(metadata.At(key).String()); };
  const std::vector<std::string> activations = parsed("activations").Strings();
  Model model = TakeFunction(format, activations, tensors);
  if (format.has_encoding) {
    model = Model(TakeEncoding(parsed("encoding"), tensors), std::move(model));
  }
  Box domain;
  tensors.MoveTo(domain.lower, "domain.lower", {model.inputs()});
  tensors.MoveTo(domain.upper, "domain.upper", {model.inputs()});
  if (format.has_optional_tensors && metadata.Find("spread_activations") != nullptr) {
    model.SetSpread(TakeSpread(parsed("spread_activations").Strings(), model, tensors));
  }
  if (format.has_optional_tensors) model.SetSupport(TakeSupport(model, tensors));
  if (format.has_optional_tensors) tensors.DropThoseStartingWith("optional.");
  tensors.RequireEmpty();
  // The claim is proved again, and not taken on trust.
  if (metadata.Find("shape") != nullptr) {
    model.SetShape(ParseShape(parsed("shape"), model.inputs(), model.outputs()));
  }
  model.SetDomain(std::move(domain));
  model.SetInputNames(parsed("input_names").Strings());
  model.SetOutputNames(parsed("output_names").Strings());
  model.SetNotes(metadata.At("notes").String());
  model.SetReport(ReadReport(metadata.At("report").String()));
  return model;
}

}  // namespace

std::string Serialize(const Model& model) {
  TensorList tensors;
  const std::vector<std::string> activations =
      model.VisitInner([&](const auto& function) { return AddTensors(function, tensors); });
  tensors.Borrow("domain.lower", {model.inputs()}, model.domain().lower);
  tensors.Borrow("domain.upper", {model.inputs()}, model.domain().upper);

  Json::Array features;
  if (model.pieces() != nullptr) features.emplace_back(kPiecesFeature);
  if (model.output_groups() != nullptr) features.emplace_back(kGroupsFeature);
  if (model.encoding() != nullptr) features.emplace_back(kEncodingFeature);
  if (std::ranges::count(activations, kSinFeature) > 0) features.emplace_back(kSinFeature);
  const bool fits_format_1 =
      model.plain() && model.spread() == nullptr && model.support() == nullptr;
  Json metadata = Json::Object{{"format", "uat"},
                               {"format_version", fits_format_1 ? "1" : "2"},
                               {"required_features", Json(features).Dump()},
                               {"checksum", BlankChecksum()},
                               {"activations", Json(activations).Dump()},
                               {"input_names", Json(model.input_names()).Dump()},
                               {"output_names", Json(model.output_names()).Dump()},
                               {"notes", model.notes()},
                               {"report", ReportText(model.report())}};
  if (const Encoding* encoding = model.encoding()) {
    AddTensors(*encoding, tensors);
    metadata.Set("encoding", Describe(*encoding).Dump());
  }
  if (const Shape* shape = model.shape()) metadata.Set("shape", Describe(*shape).Dump());
  if (const Spread* spread = model.spread()) {
    metadata.Set("spread_activations", Json(AddTensors(*spread, tensors)).Dump());
  }
  if (const Support* support = model.support()) AddTensors(*support, tensors);
  std::string bytes = WriteSafetensors(metadata, tensors.InFileOrder());
  if (std::ssize(bytes) > kMaxFileBytes) {
    Fail(Fault::kLimitExceeded, "the file would have ", bytes.size(), " bytes; the limit is ",
         kMaxFileBytes);
  }
  FillChecksum(bytes);
  return bytes;
}

Model Deserialize(std::string_view bytes, std::string_view source) {
  try {
    return Read(bytes);
  } catch (const Error& error) {
    // A value that a setter refuses is the file's fault here, not the caller's.
    const bool keep =
        error.fault() == Fault::kUnsupported || error.fault() == Fault::kLimitExceeded;
    Fail(keep ? error.fault() : Fault::kInvalidFile, "cannot load ", source, ": ", error.what());
  }
}

}  // namespace uat
