// The derivatives of many rows of a model of pieces. Neighbouring rows seldom share a piece, and a
// piece is small, so each row takes the kernels for one row. A model that does not fit the stack,
// or must use GEMM, instead hands each piece's rows to that piece as a plain network.
#include <limits>
#include <map>

#include "model/pieces.h"
#include "network/derivatives.h"
#include "platform/parallel.h"

namespace uat {
namespace {

// Enough that taking a task costs little beside the smallest piece's work.
constexpr int64_t kRowsInTask = 128;

template <class Visit>
void ForEachRow(const Pieces& pieces, int64_t rows, int64_t sweeps, const Visit& visit) {
  const int64_t tasks = CeilDivide(rows, kRowsInTask);
  const double work = pieces.packed<double>().row_work() * static_cast<double>(rows) *
                      static_cast<double>(1 + sweeps);
  ParallelFor(tasks, ThreadsFor(tasks, work, pieces.settings().threads),
              [&](int64_t task, int /*worker*/) {
                const int64_t end = std::min((task + 1) * kRowsInTask, rows);
                for (int64_t row = task * kRowsInTask; row < end; ++row) visit(row);
              });
}

// Fills `results` by compute(network, its rows of x, their results).
template <class T, class Compute>
void ForEachPiece(const Pieces& pieces, Matrix<const T> x, Matrix<T> results,
                  const Compute& compute) {
  std::map<int32_t, std::vector<int64_t>> groups;
  for (int64_t row = 0; row < x.rows; ++row) {
    groups[pieces.PieceAt(pieces.Leaf(x[row]))].push_back(row);
  }
  for (const auto& [piece, rows] : groups) {
    const int64_t count = std::ssize(rows);
    std::vector<T> inputs;
    for (const int64_t row : rows) inputs.insert(inputs.end(), x[row], x[row] + x.columns);
    std::vector<T> storage(count * results.columns, std::numeric_limits<T>::quiet_NaN());
    const Matrix<T> found(storage.data(), count, results.columns);
    if (piece >= 0) {
      compute(pieces.Piece(piece), Matrix<const T>(inputs.data(), count, x.columns), found);
    }
    for (int64_t at = 0; at < count; ++at) std::ranges::copy(found.Row(at), results[rows[at]]);
  }
}

}  // namespace

template <class T>
void Jacobian(const Pieces& pieces, ConstMatrix<T> x, Matrix<T> y, Matrix<T> jacobians) {
  if (pieces.fits_stack()) {
    return ForEachRow(pieces, x.rows, pieces.packed<T>().width(), [&](int64_t row) {
      JacobianRow(pieces, x[row], y.data != nullptr ? y[row] : nullptr, jacobians[row]);
    });
  }
  if (y.data != nullptr) Forward(pieces, x, y);
  ForEachPiece(pieces, x, jacobians,
               [](const Network& piece, Matrix<const T> rows, Matrix<T> found) {
                 Jacobian(piece, rows, Matrix<T>(), found);
               });
}

template <class T>
void Hessian(const Pieces& pieces, ConstMatrix<T> x, Matrix<T> hessians) {
  if (pieces.fits_stack()) {
    return ForEachRow(pieces, x.rows, pieces.inputs() * pieces.inputs(),
                      [&](int64_t row) { HessianRow(pieces, x[row], hessians[row]); });
  }
  ForEachPiece(pieces, x, hessians,
               [](const Network& piece, Matrix<const T> rows, Matrix<T> found) {
                 Hessian(piece, rows, found);
               });
}

template void Jacobian(const Pieces&, ConstMatrix<float>, Matrix<float>, Matrix<float>);
template void Jacobian(const Pieces&, ConstMatrix<double>, Matrix<double>, Matrix<double>);
template void Hessian(const Pieces&, ConstMatrix<float>, Matrix<float>);
template void Hessian(const Pieces&, ConstMatrix<double>, Matrix<double>);

}  // namespace uat
