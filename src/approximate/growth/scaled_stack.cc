#include "approximate/growth/scaled_stack.h"

#include "base/vectors.h"
#include "network/create.h"

namespace uat {
namespace {

// With fewer residuals for each parameter the network is wrong between its samples, and with more a
// step is slower. Under a tight max_evaluations it makes do with the second figure.
constexpr double kResidualsForParameter = 5;
constexpr double kLeastResidualsForParameter = 1.2;
constexpr double kSamplesOverTrainingSet = 3;

// A random start suits inputs of unit variance, and unit coordinates have less.
constexpr double kFirstLayerGain = 1.5;

// Outputs share the first layers, so each further one tells less; so does a slope.
double RowsForOneResidualEach(const Search& search, const Architecture& layers) {
  const int64_t inputs = layers.inputs() - search.features.extra();
  const auto slopes = static_cast<double>(search.samples.has_jacobians() ? inputs : 0);
  const double in_row = std::sqrt(static_cast<double>(layers.outputs())) * (1 + slopes / 2);
  return static_cast<double>(layers.parameter_count()) / in_row;
}

}  // namespace

Model ToModel(const Search& search, const ScaledStack& network) {
  const Stack stack = network.combinations
                          ? WithOutputsTimes(network.stack, network.combinations->restoring())
                          : network.stack;
  return search.Assemble(stack, network.inputs, network.coordinates);
}

int64_t ModelParameters(const Search& search, const Architecture& layers) {
  const int64_t unread = search.space.inputs() + search.features.extra() - layers.inputs();
  const int64_t restored = search.samples.outputs() - layers.outputs();
  return layers.parameter_count() + unread * layers[0].outputs +
         restored * (layers.layers().back().inputs + 1);
}

double TrainingRows(const Search& search, const Architecture& layers) {
  return kResidualsForParameter * RowsForOneResidualEach(search, layers);
}

Resumable<> SampleFor(Search& search, const Architecture& layers) {
  return search.Fill(static_cast<int64_t>(kSamplesOverTrainingSet * TrainingRows(search, layers)));
}

bool CapsAllow(const Search& search, const Architecture& layers) {
  const auto rows = static_cast<double>(search.DistinctSamples() + search.Spare());
  return ModelParameters(search, layers) <= search.MaxParameters() &&
         kLeastResidualsForParameter * RowsForOneResidualEach(search, layers) <= rows;
}

Stack RandomStack(const Architecture& layers, Random& random) {
  Stack stack{layers, RandomStart(layers, random)};
  Multiply(std::span(stack.parameters).first(layers.offset(1)), kFirstLayerGain);
  return stack;
}

}  // namespace uat
