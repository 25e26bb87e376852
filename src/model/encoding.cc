#include "model/encoding.h"

#include <array>
#include <limits>
#include <set>

#include "base/limits.h"

namespace uat {
namespace {

// In the order of InputEncoding::Kind.
constexpr std::array<std::string_view, 3> kKindNames = {"number", "angle", "category"};

void RequireCodes(int64_t index, const InputEncoding& input) {
  RequireCategoryLabels(index, input.labels);
  if (input.labels.empty() || input.width < 1 || input.width > kMaxWidth ||
      std::ssize(input.codes) != input.levels() * input.width) {
    Fail(Fault::kInvalidArgument, "input ", index, " needs labels, and a code for each");
  }
  const Matrix codes(input.codes.data(), input.levels(), input.width);
  for (int64_t level = 0; level < codes.rows; ++level) {
    const bool unseen =
        level < std::ssize(input.labels) &&
        std::ranges::all_of(codes.Row(level), [](double x) { return std::isnan(x); });
    if (!unseen) RequireFinite(Join("input ", index, "'s code ", level), codes.Row(level));
  }
}

void RequireWhole(int64_t index, const InputEncoding& input) {
  if (input.kind == InputEncoding::kCategory) return RequireCodes(index, input);
  if (!std::isfinite(input.fill) || !std::isfinite(input.start)) {
    Fail(Fault::kInvalidArgument, "input ", index, "'s fill and start must be finite");
  }
  if (input.kind != InputEncoding::kAngle) return;
  if (input.period <= 0 || !std::isnormal(input.period) || !std::isnormal(input.Frequency(0))) {
    Fail(Fault::kInvalidArgument, "input ", index, " has the period ", input.period,
         "; it must be positive, with a finite inverse");
  }
  if (input.harmonics < 0 || input.harmonics > kMaxHarmonics) {
    Fail(Fault::kInvalidArgument, "input ", index, " has ", input.harmonics,
         " harmonics; it must have from 0 to ", kMaxHarmonics);
  }
}

// Each harmonic is the last one turned by the first, which costs far less than its own cosine.
template <class T>
void WriteHarmonics(double radians, int64_t harmonics, T* features) {
  const double first_cosine = std::cos(radians);
  const double first_sine = std::sin(radians);
  double cosine = first_cosine;
  double sine = first_sine;
  for (int64_t harmonic = 0; harmonic < harmonics; ++harmonic) {
    features[2 * harmonic] = static_cast<T>(cosine);
    features[2 * harmonic + 1] = static_cast<T>(sine);
    const double next_cosine = cosine * first_cosine - sine * first_sine;
    sine = sine * first_cosine + cosine * first_sine;
    cosine = next_cosine;
  }
}

template <class T>
bool IsOnArc(T x, double lower, double upper, double period) {
  if (!std::isfinite(x)) return false;
  if (upper - lower >= period) return true;
  const double slack = ArcSlack<T>(lower, upper, period);
  return Phase(x, lower - slack, period) <= upper - lower + 2 * slack;
}

}  // namespace

template <class T>
void InputEncoding::Encode(double x, T* features) const noexcept {
  if (kind == kCategory) {
    const int64_t level = LevelOf(x);
    for (int64_t feature = 0; feature < width; ++feature) {
      features[feature] = level < 0 ? std::numeric_limits<T>::quiet_NaN()
                                    : static_cast<T>(codes[level * width + feature]);
    }
    return;
  }
  const bool gap = missing && std::isnan(x);
  if (missing) features[smooth_features()] = gap ? 1 : 0;
  if (kind == kNumber) {
    features[0] = static_cast<T>(gap ? fill : x);
  } else if (gap) {
    std::fill_n(features, smooth_features(), T{0});
  } else if (harmonics == 0) {
    features[0] = static_cast<T>(start + Phase(x, start, period));
  } else {
    WriteHarmonics(Phase(x, start, period) * Frequency(0), harmonics, features);
  }
}

Encoding::Encoding(std::vector<InputEncoding> inputs) : inputs_(std::move(inputs)) {
  int64_t label_bytes = 0;
  for (int64_t index = 0; index < std::ssize(inputs_); ++index) {
    const InputEncoding& input = inputs_[index];
    RequireWhole(index, input);
    for (const std::string& label : input.labels) label_bytes += std::ssize(label);
    if (label_bytes > kMaxTextBytes) {
      Fail(Fault::kLimitExceeded, "the labels together pass the limit of ", kMaxTextBytes,
           " bytes");
    }
    offsets_.push_back(features());
    if (features() + input.features() > kMaxWidth) {
      Fail(Fault::kLimitExceeded, "the inputs have more than ", kMaxWidth,
           " features together, which is the limit");
    }
    sources_.insert(sources_.end(), input.features(), index);
    one_to_one_ &= input.features() == 1 && input.smooth_features() == 1;
  }
}

template <class T>
void Encoding::RequireLabels(std::string_view name, Matrix<const T> x) const {
  for (int64_t index = 0; index < inputs(); ++index) {
    const InputEncoding& input = inputs_[index];
    for (int64_t row = 0; input.kind == InputEncoding::kCategory && row < x.rows; ++row) {
      const double value = x[row][index];
      if (std::isnan(value) || input.LevelOf(value) >= 0) continue;
      const auto count = static_cast<double>(input.labels.size());
      const bool listed = value >= 0 && value < count && value == std::floor(value);
      Fail(Fault::kInvalidData, name, " has ", value, " at row ", row, ", column ", index,
           " (counting from 0); ",
           listed ? Join("that is the label ", Quoted(input.labels[static_cast<size_t>(value)]),
                         ", which no fitted row had")
                  : Join("a category must be the index of a label, from 0 to ", count - 1));
    }
  }
}

template <class T>
bool Encoding::Contains(const Box& domain, std::span<const T> x) const noexcept {
  for (int64_t index = 0; index < inputs(); ++index) {
    const InputEncoding& input = inputs_[index];
    const double lower = domain.lower[index];
    const double upper = domain.upper[index];
    if (input.missing && std::isnan(x[index])) continue;
    if (input.kind == InputEncoding::kCategory && input.LevelOf(x[index]) < 0) return false;
    const bool inside =
        input.kind == InputEncoding::kAngle
            ? IsOnArc(x[index], lower, upper, input.period)
            : x[index] >= static_cast<T>(lower) && x[index] <= static_cast<T>(upper);
    if (!inside) return false;
  }
  return true;
}

void RequireLabelCount(int64_t input, int64_t count) {
  if (count <= kMaxCategoryLabels) return;
  Fail(Fault::kLimitExceeded, "input ", input, " has ", count,
       " labels, so it looks like a column of identifiers; a category may have ",
       kMaxCategoryLabels);
}

void RequireCategoryLabels(int64_t input, std::span<const std::string> labels) {
  RequireLabelCount(input, std::ssize(labels));
  std::set<std::string_view> seen;
  for (const std::string& label : labels) {
    if (!IsUtf8(label) || label.find('\0') != std::string::npos) {
      Fail(Fault::kInvalidArgument, "the labels of input ", input,
           " must be UTF-8 text with no NUL");
    }
    if (label.empty() || !seen.insert(label).second) {
      Fail(Fault::kInvalidArgument, "the labels of input ", input,
           " must be distinct and not empty, unlike ", Quoted(label));
    }
  }
}

Json Describe(const Encoding& encoding) {
  Json::Array description;
  for (const InputEncoding& input : encoding.all()) {
    Json entry = Json::Object{{"kind", kKindNames[input.kind]}, {"missing", input.missing}};
    if (input.kind == InputEncoding::kCategory) {
      entry.Set("labels", input.labels);
      entry.Set("width", input.width);
    } else if (input.kind == InputEncoding::kAngle) {
      entry.Set("period", input.period);
      entry.Set("start", input.start);
      entry.Set("harmonics", input.harmonics);
    } else if (input.missing) {
      entry.Set("fill", input.fill);
    }
    description.push_back(std::move(entry));
  }
  return description;
}

std::vector<InputEncoding> ParseEncoding(const Json& description) {
  std::vector<InputEncoding> inputs;
  for (const Json& entry : description.Items()) {
    const std::string& name = entry.At("kind").String();
    const auto kind = std::ranges::find(kKindNames, name) - kKindNames.begin();
    if (kind == std::ssize(kKindNames)) {
      Fail(Fault::kUnsupported, "it has an input of the kind ", Quoted(name),
           ", which this uat lacks; upgrade uat");
    }
    InputEncoding& input = inputs.emplace_back();
    input.kind = static_cast<InputEncoding::Kind>(kind);
    input.missing = entry.At("missing").Flag();
    if (input.kind == InputEncoding::kCategory) {
      input.labels = entry.At("labels").Strings();
      input.width = entry.At("width").Int();
    } else if (input.kind == InputEncoding::kAngle) {
      input.period = entry.At("period").Number();
      input.start = entry.At("start").Number();
      input.harmonics = entry.At("harmonics").Int();
    } else if (input.missing) {
      input.fill = entry.At("fill").Number();
    }
  }
  return inputs;
}

template void InputEncoding::Encode(double, float*) const noexcept;
template void InputEncoding::Encode(double, double*) const noexcept;
template void Encoding::RequireLabels(std::string_view, Matrix<const float>) const;
template void Encoding::RequireLabels(std::string_view, Matrix<const double>) const;
template bool Encoding::Contains(const Box&, std::span<const float>) const noexcept;
template bool Encoding::Contains(const Box&, std::span<const double>) const noexcept;

}  // namespace uat
