#include "analysis/subdivision.h"

#include <limits>

#include "platform/interrupt.h"

namespace uat {
namespace {

constexpr int64_t kTerms = LayerMap::kTerms;

// A sum is taken to be uncertain by this share of its terms' magnitudes, which leaves room for the
// rounding that earlier layers pass on. A strict bound would grow exponentially with the depth,
// and swallow true regions.
constexpr double kNoise = 32 * std::numeric_limits<double>::epsilon();

double SlopeBelowZero(Activation activation) {
  return activation.kind == Activation::kIdentity ? 1 : activation.constant;
}

std::vector<double> Magnitudes(std::vector<double> values) {
  for (double& value : values) value = std::abs(value);
  return values;
}

}  // namespace

Subdivision::Subdivision(const Network& network, int dimensions, std::span<const Affine> inputs)
    : network_(network),
      dimensions_(dimensions),
      inputs_(inputs),
      magnitudes_(network.architecture(), Magnitudes(network.parameters()),
                  network.settings().force_gemm),
      tiles_(magnitudes_, 4 * kTerms) {
  // Products read the padding.
  for (int64_t layer = 0; layer < magnitudes_.depth(); ++layer) {
    const Matrix<double> tile = tiles_(layer, 4 * kTerms);
    std::fill_n(tile.data, tile.rows * tile.stride, 0.0);
  }
}

LayerMap Subdivision::PreActivations(int64_t layer) const {
  const Matrix<double> tile = tiles_(layer, 4 * kTerms);
  return {tile.Rows(0, kTerms), tile.Rows(kTerms, kTerms)};
}

LayerMap Subdivision::Activations(int64_t layer) const {
  const Matrix<double> tile = tiles_(layer, 4 * kTerms);
  return {tile.Rows(2 * kTerms, kTerms), tile.Rows(3 * kTerms, kTerms)};
}

// Makes the layer's pre-activations from the terms of its inputs, which it overwrites.
void Subdivision::Enter(int64_t layer, Matrix<double> before) {
  const Packed<double>& packed = network_.packed<double>();
  const auto [terms, noise] = PreActivations(layer);
  packed.Push(layer, before, terms);
  for (int64_t term = 0; term < kTerms; ++term) {
    for (double& value : before.Row(term)) value = std::abs(value);
  }
  magnitudes_.Push(layer, before, noise);
  for (int64_t unit = 0; unit < terms.columns; ++unit) {
    terms[kTerms - 1][unit] += packed[layer].bias[unit];
    noise[kTerms - 1][unit] += magnitudes_[layer].bias[unit];
    if (!std::isfinite(noise[0][unit] + noise[1][unit] + noise[2][unit])) {
      Fail(Fault::kUnsupported, "the values of layer ", layer, " overflow in this box");
    }
    // What cancels is made zero, so that later layers do not take its rounding for a signal.
    for (int64_t term = 0; term < kTerms; ++term) {
      noise[term][unit] *= kNoise;
      if (std::abs(terms[term][unit]) <= noise[term][unit]) terms[term][unit] = 0;
    }
  }
}

LayerMap Subdivision::Activate(int64_t layer, const Vertex& inside) {
  const double leak = SlopeBelowZero(network_.architecture()[layer].activation);
  const LayerMap sums = PreActivations(layer);
  const LayerMap values = Activations(layer);
  for (int64_t unit = 0; unit < sums.terms.columns; ++unit) {
    const double slope = sums[unit](inside) > 0 ? 1 : leak;
    for (int64_t term = 0; term < kTerms; ++term) {
      values.terms[term][unit] = slope * sums.terms[term][unit];
      values.noise[term][unit] = std::abs(slope) * sums.noise[term][unit];
    }
  }
  return values;
}

void Subdivision::Walk(int64_t depth, int64_t max_regions, Visitor visit) {
  std::vector<double> storage(kTerms * inputs_.size());
  const Matrix<double> inputs(storage.data(), kTerms, std::ssize(inputs_));
  for (int64_t input = 0; input < inputs.columns; ++input) {
    inputs[0][input] = inputs_[input].slopes[0];
    inputs[1][input] = inputs_[input].slopes[1];
    inputs[2][input] = inputs_[input].intercept;
  }
  Enter(0, inputs);

  // Layers never fall towards the top of the stack, so each waiting polytope's map is still in
  // place.
  std::vector<Pending> stack = {{UnitBox(dimensions_), 0, 0}};
  for (int64_t polytopes = 1; !stack.empty();) {
    CheckForInterrupt();
    auto [polytope, layer, unit] = std::move(stack.back());
    stack.pop_back();
    const LayerMap sums = PreActivations(layer);
    const bool kinked = SlopeBelowZero(network_.architecture()[layer].activation) != 1;
    for (; kinked && unit < sums.terms.columns; ++unit) {
      const double tolerance = sums.noise[0][unit] + sums.noise[1][unit] + sums.noise[2][unit];
      std::optional<Polytope> rest = Cut(polytope, sums[unit], tolerance);
      if (!rest) continue;
      if (++polytopes > max_regions) {
        Fail(Fault::kLimitExceeded, "there are more than ", max_regions,
             " linear regions; raise max_regions, or take a smaller box");
      }
      stack.push_back({std::move(*rest), layer, unit + 1});
    }
    const LayerMap values = Activate(layer, Middle(polytope));
    if (layer + 1 == depth) {
      visit(polytope, values);
    } else {
      Enter(layer + 1, values.terms);
      stack.push_back({std::move(polytope), layer + 1, 0});
    }
  }
}

}  // namespace uat
