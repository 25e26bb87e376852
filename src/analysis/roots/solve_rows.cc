#include "analysis/roots/solve_rows.h"

#include <array>

#include "analysis/roots/scalar_search.h"
#include "analysis/roots/system_search.h"
#include "network/derivatives.h"

namespace uat {
namespace {

// Stack memory for a search. It holds up to `doubles` for the model's row, values and Jacobian, and
// the rest for up to `unknowns`. With the smaller room, a plain model still runs on a stack of 64
// KiB.
struct StackRoom {
  size_t bytes;
  int64_t doubles;
  size_t unknowns;

  bool Holds(const Model& model, const System& system) const {
    return (model.inputs() + 1) * (model.outputs() + 1) <= doubles &&
           system.unknowns.size() <= unknowns;
  }
};
constexpr StackRoom kSmallRoom{2048, 128, 2};
constexpr StackRoom kLargeRoom{14336, 1024, 8};

template <size_t kStackBytes, class T>
[[gnu::noinline]] void SolveInRoom(const Model& model, const System& system, RowJacobian jacobian,
                                   Matrix<const T> target, Matrix<const T> start, Matrix<T> x,
                                   std::span<int32_t> solved) {
  alignas(double) std::array<std::byte, kStackBytes> stack;
  std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size(),
                                             std::pmr::new_delete_resource());
  Equations equations(model, system, jacobian, &memory);
  const auto solve_each = [&](const auto& search) {
    for (int64_t row = 0; row < x.rows; ++row) {
      if (equations.Pose(target[row], start[row])) search();
      solved[row] = equations.Answer(x[row]) ? 1 : 0;
    }
  };
  if (equations.count() == 1) {
    Iterate room(1, &memory);
    solve_each([&] { SearchOneUnknown(equations, room); });
  } else {
    SystemSearch search(equations, &memory);
    solve_each([&] { search.Run(); });
  }
}

}  // namespace

void JacobianOnStack(const Model& model, const double* x, double* y, double* jacobian) {
  model.Visit([&](const auto& function) { JacobianRow(function, x, y, jacobian); });
}

template <class T>
void SolveRows(const Model& model, const System& system, RowJacobian jacobian,
               Matrix<const T> target, Matrix<const T> start, Matrix<T> x,
               std::span<int32_t> solved) {
  const bool large = !kSmallRoom.Holds(model, system) && kLargeRoom.Holds(model, system);
  const auto solve = large ? SolveInRoom<kLargeRoom.bytes, T> : SolveInRoom<kSmallRoom.bytes, T>;
  solve(model, system, jacobian, target, start, x, solved);
}

template void SolveRows(const Model&, const System&, RowJacobian, Matrix<const float>,
                        Matrix<const float>, Matrix<float>, std::span<int32_t>);
template void SolveRows(const Model&, const System&, RowJacobian, Matrix<const double>,
                        Matrix<const double>, Matrix<double>, std::span<int32_t>);

}  // namespace uat
