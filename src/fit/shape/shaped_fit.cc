#include "fit/shape/shaped_fit.h"

#include "base/vectors.h"
#include "fit/encoding/input_kinds.h"
#include "fit/form/form_search.h"
#include "fit/shape/contradiction.h"
#include "fit/shape/requested_shape.h"
#include "network/shaped_layers.h"

namespace uat {
namespace {

void RequireSuits(std::string_view option, Activation activation, const Shape& shape) {
  if (Suits(activation, shape)) return;
  Fail(
      Fault::kInvalidArgument, "option ", Quoted(option), " has ", ToText(activation),
      shape.any_convex()
          ? R"(; option "convex" needs one that is increasing and convex, such as softplus or relu)"
          : "; a monotone model needs one that never falls, such as tanh, softplus or relu");
}

void RequireLayersForShape(const FitSettings& settings, const Shape& shape, int64_t outputs) {
  if (settings.layers.activations) {
    for (const Activation activation : *settings.layers.activations) {
      RequireSuits("activation", activation, shape);
    }
  }
  RequireSuits("output_activation", settings.layers.output_activation, shape);
  // The shape bears on the depth.
  if (settings.layers.differ_by_layer() && !settings.hidden) {
    Fail(Fault::kInvalidArgument, "with a shape, a list with an activation or a bias for each ",
         R"(layer needs option "hidden")");
  }
  const int64_t blocks = BlockCount(shape, outputs);
  if (settings.hidden && !settings.hidden->empty() && std::ranges::min(*settings.hidden) < blocks) {
    Fail(Fault::kInvalidArgument, R"(option "hidden" has )", std::ranges::min(*settings.hidden),
         "; the outputs have ", blocks, " different shapes, and each needs a unit in every layer");
  }
}

// The signs of the weights are those of the layers' coordinates, which a negative scale would flip.
void RequireStartWithShape(const Model& start, const Shape& shape) {
  const auto is_flipped = [](const Scaling::Column& column) { return column.scale < 0; };
  const Network& network = *start.inner_network();
  if (std::ranges::any_of(network.input_scaling().columns(), is_flipped) ||
      std::ranges::any_of(network.output_scaling().columns(), is_flipped)) {
    Fail(Fault::kInvalidArgument, "a model with a negative scale cannot be continued with a shape");
  }
  if (start.CanProve(shape)) return;
  Fail(Fault::kInvalidArgument, "the signs of the start model's weights do not prove the shape ",
       "that is asked for; continue a model that was made with that shape, or fit a new one");
}

}  // namespace

Data WithShape(Data data, const Model* start, const FitSettings& settings) {
  if (settings.shape == ShapeFlags{}) return data;
  const int64_t inputs = data.training.inputs.columns();
  const int64_t outputs = data.training.targets.columns();
  std::vector<int64_t> logarithmic =
      ForEachColumn<int64_t>(settings.log_inputs, "log_inputs", inputs);
  for (int64_t input = 0; start != nullptr && input < inputs; ++input) {
    logarithmic[input] = start->IsLogarithmicInput(input) ? 1 : 0;
  }
  Shape shape =
      RequestedShape(settings.shape, InputKinds(data, start, settings), logarithmic, outputs);
  if (shape.empty()) return data;
  if (start != nullptr) {
    RequireStartWithShape(*start, shape);
  } else {
    RequireLayersForShape(settings, shape, outputs);
  }
  data.training.shape = std::make_shared<const Shape>(std::move(shape));
  return data;
}

TableFit FitInShape(const Data& data, const Model* start, const FitSettings& settings,
                    Monitor& monitor) {
  TableFit fit = FitInForm(data, start, settings, monitor);
  if (!data.training.shape) return fit;
  fit.model.SetShape(*data.training.shape);
  Append(fit.summary.warnings, ContradictionWarnings(data, fit, settings, monitor));
  return fit;
}

}  // namespace uat
