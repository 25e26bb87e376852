#include "optimize/loss_gradient.h"

#include <array>
#include <numeric>

#include "network/backward.h"

namespace uat {
namespace {

// The commonest case, with enough separate sums to be vectorised.
template <class T>
double SquaredErrors(const T* __restrict y, const T* __restrict target, int64_t count,
                     T* __restrict slopes) {
  constexpr int64_t kSums = 8;
  std::array<double, kSums> sums{};
  const auto add = [&](int64_t at, double& sum) {
    const double residual = static_cast<double>(y[at]) - target[at];
    slopes[at] = 2 * (y[at] - target[at]);
    sum += residual * residual;
  };
  int64_t at = 0;
  for (; at + kSums <= count; at += kSums) {
    for (int64_t lane = 0; lane < kSums; ++lane) add(at + lane, sums[lane]);
  }
  for (; at < count; ++at) add(at, sums[0]);
  return std::reduce(sums.begin(), sums.end());
}

}  // namespace

template <class T>
double LossAndGradient(const Network& network, ConstMatrix<T> x, ConstMatrix<T> target, Loss loss,
                       std::span<double> gradient) {
  if (loss.kind == Loss::kPoisson) {
    Fail(Fault::kInvalidArgument, "the loss poisson is for fits only");
  }
  const auto compare = [&](int64_t first, Matrix<const T> y, Matrix<T> slopes) {
    const bool flat = slopes.stride == y.columns && target.stride == y.columns;
    if (flat && loss.kind == Loss::kSquared) {
      return SquaredErrors(y.data, target[first], y.rows * y.columns, slopes.data);
    }
    const Loss local = loss;  // so that the compiler can lift its branches out of the loop
    double sum = 0;
    for (int64_t column = 0; column < y.columns; ++column) {
      for (int64_t row = 0; row < y.rows; ++row) {
        sum += local.Value(y[row][column], target[first + row][column]);
        slopes[row][column] =
            static_cast<T>(local.Slope(y[row][column], target[first + row][column]));
      }
    }
    return sum;
  };
  const double count = std::max(1.0, static_cast<double>(target.rows * target.columns));
  const double value = Backpropagate<T>(network, x, compare, gradient, {}) / count;
  for (double& entry : gradient) entry /= count;

  // A bad input always reaches the gradient, so the data need a look only then.
  const bool finite = std::isfinite(value) && AllFinite(gradient);
  if (finite && !gradient.empty()) return value;
  network.input_scaling().RequireScalable("x", x);
  RequireFinite("target", target);
  if (finite) return value;
  Fail(Fault::kDiverged, "the loss or its gradient overflows, though the data are finite; ",
       "training has diverged, or the data need scaling");
}

template double LossAndGradient<float>(const Network&, ConstMatrix<float>, ConstMatrix<float>, Loss,
                                       std::span<double>);
template double LossAndGradient<double>(const Network&, ConstMatrix<double>, ConstMatrix<double>,
                                        Loss, std::span<double>);

}  // namespace uat
