// The C that evaluates one network. A plain model, a piece and a border are each described as a
// CNetwork, and differ only in where their numbers are found.
#pragma once

#include <string>
#include <vector>

#include "io/c_product.h"
#include "io/c_text.h"
#include "network/architecture.h"
#include "network/scaling.h"

namespace uat {

struct CNetwork {
  struct Step {
    Layer layer;
    CMatrix forward;
    CMatrix backward;  // takes a gradient from the layer's outputs to its inputs
  };

  std::string scale_arguments;            // those of uat_$N_scale before x, each with its comma
  std::vector<std::string> input_slopes;  // du/dx for each input, as expressions of the wide type
  std::vector<Step> steps;
  const Scaling& output_scaling;
};

// One sweep gives one row of the Jacobian going backward, or one column going forward.
inline bool SweepsBackward(int64_t inputs, int64_t outputs) { return outputs < inputs; }

// A layer whose one table, laid out as the step's `forward` says, serves both directions.
CNetwork::Step StepWithTable(const Layer& layer, std::string table);

// Writes a table for each layer, named PREFIXlayerN, and returns the steps that use them. If
// gradients will be taken back, some layers get a second table that makes that faster.
std::vector<CNetwork::Step> AddLayerTables(CText& text, std::string_view prefix,
                                           const Architecture& architecture,
                                           std::span<const double> parameters, bool for_gradients);

// The activations that the networks call. They also call the functions of io/c_scaling.h.
void AddKernels(CText& text, std::span<const CNetwork> networks, bool with_jacobian);

// The bodies, with their braces, of functions of (x, y) and of (x, y, jacobian).
void AddValueBody(CText& text, const CNetwork& network);
void AddJacobianBody(CText& text, const CNetwork& network);

}  // namespace uat
