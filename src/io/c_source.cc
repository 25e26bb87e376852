#include "io/c_source.h"

#include "io/c_comment.h"
#include "io/c_encoding.h"
#include "io/c_error_bars.h"
#include "io/c_groups.h"
#include "io/c_name.h"
#include "io/c_network.h"
#include "io/c_pieces.h"
#include "io/c_support.h"
#include "model/error_bars.h"
#include "model/spread.h"
#include "model/support.h"

namespace uat {
namespace {

constexpr std::string_view kUsage = R"( *
 * This is C99, C++ and CUDA, with C linkage in each. It needs only libm, and has no heap or state,
 * so any number of threads may call it. For a CUDA kernel, include it in the kernel's file.
 *
)";

constexpr std::string_view kOpening = R"( */
#include <math.h>

#ifdef __CUDACC__
#define UAT_FUNCTION __host__ __device__
#else
#define UAT_FUNCTION
#endif

#ifdef __cplusplus
extern "C" {
#endif

)";

constexpr std::string_view kClosing = R"(
#ifdef __cplusplus
}
#endif

#undef UAT_FUNCTION
)";

void AddHead(CText& text, const Model& model, CSettings settings) {
  std::vector<std::pair<std::string_view, std::string>> functions = {
      {kValueSignature, Join("evaluates x[", model.inputs(), "] into y[", model.outputs(), "].")}};
  if (settings.with_jacobian) {
    functions.emplace_back(kJacobianSignature, Join("also gives d y[j] / d x[i], in jacobian[j * ",
                                                    model.inputs(), " + i]."));
  }
  if (model.any_pieces() != nullptr) {
    functions.emplace_back(kRegionSignature,
                           "gives x's label. Where that is negative, the outputs are NaN.");
    functions.emplace_back(
        kInDomainSignature,
        "gives 1 if x is in the domain below and its label is not negative, and else 0.");
  } else if (model.encoding() != nullptr) {
    functions.emplace_back(kInDomainSignature, "gives 1 if x is in the domain below, and else 0.");
  }
  if (settings.with_error_bars) {
    functions.emplace_back(kStdSignature, "gives the standard deviation of each output's error.");
    functions.emplace_back(
        kIntervalSignature,
        Join("gives 1 and each output's interval, or 0 and NaN unless 0 < level ",
             model.spread() != nullptr ? Join("<= ", model.spread()->most_level()) : "< 1", "."));
  }
  if (settings.with_support) {
    functions.emplace_back(kInSupportSignature, "gives 1 if x is near the data, and else 0.");
  }
  text.Add("/* $N: a neural network, exported by uat " UAT_VERSION_TEXT ".\n *\n");
  for (const auto& [signature, meaning] : functions)
    text.Add(" * ", signature, "\n *   ", meaning, "\n");
  text.Add(kUsage);
  text.AddVerbatim(DescribeInComment(model));  // a user's $ stays
  text.Add(kOpening);
  for (const auto& [signature, meaning] : functions) text.Add("UAT_FUNCTION ", signature, ";\n");
}

void AddFunctions(CText& text, const Network& network, bool with_jacobian) {
  CNetwork description{"",
                       {},
                       AddLayerTables(text, "", network.architecture(), network.parameters()),
                       network.output_scaling()};
  std::vector<std::string> scaled;
  for (int64_t input = 0; input < network.inputs(); ++input) {
    const auto [shift, scale, logarithmic] = network.input_scaling()[input];
    const std::string value = CInput(text, input, logarithmic);
    scaled.push_back((shift == 0 ? value : Join("(", value, CPlus(-shift), ")")) +
                     CTimes(1 / scale));
    description.input_slopes.push_back(
        CInputSlope(text, input, logarithmic, DoubleLiteral(1 / scale)));
  }
  AddKernels(text, {&description, 1}, with_jacobian);
  AddScale(text, "", scaled);
  AddUnscale(text, network.output_scaling());
  text.Add(text.Linkage(), kValueSignature);
  AddValueBody(text, description);
  if (!with_jacobian) return;
  text.Add(text.Linkage(), kJacobianSignature);
  AddJacobianBody(text, description);
}

void AddFunctions(CText& text, const Pieces& pieces, bool with_jacobian) {
  AddPieceFunctions(text, pieces, with_jacobian);
}

void AddFunctions(CText& text, const OutputGroups& groups, bool with_jacobian) {
  for (int64_t index = 0; const OutputGroups::Group& group : groups.all()) {
    text.Add("\n/* ---- Group ", index, " of the outputs ---- */\n");
    CText own(NameOfGroup(text, index++), text.in_float(), false);
    group.Visit([&](const auto& function) { AddFunctions(own, function, with_jacobian); });
    text.AddVerbatim(std::move(own).Take());
  }
  AddGroupCalls(text, groups, with_jacobian);
}

void AddInnerFunctions(CText& text, const Model& model, bool with_jacobian) {
  model.VisitInner([&](const auto& function) { AddFunctions(text, function, with_jacobian); });
}

}  // namespace

std::string CSource(const Model& model, std::string_view name, CSettings settings) {
  RequireCName(name);
  if (settings.with_error_bars) RequireErrorBars(model);
  if (settings.with_support) RequireSupport(model);
  const Spread* spread = settings.with_error_bars ? model.spread() : nullptr;
  const int64_t parameters =
      model.parameter_count() + (spread != nullptr ? spread->sizes().parameter_count() : 0);
  if (parameters > kMaxCParameters) {
    Fail(Fault::kLimitExceeded, "the model has ", parameters,
         " parameters; the limit for C source is ", kMaxCParameters);
  }
  CText text(std::string(name), settings.in_float);
  AddHead(text, model, settings);
  if (model.encoding() != nullptr) {
    CText inner(NameBehindEncoding(text), settings.in_float, false);
    AddInnerFunctions(inner, model, settings.with_jacobian);
    text.AddVerbatim(std::move(inner).Take());
    AddEncodedFunctions(text, model, settings.with_jacobian);
  } else {
    AddInnerFunctions(text, model, settings.with_jacobian);
    if (model.any_pieces() != nullptr) AddPiecesInDomain(text, model.domain());
  }
  if (spread != nullptr) {
    text.Add("\n/* ---- The size of the error ---- */\n");
    CText sizes(NameOfSpread(text), settings.in_float, false);
    AddInnerFunctions(sizes, spread->sizes(), false);
    text.AddVerbatim(std::move(sizes).Take());
  }
  if (settings.with_error_bars) AddErrorBarFunctions(text, model);
  if (settings.with_support) AddInSupport(text, model);
  text.Add(kClosing);
  return std::move(text).Take();
}

}  // namespace uat
