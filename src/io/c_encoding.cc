#include "io/c_encoding.h"

#include "io/c_interface.h"

namespace uat {
namespace {

constexpr std::string_view kPhase = R"(
/* x - start, less a whole number of periods. */
UAT_FUNCTION static inline $W uat_$N_phase($W x, $W start, $W period) {
  const $W rest = fmod$w(x - start, period);
  return rest < 0 ? rest + period : rest;
}
)";

constexpr std::string_view kHarmonics = R"(
/* The cosine and sine of each of the first `count` multiples of an angle. */
UAT_FUNCTION static inline void uat_$N_harmonics($W radians, int count, $T* f) {
  const $W first_cosine = cos$w(radians), first_sine = sin$w(radians);
  $W cosine = first_cosine, sine = first_sine;
  for (int j = 0; j < count; ++j) {
    const $W next_cosine = cosine * first_cosine - sine * first_sine;
    f[2 * j] = ($T)cosine;
    f[2 * j + 1] = ($T)sine;
    sine = sine * first_cosine + cosine * first_sine;
    cosine = next_cosine;
  }
}
)";

constexpr std::string_view kTurn = R"(
/* The slope along an angle, from the slopes along its harmonics f. */
UAT_FUNCTION static inline $T uat_$N_turn(
    $W frequency, int count, const $T* f, const $T* slopes) {
  $W sum = 0;
  for (int j = 0; j < count; ++j) {
    sum += ($W)(j + 1) * (($W)f[2 * j] * ($W)slopes[2 * j + 1] -
                          ($W)f[2 * j + 1] * ($W)slopes[2 * j]);
  }
  return ($T)(frequency * sum);
}
)";

constexpr std::string_view kLevel = R"(
/* The row of a category's codes for x, or -1. `gap` is that for NaN. */
UAT_FUNCTION static inline int uat_$N_level($W x, int labels, int gap, const int* fitted) {
  if (isnan(x)) return gap;
  return x >= 0 && x < ($W)labels && !(floor$w(x) < x) && fitted[(int)x] ? (int)x : -1;
}
)";

class EncodingWriter {
 public:
  EncodingWriter(CText& text, const Model& model)
      : text_(text),
        model_(model),
        encoding_(*model.encoding()),
        inner_(NameBehindEncoding(text)) {}

  void Write(bool with_jacobian) {
    text_.Add("\n/* ---- The encoding ---- */\n");
    AddKernelsAndTables(with_jacobian);
    text_.Add("\n/* From x to the features. */\n");
    text_.Add("UAT_FUNCTION static inline void uat_$N_encode(const $T* x, $T* f) {\n");
    for (int64_t input = 0; input < encoding_.inputs(); ++input) AddFeatures(input);
    text_.Add("}\n");
    Open(kValueSignature);
    text_.Add("  ", inner_, "(f, y);\n}\n");
    if (with_jacobian) AddJacobian();
    if (model_.any_pieces() != nullptr) {
      Open(kRegionSignature);
      text_.Add("  return ", inner_, "_region(f);\n}\n");
    }
  }

 private:
  std::string IsGap(int64_t input) const { return Join("isnan(x[", input, "])"); }

  std::string PhaseOf(int64_t input, double start) const {
    return CPhaseOf(text_, encoding_, input, start);
  }
  std::string LevelOf(int64_t index) const { return CLevelOf(text_, encoding_, index); }

  void Open(std::string_view signature) {
    text_.Add("\nUAT_FUNCTION ", signature, " {\n  $T f[", encoding_.features(),
              "];\n  uat_$N_encode(x, f);\n");
  }

  void AddKernelsAndTables(bool with_jacobian) {
    const auto any = [&](const auto& holds) { return std::ranges::any_of(encoding_.all(), holds); };
    if (any([](const InputEncoding& input) { return input.period > 0; })) text_.Add(kPhase);
    if (any([](const InputEncoding& input) { return input.harmonics > 0; })) {
      text_.Add(kHarmonics, with_jacobian ? kTurn : "");
    }
    if (any([](const InputEncoding& input) { return input.width > 0; })) text_.Add(kLevel);
    for (int64_t input = 0; input < encoding_.inputs(); ++input) {
      if (encoding_[input].kind == InputEncoding::kCategory) AddCodes(input);
    }
  }

