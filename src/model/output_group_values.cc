// The values and derivatives of groups of outputs.
#include "model/output_groups.h"
#include "network/derivatives.h"
#include "network/forward.h"
#include "platform/interrupt.h"

namespace uat {
namespace {

// Enough for a group to share a chunk of rows among threads, in a few megabytes.
constexpr int64_t kValuesInGroupChunk = 1 << 19;

// Room for one group's part of a result, for a chunk of rows.
template <class T>
class GroupResult {
 public:
  // `whole` has no data if it is not wanted.
  GroupResult(Matrix<T> whole, int64_t outputs) : whole_(whole), size_(whole.columns / outputs) {}

  Matrix<T> Room(const OutputGroups::Group& group, int64_t rows) {
    if (whole_.data == nullptr) return {};
    const int64_t columns = std::ssize(group.outputs) * size_;
    storage_.resize(rows * columns);
    return {storage_.data(), rows, columns};
  }

  // Copies what was written there to its outputs' places, in the rows from `first` on.
  void Scatter(const OutputGroups::Group& group, int64_t first) const {
    const T* from = storage_.data();
    for (int64_t row = first; from != storage_.data() + storage_.size(); ++row) {
      for (const int64_t output : group.outputs) {
        for (int64_t index = 0; index < size_; ++index) {
          whole_[row][output * size_ + index] = *from++;
        }
      }
    }
  }

 private:
  Matrix<T> whole_;
  int64_t size_;  // values for each output
  std::vector<T> storage_;
};

// Calls compute(function, x, y, derivatives) for each group and each chunk of rows.
template <class T>
void ByGroup(const OutputGroups& groups, Matrix<const T> x, Matrix<T> y, Matrix<T> derivatives,
             const auto& compute) {
  GroupResult<T> for_values(y, groups.outputs());
  GroupResult<T> for_derivatives(derivatives, groups.outputs());
  const int64_t chunk = CeilDivide(kValuesInGroupChunk, groups.outputs() + derivatives.columns);
  for (int64_t first = 0; first < x.rows; first += chunk) {
    if (first > 0) CheckForInterrupt();
    const Matrix<const T> rows = x.Rows(first, chunk);
    for (const OutputGroups::Group& group : groups.all()) {
      group.Visit([&](const auto& function) {
        compute(function, rows, for_values.Room(group, rows.rows),
                for_derivatives.Room(group, rows.rows));
      });
      for_values.Scatter(group, first);
      for_derivatives.Scatter(group, first);
    }
  }
}

}  // namespace

template <class T>
void Forward(const OutputGroups& groups, ConstMatrix<T> x, Matrix<T> y) {
  ByGroup<T>(groups, x, y, {},
             [](const auto& function, auto rows, auto values, auto /*derivatives*/) {
               Forward(function, rows, values);
             });
}

template <class T>
void Jacobian(const OutputGroups& groups, ConstMatrix<T> x, Matrix<T> y, Matrix<T> jacobians) {
  ByGroup<T>(groups, x, y, jacobians,
             [](const auto& function, auto rows, auto values, auto slopes) {
               Jacobian(function, rows, values, slopes);
             });
}

template <class T>
void Hessian(const OutputGroups& groups, ConstMatrix<T> x, Matrix<T> hessians) {
  ByGroup<T>(groups, x, {}, hessians,
             [](const auto& function, auto rows, auto /*values*/, auto curvatures) {
               Hessian(function, rows, curvatures);
             });
}

template <class T>
void ForwardRow(const OutputGroups& groups, const T* x, T* y) noexcept {
  groups.ForEachGroup(
      [&](const auto& function, int64_t first) { ForwardRow(function, x, y + first); });
  groups.Reorder(y, 1);
}

template <class T>
void JacobianRow(const OutputGroups& groups, const T* x, T* y, T* jacobian) noexcept {
  const int64_t size = groups.inputs();
  groups.ForEachGroup([&](const auto& function, int64_t first) {
    JacobianRow(function, x, y != nullptr ? y + first : y, jacobian + first * size);
  });
  if (y != nullptr) groups.Reorder(y, 1);
  groups.Reorder(jacobian, size);
}

template <class T>
void HessianRow(const OutputGroups& groups, const T* x, T* hessian) noexcept {
  const int64_t size = groups.inputs() * groups.inputs();
  groups.ForEachGroup([&](const auto& function, int64_t first) {
    HessianRow(function, x, hessian + first * size);
  });
  groups.Reorder(hessian, size);
}

template void Forward(const OutputGroups&, ConstMatrix<float>, Matrix<float>);
template void Forward(const OutputGroups&, ConstMatrix<double>, Matrix<double>);
template void Jacobian(const OutputGroups&, ConstMatrix<float>, Matrix<float>, Matrix<float>);
template void Jacobian(const OutputGroups&, ConstMatrix<double>, Matrix<double>, Matrix<double>);
template void Hessian(const OutputGroups&, ConstMatrix<float>, Matrix<float>);
template void Hessian(const OutputGroups&, ConstMatrix<double>, Matrix<double>);
template void ForwardRow(const OutputGroups&, const float*, float*) noexcept;
template void ForwardRow(const OutputGroups&, const double*, double*) noexcept;
template void JacobianRow(const OutputGroups&, const float*, float*, float*) noexcept;
template void JacobianRow(const OutputGroups&, const double*, double*, double*) noexcept;
template void HessianRow(const OutputGroups&, const float*, float*) noexcept;
template void HessianRow(const OutputGroups&, const double*, double*) noexcept;

}  // namespace uat
