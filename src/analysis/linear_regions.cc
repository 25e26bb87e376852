#include "analysis/linear_regions.h"

#include <cmath>

#include "analysis/subdivision.h"

namespace uat {
namespace {

void RequirePiecewiseLinear(const Network& network) {
  for (int64_t layer = 0; layer < network.architecture().depth(); ++layer) {
    const Activation activation = network.architecture()[layer].activation;
    if (activation.IsPiecewiseLinear()) continue;
    Fail(Fault::kUnsupported, "layer ", layer, " has the smooth activation ", ToText(activation),
         "; linear regions need relu, leaky_relu or identity");
  }
  for (int64_t output = 0; output < network.outputs(); ++output) {
    if (!network.output_scaling()[output].logarithmic) continue;
    Fail(Fault::kUnsupported, "output ", output, " is exponential, so it has no linear regions");
  }
}

void RequireSlice(const Slice& slice, int64_t inputs) {
  if (slice.directions.empty() && slice.dimensions() != inputs) {
    Fail(Fault::kInvalidArgument, "dimensions is ", slice.dimensions(), ", but the network has ",
         inputs, " inputs; give directions to choose a line or plane through them");
  }
  RequireFinite("origin", slice.origin);
  RequireFinite("directions", slice.directions);
  for (int side = 0; side < slice.dimensions(); ++side) {
    const double length = slice.box.upper[side] - slice.box.lower[side];
    if (length > 0 && std::isfinite(length)) continue;
    Fail(Fault::kInvalidArgument, "side ", side, " of the box runs from ", slice.box.lower[side],
         " to ", slice.box.upper[side], "; its length must be positive and finite");
  }
}

// One scaled input, over the unit box that stands for the box.
Affine ScaledInput(const Network& network, const Slice& slice, int64_t input) {
  const Scaling::Column& column = network.input_scaling()[input];
  const double origin = slice.origin.empty() ? 0 : slice.origin[input];
  Vertex slopes{};
  double corner = 0;
  for (int side = 0; side < slice.dimensions(); ++side) {
    const double own_axis = side == input ? 1 : 0;
    const double direction =
        slice.directions.empty() ? own_axis : slice.directions[side * network.inputs() + input];
    if (direction != 0 && column.logarithmic) {
      Fail(Fault::kUnsupported, "input ", input,
           " is logarithmic, so the network has no linear regions along it");
    }
    slopes[side] = direction * (slice.box.upper[side] - slice.box.lower[side]) / column.scale;
    corner += direction * slice.box.lower[side];
  }
  if (!column.logarithmic) return {slopes, ((origin - column.shift) + corner) / column.scale};
  if (origin <= 0) {
    Fail(Fault::kInvalidData, "origin[", input, "] is ", origin,
         "; a logarithmic input must be positive");
  }
  return {slopes, column.Scaled(origin)};
}

// Gathers polytopes as regions in the user's units.
class Collector {
 public:
  Collector(const Network& network, const Box& box)
      : scaling_(network.output_scaling()),
        box_(box),
        slopes_(network.outputs()),
        noise_(network.outputs()) {}

  void Add(const Polytope& polytope, const LayerMap& outputs) {
    if (dimensions() == 1 && regions_.count() > 0 && ContinuesLast(outputs)) {
      regions_.vertices.back() = Coordinate(polytope.back(), 0);
      return;
    }
    regions_.offsets.push_back(regions_.offsets.back() + std::ssize(polytope));
    for (const Vertex& vertex : polytope) {
      for (int side = 0; side < dimensions(); ++side) {
        regions_.vertices.push_back(Coordinate(vertex, side));
      }
    }
    for (int64_t output = 0; output < std::ssize(slopes_); ++output) {
      AddMap(output, outputs[output]);
      slopes_[output] = outputs.terms[0][output];
      noise_[output] = outputs.noise[0][output];
    }
  }

  LinearRegions Take() { return std::move(regions_); }

 private:
  int dimensions() const { return static_cast<int>(box_.lower.size()); }

  double Coordinate(const Vertex& vertex, int side) const {
    return std::lerp(box_.lower[side], box_.upper[side], vertex[side]);
  }

  // The function is continuous, so neighbours with the same slopes have the same map.
  bool ContinuesLast(const LayerMap& outputs) const {
    for (int64_t output = 0; output < std::ssize(slopes_); ++output) {
      const double change = std::abs(outputs.terms[0][output] - slopes_[output]);
      if (change > outputs.noise[0][output] + noise_[output] && scaling_[output].scale != 0) {
        return false;
      }
    }
    return true;
  }

  void AddMap(int64_t output, const Affine& map) {
    double intercept = scaling_[output].Unscaled(map.intercept);
    for (int side = 0; side < dimensions(); ++side) {
      const double length = box_.upper[side] - box_.lower[side];
      regions_.slopes.push_back(map.slopes[side] / length * scaling_[output].scale);
      intercept -= regions_.slopes.back() * box_.lower[side];
    }
    if (!std::isfinite(intercept)) {
      Fail(Fault::kUnsupported, "the map of output ", output, " overflows in this box");
    }
    regions_.intercepts.push_back(intercept);
  }

  const Scaling& scaling_;
  const Box& box_;
  LinearRegions regions_;
  // The last region's first row of terms, and its noise.
  std::vector<double> slopes_;
  std::vector<double> noise_;
};

}  // namespace

void RequireLineOrPlane(int64_t dimensions) {
  if (dimensions == 1 || dimensions == 2) return;
  Fail(Fault::kInvalidArgument, "dimensions is ", dimensions,
       "; it must be 1 or 2, with directions to choose a line or plane through more inputs");
}

LinearRegions FindLinearRegions(const Network& network, const Slice& slice,
                                LinearRegionSettings settings) {
  RequirePiecewiseLinear(network);
  RequireSlice(slice, network.inputs());
  std::vector<Affine> inputs;
  for (int64_t input = 0; input < network.inputs(); ++input) {
    inputs.push_back(ScaledInput(network, slice, input));
  }
  Subdivision subdivision(network, slice.dimensions(), inputs);
  const int64_t depth = network.architecture().depth();

  // Later layers only add regions, and the first few are much cheaper to count, so a network far
  // past the cap is refused early.
  for (int64_t layers = 1; layers < depth - 1; layers *= 2) {
    subdivision.Walk(layers, settings.max_regions, [](const Polytope&, const LayerMap&) {});
  }
  Collector collector(network, slice.box);
  subdivision.Walk(
      depth, settings.max_regions,
      [&](const Polytope& polytope, const LayerMap& outputs) { collector.Add(polytope, outputs); });
  return collector.Take();
}

}  // namespace uat