  void AddCodes(int64_t index) {
    const InputEncoding& input = encoding_[index];
    const Matrix codes(input.codes.data(), input.levels(), input.width);
    const std::vector<double> zeros(input.width);
    text_.Add("\n/* For each label of x[", index, "]: whether any fitted row had it. */\n");
    text_.OpenTable("int", Join("fitted", index));
    for (int64_t level = 0; level < std::ssize(input.labels); ++level) {
      text_.AddIntRow({std::isnan(codes[level][0]) ? 0 : 1});
    }
    text_.CloseTable();
    text_.Add("\n/* For each label of x[", index, "]", input.missing ? ", and then a gap" : "",
              ": its features. */\n");
    text_.OpenTable("$T", Join("codes", index));
    for (int64_t level = 0; level < codes.rows; ++level) {
      text_.AddRow(std::isnan(codes[level][0]) ? std::span(zeros) : codes.Row(level));
    }
    text_.CloseTable();
  }

  void AddFeatures(int64_t index) {
    const InputEncoding& input = encoding_[index];
    const int64_t first = encoding_.offset(index);
    if (input.kind == InputEncoding::kCategory) {
      text_.Add("  for (int j = 0, level = ", LevelOf(index), "; j < ", input.width, "; ++j) {\n");
      text_.Add("    f[", first, " + j] = level < 0 ? ($T)NAN : uat_$N_codes", index, "()[level * ",
                input.width, " + j];\n  }\n");
      return;
    }
    if (input.kind == InputEncoding::kNumber) {
      text_.Add("  f[", first, "] = x[", index, "];\n");
    } else if (input.harmonics == 0) {
      text_.Add("  f[", first, "] = ($T)(", text_.WideLiteral(input.start), " + ",
                PhaseOf(index, input.start), ");\n");
    } else {
      text_.Add("  uat_$N_harmonics(", PhaseOf(index, input.start), " * ",
                text_.WideLiteral(input.Frequency(0)), ", ", input.harmonics, ", f + ", first,
                ");\n");
    }
    if (!input.missing) return;
    text_.Add("  for (int j = 0; j < ", input.smooth_features(), " && ", IsGap(index), "; ++j) f[",
              first, " + j] = ", text_.Literal(input.fill), ";\n");
    text_.Add("  f[", first + input.smooth_features(), "] = ", IsGap(index), " ? 1.0$f : 0.0$f;\n");
  }

  std::string SlopeAlong(int64_t index) const {
    const InputEncoding& input = encoding_[index];
    const int64_t first = encoding_.offset(index);
    if (input.kind == InputEncoding::kCategory) return "0.0$f";
    if (input.harmonics == 0) {
      return Join(input.missing ? IsGap(index) + " ? 0.0$f : " : "", "from[", first, "]");
    }
    return Join("uat_$N_turn(", text_.WideLiteral(input.Frequency(0)), ", ", input.harmonics,
                ", f + ", first, ", from + ", first, ")");
  }

  void AddJacobian() {
    const int64_t outputs = model_.outputs();
    Open(kJacobianSignature);
    text_.Add("  $T slopes[", outputs * encoding_.features(), "];\n");
    text_.Add("  ", inner_, "_jacobian(f, y, slopes);\n");
    text_.Add("  for (int k = 0; k < ", outputs, "; ++k) {\n");
    text_.Add("    const $T* const from = slopes + k * ", encoding_.features(), "L;\n");
    text_.Add("    $T* const to = jacobian + k * ", encoding_.inputs(), "L;\n    (void)from;\n");
    for (int64_t input = 0; input < encoding_.inputs(); ++input) {
      text_.Add("    to[", input, "] = ", SlopeAlong(input), ";\n");
    }
    text_.Add("    for (int j = 0; j < ", encoding_.inputs(),
              " && isnan(y[k]); ++j) to[j] = y[k];\n  }\n}\n");
  }

  CText& text_;
  const Model& model_;
  const Encoding& encoding_;
  std::string inner_;
};

}  // namespace

std::string NameBehindEncoding(const CText& text) { return Join("uat_", text.name(), "_inner"); }

std::string CLevelOf(const CText& text, const Encoding& encoding, int64_t index) {
  const InputEncoding& input = encoding[index];
  return Join("uat_$N_level(", text.Widened(Join("x[", index, "]")), ", ", input.labels.size(),
              ", ", input.missing ? std::ssize(input.labels) : -1, ", uat_$N_fitted", index, "())");
}

std::string CPhaseOf(const CText& text, const Encoding& encoding, int64_t index, double start) {
  return Join("uat_$N_phase(", text.Widened(Join("x[", index, "]")), ", ", text.WideLiteral(start),
              ", ", text.WideLiteral(encoding[index].period), ")");
}

void AddEncodedFunctions(CText& text, const Model& model, bool with_jacobian) {
  EncodingWriter(text, model).Write(with_jacobian);
}

}  // namespace uat
