// Creating a network, and its layers.
#include "boundary.h"
#include "fit/settings.h"
#include "network/create.h"
#include "network/fold.h"

using namespace uat;
using namespace uat::capi;

uat_status uat_create(const int64_t* widths, int64_t count, const uat_options* options,
                      uat_model** model) {
  return Guarded(__func__, [&] {
    uat_model*& result = Cleared("model", model);
    const std::span<const int64_t> sizes = Array("widths", widths, count);
    const Options& given = OptionsFor("create", options);
    const Architecture layers = ParseLayerSettings(given).Layers(sizes, {Activation::kSigmoid},
                                                                 given.Value<bool>("output_bias"));
    result = new uat_model{Model(RandomNetwork(layers, given.Value<uint64_t>("seed")))};
  });
}

uat_status uat_configure(uat_model* model, const uat_options* options) {
  return Guarded(__func__, [&] {
    Model& target = Unwrap(model);
    const Options& given = OptionsFor("configure", options);
    const Settings& old = target.settings();
    target =
        Model(target, {.threads = static_cast<int>(given.Get("threads", old.threads).Int()),
                       .force_gemm = given.Get("force_gemm", old.force_gemm ? 1 : 0).Int() != 0});
  });
}

int64_t uat_layer_count(const uat_model* model) {
  int64_t depth = 0;
  const uat_status status =
      Guarded(__func__, [&] { depth = Unwrap(model).network().architecture().depth(); });
  return status == UAT_OK ? depth : status;
}

uat_status uat_get_widths(const uat_model* model, int64_t* widths) {
  return Guarded(__func__, [&] {
    const Architecture& architecture = Unwrap(model).network().architecture();
    std::ranges::copy(architecture.Widths(), &Required("widths", widths));
  });
}

uat_status uat_get_parameters(const uat_model* model, double* parameters) {
  return Guarded(__func__, [&] {
    const Network& network = Unwrap(model).network();
    std::ranges::copy(network.parameters(), &Required("parameters", parameters));
  });
}

uat_status uat_set_parameters(uat_model* model, const double* parameters) {
  return Guarded(__func__, [&] {
    Unwrap(model).ChangeNetwork([&](Network& network) {
      network.SetParameters(Array("parameters", parameters, std::ssize(network.parameters())));
    });
  });
}

uat_status uat_get_layer(const uat_model* model, int64_t layer, double* weights, double* bias,
                         int32_t* has_bias) {
  return Guarded(__func__, [&] {
    RequireIndex("layer", layer, Unwrap(model).network().architecture().depth());
    const FoldedLayer folded = Fold(Unwrap(model).network(), layer);
    if (weights != nullptr) std::ranges::copy(folded.weights, weights);
    if (bias != nullptr) std::ranges::copy(folded.bias, bias);
    if (has_bias != nullptr) *has_bias = folded.layer.has_bias ? 1 : 0;
  });
}

uat_status uat_get_activation(const uat_model* model, int64_t layer, char* buffer, int64_t capacity,
                              int64_t* length) {
  return Guarded(__func__, [&] {
    const Architecture& architecture = Unwrap(model).network().architecture();
    RequireIndex("layer", layer, architecture.depth());
    ReturnText(ToText(architecture[layer].activation), buffer, capacity, length);
  });
}
