#include "io/c_support.h"

#include <array>

#include "io/c_domain.h"
#include "io/c_encoding.h"
#include "io/c_interface.h"
#include "io/c_scaling.h"
#include "model/support.h"

namespace uat {
namespace {

constexpr std::string_view kHasKeyInC = R"(
/* Whether a rising list holds a key. */
UAT_FUNCTION static inline int uat_$N_has_key(const int* keys, int count, int key) {
  int first = 0;
  while (count > 1) {
    const int half = count / 2;
    if (keys[first + half] <= key) first += half;
    count -= half;
  }
  return keys[first] == key;
}
)";

class SupportWriter {
 public:
  SupportWriter(CText& text, const Model& model)
      : text_(text),
        model_(model),
        parts_(model.support()->parts()),
        size_(std::ssize(parts_.coordinates)) {}

  void Write() {
    AddTables();
    text_.Add("\nUAT_FUNCTION ", kInSupportSignature, " {\n");
    for (int64_t input = 0; input < model_.inputs(); ++input) {
      text_.Add("  if (", HasNoValue(input), ") return 0;\n");
    }
    for (int64_t index = 0; index < std::ssize(parts_.combinations); ++index) {
      AddCombinationTest(index);
    }
    AddPoint();
    if (!parts_.slabs.empty()) AddSlabTest();
    AddBoxTest();
    text_.Add("  return 0;\n}\n");
  }

 private:
  std::string LevelOf(int64_t input) const { return CLevelOf(text_, *model_.encoding(), input); }

  void AddTables() {
    text_.Add(
        "\n/* For each box that covers the data: its lower limits, then its upper ones. */\n");
    text_.OpenTable("float", "support_boxes");
    for (const Box& box : parts_.boxes) {
      text_.AddFloatRow(box.lower);
      text_.AddFloatRow(box.upper);
    }
    text_.CloseTable();
    if (!parts_.slabs.empty()) {
      text_.Add("\n/* For each direction in which the data are thin: it, then its limits. */\n");
      text_.OpenTable("$W", "support_slabs");
      for (const Slab& slab : parts_.slabs) {
        text_.AddWideRow(slab.direction);
        text_.AddWideRow(std::array{slab.lower, slab.upper});
      }
      text_.CloseTable();
    }
    if (!parts_.combinations.empty()) text_.Add(kHasKeyInC);
    for (int64_t index = 0; const LabelCombinations& table : parts_.combinations) {
      text_.Add("\n/* Combinations of labels that the data had. */\n");
      text_.OpenTable("int", Join("support_keys", index++));
      text_.AddIntRow(table.keys);
      text_.CloseTable();
    }
  }

  std::string HasNoValue(int64_t index) const {
    const InputEncoding* input =
        model_.encoding() != nullptr ? &(*model_.encoding())[index] : nullptr;
    if (input != nullptr && input->kind == InputEncoding::kCategory) return LevelOf(index) + " < 0";
    return Join(input != nullptr && input->missing ? "isinf" : "!isfinite", "(x[", index, "])");
  }

  void AddCombinationTest(int64_t index) {
    const LabelCombinations& table = parts_.combinations[index];
    text_.Add("  {\n    int key = 0;\n");
    for (const int64_t input : table.inputs) {
      text_.Add("    key = key * ", (*model_.encoding())[input].levels(), " + ", LevelOf(input),
                ";\n");
    }
    text_.Add("    if (!uat_$N_has_key(uat_$N_support_keys", index, "(), ", table.keys.size(),
              ", key)) return 0;\n  }\n");
  }

  std::string ValueOf(const SupportCoordinate& coordinate) const {
    const std::string x = text_.Widened(Join("x[", coordinate.input, "]"));
    switch (coordinate.kind) {
      case SupportCoordinate::kLogarithm:
        return Join("log$w(", x, " < 0 ? 0.0$w : ", x, ")");
      case SupportCoordinate::kAngle:
        return CPhaseOf(text_, *model_.encoding(), coordinate.input, coordinate.start);
      case SupportCoordinate::kLabel:
        return Join("(", LevelOf(coordinate.input), " == ", coordinate.level, " ? 1.0$w : 0.0$w)");
      default:
        return Join(x);
    }
  }

  void AddPoint() {
    text_.Add("  /* Coordinates in which the data span 0 to 1. NaN matches any value. */\n");
    text_.Add("  const $W exact[] = {\n");
    for (const SupportCoordinate& coordinate : parts_.coordinates) {
      text_.Add("    ", CShifted(text_, ValueOf(coordinate), coordinate.shift), " * ",
                text_.WideLiteral(coordinate.inverse_scale), ",\n");
    }
    text_.Add("  };\n");
    for (int64_t index = 0; index < size_ && model_.encoding() != nullptr; ++index) {
      const SupportCoordinate& coordinate = parts_.coordinates[index];
      if (coordinate.has_gaps || !(*model_.encoding())[coordinate.input].missing) continue;
      text_.Add("  if (isnan(exact[", index, "])) return 0;\n");
    }
    text_.Add("  float u[", size_, "];\n  for (int j = 0; j < ", size_, "; ++j) {\n");
    text_.Add("    if (exact[j] < -1 || exact[j] > 2) return 0;\n    u[j] = (float)exact[j];\n");
    text_.Add("    if (($W)u[j] < ", text_.WideLiteral(-kMostOvershoot), " || ($W)u[j] > ",
              text_.WideLiteral(1 + kMostOvershoot), ") return 0;\n  }\n");
  }

  void AddSlabTest() {
    text_.Add("  for (int k = 0; k < ", parts_.slabs.size(), "; ++k) {\n");
    text_.Add("    const $W* const slab = uat_$N_support_slabs() + k * ", size_ + 2, ";\n");
    text_.Add("    $W along = 0;\n    for (int j = 0; j < ", size_,
              "; ++j) along += slab[j] * ($W)u[j];\n");
    text_.Add("    if (along < slab[", size_, "] || along > slab[", size_ + 1,
              "]) return 0;\n  }\n");
  }

  void AddBoxTest() {
    text_.Add("  for (int k = 0; k < ", parts_.boxes.size(), "; ++k) {\n");
    text_.Add("    const float* const box = uat_$N_support_boxes() + k * ", 2 * size_, ";\n");
    text_.Add("    float square = 0;\n    for (int j = 0; j < ", size_, "; ++j) {\n");
    text_.Add("      const float below = box[j] - u[j], above = u[j] - box[", size_, " + j];\n");
    text_.Add("      square += below > 0 ? below * below : above > 0 ? above * above : 0.0f;\n");
    text_.Add("    }\n    if (($W)square <= ", text_.WideLiteral(model_.support()->squared_reach()),
              ") return 1;\n  }\n");
  }

  CText& text_;
  const Model& model_;
  const Support::Parts& parts_;
  int64_t size_;
};

}  // namespace

void AddInSupport(CText& text, const Model& model) {
  text.Add("\n/* ---- Support ---- */\n");
  if (model.support() == nullptr) return AddDomainCheck(text, model, kInSupportSignature);
  SupportWriter(text, model).Write();
}

}  // namespace uat
