#include "approximate/wanted_shape.h"

#include <algorithm>

#include "base/vectors.h"
#include "fit/shape/requested_shape.h"

namespace uat {
namespace {

// A list of another length is left for RequestedShape to refuse.
void FitToOutputs(std::string_view option, int64_t inputs, int64_t outputs,
                  std::vector<int64_t>& flags) {
  const int64_t sets = std::ssize(flags) / inputs;
  if (sets < 2 || std::ssize(flags) % inputs != 0) return;
  if (sets > outputs + 1) {
    Fail(Fault::kInvalidArgument, "option ", Quoted(option), " has flags for output ", sets - 2,
         ", but the function's last output is ", outputs - 1);
  }
  const std::vector<int64_t> last(flags.end() - inputs, flags.end());
  while (std::ssize(flags) < outputs * inputs) Append(flags, last);
  flags.resize(outputs * inputs);
}

}  // namespace

Shape WantedShape(const ApproximationSettings& settings, const Angles& angles, int64_t outputs) {
  ShapeFlags flags = settings.shape;
  if (flags == ShapeFlags{}) return {};
  const int64_t inputs = std::ssize(angles.box().lower);
  if (outputs == 0) {
    outputs =
        CeilDivide(std::max<int64_t>({std::ssize(flags.increasing), std::ssize(flags.decreasing),
                                      std::ssize(flags.convex), inputs}),
                   inputs);
  }
  FitToOutputs("increasing", inputs, outputs, flags.increasing);
  FitToOutputs("decreasing", inputs, outputs, flags.decreasing);
  FitToOutputs("convex", inputs, outputs, flags.convex);
  const Scaling named = angles.NamedLogarithms(settings.log_inputs);
  std::vector<InputEncoding> kinds(inputs);
  std::vector<int64_t> logarithmic(inputs);
  for (int64_t input = 0; input < inputs; ++input) {
    if (angles.period(input) > 0) kinds[input].kind = InputEncoding::kAngle;
    logarithmic[input] = named[input].logarithmic ? 1 : 0;
  }
  return RequestedShape(flags, kinds, logarithmic, outputs);
}

bool IsConvexOutput(const Shape& shape, int64_t output) {
  return std::ranges::any_of(shape.rules(), [&](const ShapeRule& rule) {
    return !rule.convex.empty() && std::ranges::binary_search(rule.outputs, output);
  });
}

}  // namespace uat
