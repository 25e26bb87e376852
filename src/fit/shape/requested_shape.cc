#include "fit/shape/requested_shape.h"

#include <algorithm>

namespace uat {
namespace {

// The inputs that an option flags for one output.
std::vector<int64_t> FlaggedInputs(std::string_view option, std::span<const int64_t> flags,
                                   std::span<const InputEncoding> kinds, int64_t output,
                                   int64_t outputs) {
  const auto inputs = std::ssize(kinds);
  const auto count = std::ssize(flags);
  if (count != 1 && count != inputs && count != outputs * inputs) {
    Fail(Fault::kInvalidArgument, "option ", Quoted(option), " has ", count, " flags for ", inputs,
         " inputs; it must have one, one for each input, or one for each input of each output");
  }
  std::vector<int64_t> flagged;
  for (int64_t input = 0; input < inputs; ++input) {
    if (flags[(output * inputs + input) % count] == 0) continue;
    if (kinds[input].kind != InputEncoding::kNumber) {
      Fail(Fault::kInvalidArgument, "option ", Quoted(option), " cannot apply to input ", input,
           kinds[input].kind == InputEncoding::kCategory
               ? ", which is a category; its labels have no order"
               : ", which has a period; only a constant both repeats and has that shape");
    }
    flagged.push_back(input);
  }
  return flagged;
}

}  // namespace

Shape RequestedShape(const ShapeFlags& flags, std::span<const InputEncoding> kinds,
                     std::span<const int64_t> logarithmic, int64_t outputs) {
  Shape shape;
  if (flags == ShapeFlags{}) return shape;
  for (int64_t output = 0; output < outputs; ++output) {
    ShapeRule rule{{output},
                   FlaggedInputs("increasing", flags.increasing, kinds, output, outputs),
                   FlaggedInputs("decreasing", flags.decreasing, kinds, output, outputs),
                   FlaggedInputs("convex", flags.convex, kinds, output, outputs)};
    for (const int64_t input : rule.increasing) {
      if (!std::ranges::binary_search(rule.decreasing, input)) continue;
      Fail(Fault::kInvalidArgument, R"(options "increasing" and "decreasing" both have input )",
           input, " for output ", output, "; it can be in only one of them");
    }
    for (const int64_t input : rule.convex) {
      if (logarithmic[input] == 0) continue;
      Fail(Fault::kInvalidArgument, R"(option "convex" cannot apply to input )", input,
           R"(, which is in option "log_inputs"; convexity cannot be guaranteed through a )",
           "logarithm");
    }
    shape.Add(std::move(rule));
  }
  return shape;
}

}  // namespace uat
