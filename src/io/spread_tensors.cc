#include "io/function_tensors.h"
#include "model/spread.h"

namespace uat {
namespace {

constexpr std::string_view kSpreadPrefix = "optional.spread.";

}  // namespace

std::vector<std::string> AddTensors(const Spread& spread, TensorList& tensors) {
  tensors.SetPrefix(std::string(kSpreadPrefix));
  std::vector<std::string> activations = AddTensors(*spread.sizes().inner_network(), tensors);
  const Matrix<const double> factors = spread.factors();
  tensors.Copy("relative", {factors.rows},
               std::vector<int32_t>(spread.relative().begin(), spread.relative().end()));
  tensors.Borrow("levels", {factors.columns}, spread.levels());
  tensors.Borrow("factors", {factors.rows, factors.columns}, {factors.data, factors[factors.rows]});
  if (const Box& limits = spread.limits(); !limits.lower.empty()) {
    tensors.Borrow("lower", {factors.rows}, limits.lower);
    tensors.Borrow("upper", {factors.rows}, limits.upper);
  }
  tensors.SetPrefix("");
  return activations;
}

Spread TakeSpread(const std::vector<std::string>& activations, const Model& model,
                  TensorSet& tensors) {
  TensorSet own = tensors.TakeThoseStartingWith(std::string(kSpreadPrefix));
  Model sizes(TakeNetwork(activations, own));
  if (model.encoding() != nullptr) sizes = Model(*model.encoding(), std::move(sizes));
  const std::vector<int32_t> relative = own.Take<int32_t>("relative", {model.outputs()});
  std::vector<double> levels = own.Take<double>("levels", own.Shape("levels", 1));
  std::vector<double> factors = own.Take<double>("factors", {model.outputs(), std::ssize(levels)});
  Box limits;
  if (own.Has("lower")) {
    limits = {own.Take<double>("lower", {model.outputs()}),
              own.Take<double>("upper", {model.outputs()})};
  }
  return {std::move(sizes),
          {relative.begin(), relative.end()},
          std::move(levels),
          std::move(factors),
          std::move(limits)};
}

}  // namespace uat
