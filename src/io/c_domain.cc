#include "io/c_domain.h"

#include "io/c_encoding.h"

namespace uat {
namespace {

// As Box::Contains, it rounds the limit to the type, which may make it infinite.
std::string LimitLiteral(const CText& text, double limit) {
  return text.Literal(text.in_float() ? static_cast<float>(limit) : limit);
}

std::string IsInBox(const CText& text, const Box& box, int64_t input) {
  return Join("x[", input, "] >= ", LimitLiteral(text, box.lower[input]), " && x[", input,
              "] <= ", LimitLiteral(text, box.upper[input]));
}

// As Encoding::Contains, for a value that is not a gap.
std::string IsInside(const CText& text, const Model& model, int64_t index) {
  const Encoding* const encoding = model.encoding();
  const InputEncoding::Kind kind =
      encoding != nullptr ? (*encoding)[index].kind : InputEncoding::kNumber;
  if (kind != InputEncoding::kAngle) {
    return Join(
        kind == InputEncoding::kCategory ? CLevelOf(text, *encoding, index) + " >= 0 && " : "",
        IsInBox(text, model.domain(), index));
  }
  const double lower = model.domain().lower[index];
  const double upper = model.domain().upper[index];
  const double period = (*encoding)[index].period;
  if (upper - lower >= period) return Join("isfinite(x[", index, "])");
  const double slack = text.in_float() ? ArcSlack<float>(lower, upper, period)
                                       : ArcSlack<double>(lower, upper, period);
  return Join(CPhaseOf(text, *encoding, index, lower - slack),
              " <= ", text.WideLiteral(upper - lower + 2 * slack));
}

}  // namespace

void AddDomainCheck(CText& text, const Model& model, std::string_view signature) {
  text.Add("\nUAT_FUNCTION ", signature, " {\n");
  for (int64_t input = 0; input < model.inputs(); ++input) {
    const bool may_be_missing = model.encoding() != nullptr && (*model.encoding())[input].missing;
    text.Add("  if (", may_be_missing ? Join("!isnan(x[", input, "]) && ") : "", "!(",
             IsInside(text, model, input), ")) return 0;\n");
  }
  text.Add("  return ", model.any_pieces() != nullptr ? "$N_region(x) >= 0" : "1", ";\n}\n");
}

}  // namespace uat
