// Seeing inside a network.
#include "uat/uat.h"

#include "analysis/bounds.h"
#include "analysis/jacobian_bounds.h"
#include "analysis/linear_regions.h"
#include "boundary.h"
#include "network/hidden_values.h"

using namespace uat;
using namespace uat::capi;

struct uat_regions {
  LinearRegions regions;
};

namespace {

template <class T>
void ReturnArray(const std::vector<T>& values, T* array) {
  if (array != nullptr) std::ranges::copy(values, array);
}

uat_status FindBounds(const char* call, decltype(OutputBounds) find, const uat_model* model,
                      const double* lower, const double* upper, const uat_options* options,
                      double* low, double* high, double* gap, double* lowest_point,
                      double* highest_point) {
  return Guarded(call, [&] {
    const Model& bounded = Unwrap(model);
    const Box box{Vector("lower", lower, bounded.inputs()),
                  Vector("upper", upper, bounded.inputs())};
    const Bounds bounds = find(bounded, box, ParseBoundsSettings(OptionsFor("bounds", options)));
    ReturnArray(bounds.low, low);
    ReturnArray(bounds.high, high);
    ReturnArray(bounds.gap, gap);
    ReturnArray(bounds.lowest_point, lowest_point);
    ReturnArray(bounds.highest_point, highest_point);
  });
}

}  // namespace

uat_status uat_compose(const uat_model* outer, const uat_model* inner, uat_model** model) {
  return Guarded(__func__, [&] {
    uat_model*& result = Cleared("model", model);
    const Model& second = Required("outer", outer).model;
    result = new uat_model{Compose(second, Required("inner", inner).model)};
  });
}

uat_status uat_hidden_values(const uat_model* model, int64_t layer, const double* x, int64_t rows,
                             double* pre_activations, double* activations) {
  return Guarded(__func__, [&] {
    const Network& network = Unwrap(model).network();
    RequireIndex("layer", layer, network.architecture().depth());
    const int64_t width = network.architecture()[layer].outputs;
    RequireSize("rows", rows, width);
    HiddenValues(network, layer, Rows("x", x, rows, network.inputs()),
                 {pre_activations, rows, width}, {activations, rows, width});
  });
}

uat_status uat_linear_regions(const uat_model* model, int64_t dimensions, const double* origin,
                              const double* directions, const double* lower, const double* upper,
                              const uat_options* options, uat_regions** regions) {
  return Guarded(__func__, [&] {
    uat_regions*& result = Cleared("regions", regions);
    const Network& network = Unwrap(model).network();
    RequireLineOrPlane(dimensions);
    const Slice slice{{Vector("lower", lower, dimensions), Vector("upper", upper, dimensions)},
                      OptionalArray(origin, network.inputs()),
                      OptionalArray(directions, dimensions * network.inputs())};
    const auto settings = ParseLinearRegionSettings(OptionsFor("linear_regions", options));
    result = new uat_regions{FindLinearRegions(network, slice, settings)};
  });
}

void uat_regions_destroy(uat_regions* regions) { delete regions; }

int64_t uat_regions_count(const uat_regions* regions) {
  if (regions != nullptr) return regions->regions.count();
  return Guarded(__func__, [&] { Required("regions", regions); });
}

int64_t uat_regions_vertex_count(const uat_regions* regions) {
  if (regions != nullptr) return regions->regions.offsets.back();
  return Guarded(__func__, [&] { Required("regions", regions); });
}

uat_status uat_regions_get(const uat_regions* regions, int64_t* offsets, double* vertices,
                           double* slopes, double* intercepts) {
  return Guarded(__func__, [&] {
    const LinearRegions& found = Required("regions", regions).regions;
    ReturnArray(found.offsets, offsets);
    ReturnArray(found.vertices, vertices);
    ReturnArray(found.slopes, slopes);
    ReturnArray(found.intercepts, intercepts);
  });
}

uat_status uat_bounds(const uat_model* model, const double* lower, const double* upper,
                      const uat_options* options, double* low, double* high, double* gap,
                      double* lowest_point, double* highest_point) {
  return FindBounds(__func__, OutputBounds, model, lower, upper, options, low, high, gap,
                    lowest_point, highest_point);
}

uat_status uat_jacobian_bounds(const uat_model* model, const double* lower, const double* upper,
                               const uat_options* options, double* low, double* high, double* gap,
                               double* lowest_point, double* highest_point) {
  return FindBounds(__func__, JacobianBounds, model, lower, upper, options, low, high, gap,
                    lowest_point, highest_point);
}
