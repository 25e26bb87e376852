// The peer for one row: Eigen code that is compiled for one shape and one processor, as RTNeural's
// is. The hidden layers are tanh, and every layer has a bias.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

template <class T>
struct EigenNetwork {
  std::shared_ptr<const void> layers;
  void (*apply)(const void* layers, const T* x, T* y);
};

// The shapes that are compiled.
std::vector<std::vector<int64_t>> EigenShapes();

// From uat's flat parameters. Which of Eigen's two products is faster depends on the shape, so this
// gives a network with each.
template <class T>
std::vector<EigenNetwork<T>> EigenNetworks(const std::vector<int64_t>& widths,
                                           std::span<const double> parameters);
