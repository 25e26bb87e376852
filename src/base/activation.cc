#include "base/activation.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "base/words.h"

namespace uat {
namespace {

// In the order of Activation::Kind.
constexpr std::array<std::string_view, 10> kNames = {
    "identity", "sigmoid", "tanh", "relu", "leaky_relu", "elu", "softplus", "silu", "gelu", "sin"};

// As in JAX and PyTorch. Zero means that there is no constant.
double DefaultConstant(Activation::Kind kind) {
  if (kind == Activation::kLeakyRelu) return 0.01;
  return kind == Activation::kElu ? 1 : 0;
}

}  // namespace

Activation ParseActivation(std::string_view text) {
  const std::string_view name = text.substr(0, text.find('('));
  const auto index = std::ranges::find(kNames, name) - kNames.begin();
  if (index == std::ssize(kNames)) {
    Fail(Fault::kInvalidArgument, "activation ", Quoted(name), " is unknown; it must be one of ",
         Listed(kNames));
  }
  const auto kind = static_cast<Activation::Kind>(index);
  Activation activation{kind, DefaultConstant(kind)};
  if (name == text) return activation;
  if (activation.constant == 0) {
    Fail(Fault::kInvalidArgument, "activation ", Quoted(text), ": ", name, " takes no constant");
  }
  const char* const last = text.data() + text.size();
  const auto [end, error] =
      std::from_chars(text.data() + name.size() + 1, last, activation.constant);
  const bool fits_float = std::abs(activation.constant) <= std::numeric_limits<float>::max();
  if (error != std::errc() || std::string_view(end, last) != ")" || !fits_float) {
    Fail(Fault::kInvalidArgument, "activation ", Quoted(text),
         " must have one finite number in brackets, as in ", name, "(0.2)");
  }
  return activation;
}

std::vector<Activation> ParseActivations(std::string_view list) {
  std::vector<Activation> activations;
  for (const std::string_view text : SplitAtCommas(list)) {
    activations.push_back(ParseActivation(text));
  }
  return activations;
}

std::string ToText(Activation activation) {
  const std::string_view name = kNames[activation.kind];
  if (activation.constant == DefaultConstant(activation.kind)) return std::string(name);
  return Join(name, "(", activation.constant, ")");
}

}  // namespace uat
