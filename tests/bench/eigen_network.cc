#include "bench/eigen_network.h"

#include <eigen3/Eigen/Core>

namespace {

template <class T, bool kLazy, int kIn, int... kLater>
struct Layers {
  explicit Layers(const double* /*parameters*/) {}

  EIGEN_ALWAYS_INLINE void Apply(const auto& x, T* y) const { Eigen::Vector<T, kIn>::Map(y) = x; }
};

template <class T, bool kLazy, int kIn, int kOut, int... kLater>
struct Layers<T, kLazy, kIn, kOut, kLater...> {
  explicit Layers(const double* parameters)
      : weights(Eigen::Matrix<double, kOut, kIn>::Map(parameters).template cast<T>()),
        bias(Eigen::Vector<double, kOut>::Map(parameters + kIn * kOut).template cast<T>()),
        later(parameters + (kIn + 1) * kOut) {}

  EIGEN_ALWAYS_INLINE void Apply(const auto& x, T* y) const {
    Eigen::Vector<T, kOut> values;
    if constexpr (kLazy) {
      values.noalias() = weights.lazyProduct(x) + bias;
    } else {
      values.noalias() = weights * x + bias;
    }
    if constexpr (sizeof...(kLater) > 0) values = values.array().tanh();
    later.Apply(values, y);
  }

  Eigen::Matrix<T, kOut, kIn> weights;
  Eigen::Vector<T, kOut> bias;
  Layers<T, kLazy, kOut, kLater...> later;
};

template <int kInputs, int... kLater>
struct Shape {
  static std::vector<int64_t> Widths() { return {kInputs, kLater...}; }

  template <class T, bool kLazy>
  static EigenNetwork<T> Network(const double* parameters) {
    using Whole = Layers<T, kLazy, kInputs, kLater...>;
    return {std::make_shared<Whole>(parameters), [](const void* layers, const T* x, T* y) {
              static_cast<const Whole*>(layers)->Apply(Eigen::Vector<T, kInputs>::Map(x), y);
            }};
  }
};

void ForEachShape(const auto& visit) {
  visit(Shape<2, 16, 1>());
  visit(Shape<2, 9, 9, 1>());
  visit(Shape<4, 20, 20, 1>());
  visit(Shape<8, 64, 1>());
  visit(Shape<8, 64, 64, 1>());
  visit(Shape<3, 12, 12, 12, 2>());
  visit(Shape<6, 32, 32, 32, 4>());
  visit(Shape<5, 37, 23, 3>());
  visit(Shape<12, 24, 8>());
}

}  // namespace

std::vector<std::vector<int64_t>> EigenShapes() {
  std::vector<std::vector<int64_t>> shapes;
  ForEachShape([&](auto shape) { shapes.push_back(shape.Widths()); });
  return shapes;
}

template <class T>
std::vector<EigenNetwork<T>> EigenNetworks(const std::vector<int64_t>& widths,
                                           std::span<const double> parameters) {
  std::vector<EigenNetwork<T>> networks;
  ForEachShape([&]<class Compiled>(Compiled shape) {
    if (shape.Widths() != widths) return;
    networks = {Compiled::template Network<T, false>(parameters.data()),
                Compiled::template Network<T, true>(parameters.data())};
  });
  return networks;
}

template std::vector<EigenNetwork<float>> EigenNetworks(const std::vector<int64_t>&,
                                                        std::span<const double>);
template std::vector<EigenNetwork<double>> EigenNetworks(const std::vector<int64_t>&,
                                                         std::span<const double>);
