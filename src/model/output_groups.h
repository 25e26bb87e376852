// A function whose outputs are shared out among groups, each with a network of its own.
//
// Every group reads all the inputs, through its own scaling. One of them may be made of pieces
// instead. Its cells are then the model's, and none of them is outside the domain.
#pragma once

#include <utility>
#include <variant>
#include <vector>

#include "model/pieces.h"
#include "network/network.h"

namespace uat {

constexpr int64_t kMaxOutputGroups = 256;

// Fails unless there are from 2 to kMaxOutputGroups.
void RequireGroupCount(int64_t count);

class OutputGroups {
 public:
  struct Group {
    std::variant<Network, Pieces> function;
    std::vector<int64_t> outputs;  // the model's, rising: one for each of the function's

    decltype(auto) Visit(const auto& visit) const { return std::visit(visit, function); }
  };

  // Fails unless the functions have the same inputs, and each output is in exactly one group.
  explicit OutputGroups(std::vector<Group> groups);
  OutputGroups(const OutputGroups& other, Settings settings);

  const std::vector<Group>& all() const { return groups_; }
  int64_t inputs() const;
  int64_t outputs() const { return std::ssize(output_scaling_.columns()); }
  int64_t parameter_count() const;
  const Settings& settings() const;
  // The groups' own, in the order of the model's outputs.
  const Scaling& output_scaling() const { return output_scaling_; }
  // Null if every group is a network.
  const Pieces* pieces() const;

  // Whether one row can be computed on the stack.
  bool fits_stack() const { return fits_stack_; }

  // One row's results are written group after group, so that no other room is needed. This calls
  // write(function, first) for each group, whose results start at the place of output `first`.
  void ForEachGroup(const auto& write) const {
    int64_t first = 0;
    for (const Group& group : groups_) {
      group.Visit([&](const auto& function) { write(function, first); });
      first += std::ssize(group.outputs);
    }
  }
  // This then puts them in the order of the outputs, each of which has `size` values.
  template <class T>
  void Reorder(T* values, int64_t size) const noexcept {
    for (const auto& [left, right] : swaps_) {
      std::swap_ranges(values + left * size, values + (left + 1) * size, values + right * size);
    }
  }

 private:
  std::vector<Group> groups_;
  std::vector<std::pair<int64_t, int64_t>> swaps_;
  Scaling output_scaling_;
  bool fits_stack_ = true;
};

// Whether the function reads the logarithm of this input. For groups, whether any does.
bool TakesLogarithm(const Network& network, int64_t input);
bool TakesLogarithm(const Pieces& pieces, int64_t input);
bool TakesLogarithm(const OutputGroups& groups, int64_t input);

// As those of a Network; see network/forward.h and network/derivatives.h.
template <class T>
void Forward(const OutputGroups& groups, ConstMatrix<T> x, Matrix<T> y);
template <class T>
void Jacobian(const OutputGroups& groups, ConstMatrix<T> x, Matrix<T> y, Matrix<T> jacobians);
template <class T>
void Hessian(const OutputGroups& groups, ConstMatrix<T> x, Matrix<T> hessians);

template <class T>
void ForwardRow(const OutputGroups& groups, const T* x, T* y) noexcept;
template <class T>
void JacobianRow(const OutputGroups& groups, const T* x, T* y, T* jacobian) noexcept;
template <class T>
void HessianRow(const OutputGroups& groups, const T* x, T* hessian) noexcept;

}  // namespace uat
