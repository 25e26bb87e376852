// Training step by step.
#include "boundary.h"
#include "fit/settings.h"
#include "network/backward.h"
#include "optimize/loss_gradient.h"
#include "optimize/sgd_step.h"

using namespace uat;
using namespace uat::capi;

namespace {

Loss LossOf(const uat_options* options) {
  const Options& given = OptionsFor("grad", options);
  Loss loss;
  if (given.given().Members().empty()) return loss;  // parsing would take longer than a small batch
  const LossSettings settings = ParseLossSettings(given);
  return {settings.kind, settings.huber_delta.value_or(loss.delta)};
}

template <class T>
uat_status Grad(const char* call, const uat_model* model, const T* x, const T* target, int64_t rows,
                const uat_options* options, double* loss, double* gradient) {
  return Guarded(call, [&] {
    const Network& network = Unwrap(model).network();
    const Matrix<const T> inputs = Rows("x", x, rows, network.inputs());
    const double value = LossAndGradient<T>(
        network, inputs, Rows("target", target, rows, network.outputs()), LossOf(options),
        OptionalArray(gradient, network.architecture().parameter_count()));
    if (loss != nullptr) *loss = value;
  });
}

template <class T>
uat_status VectorJacobian(const char* call, const uat_model* model, const T* x,
                          const T* output_gradient, int64_t rows, double* parameter_gradient,
                          T* input_gradient) {
  return Guarded(call, [&] {
    const Network& network = Unwrap(model).network();
    const Matrix<const T> inputs = Rows("x", x, rows, network.inputs());
    Vjp(network, inputs, Rows("output_gradient", output_gradient, rows, network.outputs()),
        OptionalArray(parameter_gradient, network.architecture().parameter_count()),
        Matrix<T>(input_gradient, input_gradient != nullptr ? rows : 0, network.inputs()));
  });
}

}  // namespace

uat_status uat_grad(const uat_model* model, const double* x, const double* target, int64_t rows,
                    const uat_options* options, double* loss, double* gradient) {
  return Grad(__func__, model, x, target, rows, options, loss, gradient);
}

uat_status uat_grad_f32(const uat_model* model, const float* x, const float* target, int64_t rows,
                        const uat_options* options, double* loss, double* gradient) {
  return Grad(__func__, model, x, target, rows, options, loss, gradient);
}

uat_status uat_vjp(const uat_model* model, const double* x, const double* output_gradient,
                   int64_t rows, double* parameter_gradient, double* input_gradient) {
  return VectorJacobian(__func__, model, x, output_gradient, rows, parameter_gradient,
                        input_gradient);
}

uat_status uat_vjp_f32(const uat_model* model, const float* x, const float* output_gradient,
                       int64_t rows, double* parameter_gradient, float* input_gradient) {
  return VectorJacobian(__func__, model, x, output_gradient, rows, parameter_gradient,
                        input_gradient);
}

uat_status uat_sgd_step(uat_model* model, const double* gradient, double learning_rate,
                        double momentum, double* velocity) {
  return Guarded(__func__, [&] {
    Unwrap(model).ChangeNetwork([&](Network& network) {
      const int64_t count = network.architecture().parameter_count();
      SgdStep(network, Array("gradient", gradient, count), learning_rate, momentum,
              OptionalArray(velocity, count));
    });
  });
}
