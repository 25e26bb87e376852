#include "io/c_network.h"

#include <set>

#include "io/c_activations.h"
#include "io/c_scaling.h"

namespace uat {
namespace {

// A layer with more outputs has dot products so long that their folds cost little, and a table so
// large that a second one would crowd the cache.
constexpr int64_t kWidestWithSecondTable = 256;

// Layers take turns with two arrays. This one holds the inputs of `layer`.
std::string_view Buffer(int64_t layer) { return layer % 2 == 0 ? "a" : "b"; }

std::string ForEach(int64_t count) { return Join("for (int j = 0; j < ", count, "; ++j) "); }

// The chain rule is written out again here, as the file must stand without the library.
class BodyWriter {
 public:
  BodyWriter(CText& text, const CNetwork& network)
      : text_(text),
        network_(network),
        depth_(std::ssize(network.steps)),
        inputs_(LayerAt(0).inputs),
        outputs_(LayerAt(depth_ - 1).outputs) {}

  void AddValue() {
    text_.Add(" {\n");
    AddEvaluation(false);
    text_.Add("}\n");
  }

  void AddJacobian() {
    text_.Add(" {\n  const $W input_slopes[] = {\n");
    for (const std::string& slope : network_.input_slopes) text_.Add("    ", slope, ",\n");
    text_.Add("  };\n");
    AddEvaluation(true);
    text_.Add("  const $W output_slopes[] = {\n");
    for (int64_t output = 0; output < outputs_; ++output) {
      text_.Add("    ", COutputSlope(text_, output, network_.output_scaling[output]), ",\n");
    }
    text_.Add("  };\n");
    if (SweepsBackward(inputs_, outputs_)) {
      AddBackwardSweeps();
    } else {
      AddForwardSweeps();
    }
    // As SpreadNan. The slopes of a linear or ReLU layer would not show a NaN input.
    text_.Add("  }\n  if (isnan(y[0])) {\n    for (long j = 0; j < ", inputs_ * outputs_,
              "; ++j) jacobian[j] = y[0];\n  }\n}\n");
  }

 private:
  const Layer& LayerAt(int64_t layer) const { return network_.steps[layer].layer; }
  bool IsLinear(int64_t layer) const {
    return LayerAt(layer).activation.kind == Activation::kIdentity;
  }

  int64_t PaddedWidth(int64_t layer) const { return PaddedLength(text_, LayerAt(layer).outputs); }

  void AddForwardProduct(int64_t layer, bool with_bias, std::string_view indent) {
    AddProduct(text_, network_.steps[layer].forward,
               {Buffer(layer), Buffer(layer + 1), with_bias, indent});
  }

  void AddActivation(int64_t layer, bool keeps_slopes) {
    const std::string slopes = keeps_slopes ? Join("slopes", layer) : "";
    if (keeps_slopes) text_.Add("  UAT_ALIGNED $T ", slopes, "[", PaddedWidth(layer), "];\n");
    AddActivationLoops(text_, LayerAt(layer).activation, PaddedWidth(layer), Buffer(layer + 1),
                       slopes);
  }

  void AddEvaluation(bool keeps_slopes) {
    int64_t widest = PaddedLength(text_, inputs_);
    for (int64_t layer = 0; layer < depth_; ++layer) widest = std::max(widest, PaddedWidth(layer));
    text_.Add("  UAT_ALIGNED $T a[", widest, "], b[", widest, "];\n");
    text_.Add("  uat_$N_scale(", network_.scale_arguments, "x, a);\n");
    if (network_.steps[0].forward.line_for_each_output) AddZeroPadding(text_, "a", inputs_, "  ");
    for (int64_t layer = 0; layer < depth_; ++layer) {
      AddForwardProduct(layer, LayerAt(layer).has_bias, "  ");
      if (!IsLinear(layer)) AddActivation(layer, keeps_slopes);
    }
    text_.Add("  uat_$N_unscale(", Buffer(depth_), ", y);\n");
  }

  void OpenSweeps(int64_t count, std::string_view start) {
    text_.Add("  for (int k = 0; k < ", count, "; ++k) {\n");
    text_.Add("    ", VectorLoop(text_, PaddedLength(text_, count)), start,
              "[j] = j == k ? 1.0$f : 0.0$f;\n");
  }

  void AddSlopes(int64_t layer) {
    if (IsLinear(layer)) return;
    text_.Add("    ", VectorLoop(text_, PaddedWidth(layer)), Buffer(layer + 1), "[j] *= slopes",
              layer, "[j];\n");
  }

