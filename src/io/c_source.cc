#include "io/c_source.h"

#include "io/c_domain.h"
#include "io/c_encoding.h"
#include "io/c_error_bars.h"
#include "io/c_groups.h"
#include "io/c_interface.h"
#include "io/c_name.h"
#include "io/c_network.h"
#include "io/c_pieces.h"
#include "io/c_scaling.h"
#include "io/c_support.h"
#include "model/error_bars.h"
#include "model/spread.h"
#include "model/support.h"

namespace uat {
namespace {

void AddFunctions(CText& text, const Network& network, bool with_jacobian) {
  const bool for_gradients = with_jacobian && SweepsBackward(network.inputs(), network.outputs());
  CNetwork description{
      "",
      {},
      AddLayerTables(text, "", network.architecture(), network.parameters(), for_gradients),
      network.output_scaling()};
  for (int64_t input = 0; with_jacobian && input < network.inputs(); ++input) {
    const Scaling::Column column = network.input_scaling()[input];
    description.input_slopes.push_back(
        CInputSlope(text, input, column.logarithmic, text.WideLiteral(1 / column.scale)));
  }
  AddKernels(text, {&description, 1}, with_jacobian);
  AddScale(text, network.input_scaling());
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
    CText own(NameOfGroup(text, index++), text.precision(), false);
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
  CText text(std::string(name), settings.precision);
  OpenSource(text, model, settings);
  if (model.encoding() != nullptr) {
    CText inner(NameBehindEncoding(text), settings.precision, false);
    AddInnerFunctions(inner, model, settings.with_jacobian);
    text.AddVerbatim(std::move(inner).Take());
    AddEncodedFunctions(text, model, settings.with_jacobian);
  } else {
    AddInnerFunctions(text, model, settings.with_jacobian);
  }
  if (HasDomainCheck(model, settings)) AddDomainCheck(text, model, kInDomainSignature);
  if (spread != nullptr) {
    text.Add("\n/* ---- The size of the error ---- */\n");
    CText sizes(NameOfSpread(text), settings.precision, false);
    AddInnerFunctions(sizes, spread->sizes(), false);
    text.AddVerbatim(std::move(sizes).Take());
  }
  if (settings.with_error_bars) AddErrorBarFunctions(text, model);
  if (settings.with_support) AddInSupport(text, model);
  CloseSource(text);
  return std::move(text).Take();
}

std::string CHeader(const Model& model, std::string_view name, CSettings settings) {
  CText text(std::string(name), settings.precision);
  AddHeader(text, model, settings);
  return std::move(text).Take();
}

}  // namespace uat
