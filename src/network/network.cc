#include "network/network.h"

#include "base/limits.h"
#include "network/row_form.h"

namespace uat {
namespace {

// A subnormal input that is multiplied by no more than this adds under 1e-32 to a unit's sum in
// float, and under 1e-301 in double.
constexpr double kHarmlessGain = 5e5;

void RequireCount(std::string_view what, int64_t count, int64_t wanted) {
  if (count == wanted) return;
  Fail(Fault::kInvalidArgument, "there are ", count, " ", what, "; the network needs ", wanted);
}

std::vector<double> Checked(const Architecture& architecture, std::vector<double> parameters) {
  RequireCount("parameters", std::ssize(parameters), architecture.parameter_count());
  RequireFinite("parameters", parameters);
  return parameters;
}

}  // namespace

Network::Network(Architecture architecture, std::vector<double> parameters, Settings settings)
    : architecture_(std::move(architecture)),
      parameters_(Checked(architecture_, std::move(parameters))),
      settings_(settings),
      fits_stack_(!settings.force_gemm && architecture_.MaxWidth() <= kMaxStackWidth),
      floats_(architecture_, parameters_, settings.force_gemm),
      doubles_(architecture_, parameters_, settings.force_gemm),
      input_scaling_(inputs()),
      output_scaling_(outputs()),
      row_forms_(RowFormsFor(parameters_, input_scaling_, output_scaling_)) {
  CheckSubnormals();
}

Network::Network(const Network& other, Settings settings)
    : Network(other.architecture_, other.parameters_, settings) {
  input_scaling_ = other.input_scaling_;
  output_scaling_ = other.output_scaling_;
  needs_subnormals_ = other.needs_subnormals_;
  row_forms_ = RowFormsFor(parameters_, input_scaling_, output_scaling_);
}

void Network::SetParameters(std::span<const double> parameters) {
  RequireCount("parameters", std::ssize(parameters), std::ssize(parameters_));
  RequireFinite("parameters", parameters);
  row_forms_ = RowFormsFor(parameters, input_scaling_, output_scaling_);
  std::ranges::copy(parameters, parameters_.begin());
  floats_.Refresh(architecture_, parameters_);
  doubles_.Refresh(architecture_, parameters_);
  CheckSubnormals();
}

void Network::SetInputScaling(Scaling scaling) {
  RequireCount("input scales", std::ssize(scaling.columns()), inputs());
  for (int64_t column = 0; column < inputs(); ++column) {
    if (std::isnormal(1 / scaling[column].scale)) continue;
    Fail(Fault::kInvalidData, "scale[", column, "] is ", scaling[column].scale,
         "; inputs are divided by it, so its inverse must be finite and not zero");
  }
  row_forms_ = RowFormsFor(parameters_, scaling, output_scaling_);
  input_scaling_ = std::move(scaling);
  CheckSubnormals();
}

void Network::SetOutputScaling(Scaling scaling) {
  RequireCount("output scales", std::ssize(scaling.columns()), outputs());
  row_forms_ = RowFormsFor(parameters_, input_scaling_, scaling);
  output_scaling_ = std::move(scaling);
}

Network::RowForms Network::RowFormsFor(std::span<const double> parameters, const Scaling& inputs,
                                       const Scaling& outputs) const {
  return {std::make_shared<RowForm<float>>(floats_, architecture_, parameters, inputs, outputs),
          std::make_shared<RowForm<double>>(doubles_, architecture_, parameters, inputs, outputs)};
}

void Network::CheckSubnormals() noexcept {
  needs_subnormals_ = input_scaling_.any_logarithmic();
  const Matrix<const double> weights = architecture_.Weights(parameters_.data(), 0);
  for (int64_t input = 0; input < weights.rows; ++input) {
    const double harmless = kHarmlessGain * std::abs(input_scaling_[input].scale);
    for (const double weight : weights.Row(input)) needs_subnormals_ |= std::abs(weight) > harmless;
  }
}

}  // namespace uat
