#include "analysis/solve.h"

#include "analysis/roots/solve_rows.h"
#include "model/evaluate.h"
#include "platform/parallel.h"

namespace uat {
namespace {

// A task has few rows, as those whose target is out of reach take a hundred times as long as
// others.
constexpr int64_t kRowsInSolvingTask = 16;

// About five Jacobians, in the multiply-adds of a large product.
constexpr double kSolvingWorkForRow = 1e5;
constexpr double kSolvingWorkForParameter = 50;

void JacobianOnHeap(const Model& model, const double* x, double* y, double* jacobian) {
  Jacobian(model, Matrix(x, 1, model.inputs()), Matrix(y, 1, model.outputs()),
           Matrix(jacobian, 1, model.outputs() * model.inputs()));
}

}  // namespace

RowJacobian RowJacobianFor(const Model& model) {
  return model.fits_stack() ? JacobianOnStack : JacobianOnHeap;
}

template <class T>
void Solve(const Model& model, const System& system, Matrix<const T> target, Matrix<const T> start,
           Matrix<T> x, std::span<int32_t> solved) {
  const RowJacobian jacobian = RowJacobianFor(model);
  if (x.rows == 1) return SolveRows(model, system, jacobian, target, start, x, solved);
  if (model.encoding() != nullptr) model.encoding()->RequireLabels("start", start);

  const int64_t tasks = CeilDivide(x.rows, kRowsInSolvingTask);
  const double parameters = static_cast<double>(model.parameter_count()) /
                            static_cast<double>(std::max<int64_t>(model.piece_count(), 1));
  const double work =
      static_cast<double>(x.rows) * (kSolvingWorkForRow + kSolvingWorkForParameter * parameters);
  ParallelFor(tasks, ThreadsFor(tasks, work, model.settings().threads), [&](int64_t task, int) {
    const int64_t first = task * kRowsInSolvingTask;
    SolveRows(model, system, jacobian, target.Rows(first, kRowsInSolvingTask),
              start.Rows(first, kRowsInSolvingTask), x.Rows(first, kRowsInSolvingTask),
              solved.subspan(first));
  });
}

template void Solve(const Model&, const System&, Matrix<const float>, Matrix<const float>,
                    Matrix<float>, std::span<int32_t>);
template void Solve(const Model&, const System&, Matrix<const double>, Matrix<const double>,
                    Matrix<double>, std::span<int32_t>);

}  // namespace uat