  // Stores a sweep's result, in the user's units. `row` and `column` are j and k in some order.
  void AddEntries(int64_t count, std::string_view result, std::string_view row,
                  std::string_view column) {
    const std::string entry =
        Join("output_slopes[", row, "] * ", text_.Widened(Join(result, "[j]")), " * input_slopes[",
             column, "]");
    text_.Add("    ", ForEach(count), "{\n      jacobian[", row, " * ", inputs_, "L + ", column,
              "] = ", text_.Narrowed(entry), ";\n    }\n");
  }

  void AddForwardSweeps() {
    text_.Add("  /* Each sweep carries the derivative by input k forward. */\n");
    OpenSweeps(inputs_, Buffer(0));
    for (int64_t layer = 0; layer < depth_; ++layer) {
      AddForwardProduct(layer, false, "    ");
      AddSlopes(layer);
    }
    AddEntries(outputs_, Buffer(depth_), "j", "k");
  }

  void AddBackwardSweeps() {
    text_.Add("  /* Each sweep carries the gradient of output k back. */\n");
    OpenSweeps(outputs_, Buffer(depth_));
    for (int64_t layer = depth_ - 1; layer >= 0; --layer) {
      AddSlopes(layer);
      AddProduct(text_, network_.steps[layer].backward,
                 {Buffer(layer + 1), Buffer(layer), false, "    "});
    }
    AddEntries(inputs_, Buffer(0), "k", "j");
  }

  CText& text_;
  const CNetwork& network_;
  int64_t depth_;
  int64_t inputs_;
  int64_t outputs_;
};

void AddMatrixTable(CText& text, std::string_view name,
                    const std::vector<std::vector<double>>& rows) {
  text.OpenTable("$T", name);
  for (const std::vector<double>& row : rows) text.AddRow(row);
  text.CloseTable();
}

// Gives the step a table of its transposed weights, unless its own table is as fast.
void AddBackwardTable(CText& text, const std::string& name, Matrix<const double> weights,
                      CNetwork::Step& step) {
  const CMatrix faster = FasterLayout(Join("uat_$N_", name, "()"), weights.columns, weights.rows);
  if (faster.line_for_each_output || !step.backward.line_for_each_output) return;
  if (text.float_only() || weights.columns > kWidestWithSecondTable) return;
  std::vector<double> transposed;
  for (int64_t output = 0; output < weights.columns; ++output) {
    for (int64_t input = 0; input < weights.rows; ++input) {
      transposed.push_back(weights[input][output]);
    }
  }
  text.Add("\n/* The same weights, transposed. */\n");
  AddMatrixTable(text, name,
                 TableRows(text, faster, {transposed.data(), weights.columns, weights.rows}, {},
                           CPadding::kZero));
  step.backward = faster;
}

}  // namespace

CNetwork::Step StepWithTable(const Layer& layer, std::string table) {
  const CMatrix forward = FasterLayout(std::move(table), layer.inputs, layer.outputs);
  return {layer, forward, forward.Transposed()};
}

std::vector<CNetwork::Step> AddLayerTables(CText& text, std::string_view prefix,
                                           const Architecture& architecture,
                                           std::span<const double> parameters, bool for_gradients) {
  std::vector<CNetwork::Step> steps;
  for (int64_t index = 0; index < architecture.depth(); ++index) {
    const Layer& layer = architecture[index];
    const std::string name = Join(prefix, "layer", index);
    const Matrix<const double> weights = architecture.Weights(parameters.data(), index);
    CNetwork::Step& step = steps.emplace_back(StepWithTable(layer, Join("uat_$N_", name, "()")));
    text.Add("\n/* Layer ", index, ", from ", layer.inputs, " to ", layer.outputs,
             ": a line of weights for each ",
             step.forward.line_for_each_output ? "output" : "input",
             layer.has_bias ? ", then the bias" : "", ". */\n");
    AddMatrixTable(text, name,
                   TableRows(text, step.forward, weights,
                             architecture.Bias(parameters.data(), index), CPadding::kLastUnit));
    if (for_gradients) AddBackwardTable(text, name + "_transposed", weights, step);
  }
  return steps;
}

void AddKernels(CText& text, std::span<const CNetwork> networks, bool with_jacobian) {
  std::set<Activation::Kind> kinds;
  for (const CNetwork& network : networks) {
    for (const CNetwork::Step& step : network.steps) kinds.insert(step.layer.activation.kind);
  }
  AddActivations(text, kinds, with_jacobian);
}

void AddValueBody(CText& text, const CNetwork& network) { BodyWriter(text, network).AddValue(); }

void AddJacobianBody(CText& text, const CNetwork& network) {
  BodyWriter(text, network).AddJacobian();
}

}  // namespace uat
