#include "kernels/lapack.h"

#include <algorithm>
#include <cstddef>

#include "kernels/openblas.h"

// Fortran sees a row-major matrix as its transpose, so our upper triangle is its lower one. Each
// character argument has a length at the end.
extern "C" {
void dpotrf_(const char* triangle, const int* size, double* matrix, const int* stride, int* info,
             size_t);
void dtrtri_(const char* triangle, const char* diagonal, const int* size, double* matrix,
             const int* stride, int* info, size_t, size_t);
void dtpqrt_(const int* rows, const int* columns, const int* trapezoid, const int* block,
             double* triangle, const int* triangle_stride, double* matrix, const int* stride,
             double* reflectors, const int* reflector_stride, double* work, int* info);
void dtpmqrt_(const char* side, const char* transpose, const int* rows, const int* sides,
              const int* columns, const int* trapezoid, const int* block, const double* matrix,
              const int* stride, const double* reflectors, const int* reflector_stride, double* top,
              const int* top_stride, double* right, const int* right_stride, double* work,
              int* info, size_t, size_t);
void dgelsy_(const int* rows, const int* columns, const int* sides, double* matrix,
             const int* stride, double* right, const int* right_stride, int* pivots,
             const double* cutoff, int* rank, double* work, const int* work_size, int* info);
void dgesvd_(const char* left_job, const char* right_job, const int* rows, const int* columns,
             double* matrix, const int* stride, double* values, double* left,
             const int* left_stride, double* right, const int* right_stride, double* work,
             const int* work_size, int* info, size_t, size_t);
}

namespace uat {

void Syrk(Matrix<const double> rows, Matrix<double> gram, bool add) {
  PrepareOpenBlas();
  cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, rows.columns, rows.rows, 1, rows.data,
              rows.stride, add ? 1 : 0, gram.data, gram.stride);
}

void AddRows(Matrix<const double> rows, const double* factors, std::span<double> sum) {
  PrepareOpenBlas();
  cblas_dgemv(CblasRowMajor, CblasTrans, rows.rows, rows.columns, 1, rows.data, rows.stride,
              factors, 1, 1, sum.data(), 1);
}

bool Factorize(Matrix<double> matrix) {
  PrepareOpenBlas();
  const int size = matrix.rows;
  const int stride = matrix.stride;
  int info = 0;
  dpotrf_("L", &size, matrix.data, &stride, &info, 1);
  return info == 0;
}

void Solve(Matrix<const double> factor, std::span<double> vector) {
  PrepareOpenBlas();
  for (const CBLAS_TRANSPOSE transpose : {CblasTrans, CblasNoTrans}) {
    cblas_dtrsv(CblasRowMajor, CblasUpper, transpose, CblasNonUnit, factor.rows, factor.data,
                factor.stride, vector.data(), 1);
  }
}

double TraceOfInverse(Matrix<double> factor) {
  PrepareOpenBlas();
  const int size = factor.rows;
  const int stride = factor.stride;
  int info = 0;
  dtrtri_("L", "N", &size, factor.data, &stride, &info, 1, 1);
  double trace = 0;
  for (int row = 0; row < size; ++row) {
    trace += cblas_ddot(size - row, factor[row] + row, 1, factor[row] + row, 1);
  }
  return trace;
}

void LeastSquares(Matrix<double> basis, Matrix<double> targets, double cutoff) {
  PrepareOpenBlas();
  const int points = basis.columns;
  const int functions = basis.rows;
  const int sides = targets.rows;
  const int stride = basis.stride;
  const int target_stride = targets.stride;
  std::vector<int> pivots(functions);
  int rank = 0;
  int info = 0;
  const auto call = [&](double* work, int work_size) {
    dgelsy_(&points, &functions, &sides, basis.data, &stride, targets.data, &target_stride,
            pivots.data(), &cutoff, &rank, work, &work_size, &info);
  };
  double wanted = 0;
  call(&wanted, -1);
  std::vector<double> work(static_cast<size_t>(wanted));
  call(work.data(), static_cast<int>(wanted));
}

std::vector<double> RightSingularVectors(Matrix<double> matrix) {
  PrepareOpenBlas();
  const int rows = matrix.columns;
  const int columns = matrix.rows;
  const int stride = matrix.stride;
  const int unused_stride = 1;
  std::vector<double> values(std::min(rows, columns));
  int info = 0;
  const auto call = [&](double* work, int work_size) {
    dgesvd_("O", "N", &rows, &columns, matrix.data, &stride, values.data(), nullptr, &unused_stride,
            nullptr, &unused_stride, work, &work_size, &info, 1, 1);
  };
  double wanted = 0;
  call(&wanted, -1);
  std::vector<double> work(static_cast<size_t>(wanted));
  call(work.data(), static_cast<int>(wanted));
  return info == 0 ? values : std::vector<double>();
}

void SolveUpper(const std::vector<double>& upper, Matrix<double> vectors) {
  PrepareOpenBlas();
  cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, vectors.columns,
              vectors.rows, 1, upper.data(), vectors.columns, vectors.data, vectors.stride);
}

namespace {

// QR of the equations below the penalty, which is a triangle that this form of QR takes at no cost.
// The first of the results is Qᵀ times each target, [targets, functions].
RidgeFactors ReduceWithRidge(Matrix<double> basis, Matrix<double> targets, double ridge) {
  PrepareOpenBlas();
  constexpr int kBlock = 24;
  const int points = basis.columns;
  const int functions = basis.rows;
  const int sides = targets.rows;
  const int stride = basis.stride;
  const int target_stride = targets.stride;
  const int block = std::min(kBlock, functions);
  const int trapezoid = 0;
  std::vector<double> triangle(basis.rows * basis.rows);
  for (int64_t index = 0; index < functions; ++index) triangle[index * (functions + 1)] = ridge;
  std::vector<double> reflectors(block * basis.rows);
  std::vector<double> work(block * std::max(basis.rows, targets.rows));
  std::vector<double> coefficients(targets.rows * basis.rows);
  int info = 0;
  dtpqrt_(&points, &functions, &trapezoid, &block, triangle.data(), &functions, basis.data, &stride,
          reflectors.data(), &block, work.data(), &info);
  dtpmqrt_("L", "T", &points, &sides, &functions, &trapezoid, &block, basis.data, &stride,
           reflectors.data(), &block, coefficients.data(), &functions, targets.data, &target_stride,
           work.data(), &info, 1, 1);
  return {std::move(coefficients), std::move(triangle)};
}

}  // namespace

std::vector<double> RidgeLeastSquares(Matrix<double> basis, Matrix<double> targets, double ridge) {
  auto [coefficients, upper] = ReduceWithRidge(basis, targets, ridge);
  SolveUpper(upper, {coefficients.data(), targets.rows, basis.rows});
  return std::move(coefficients);
}

RidgeFactors FactorizeRidge(Matrix<double> basis, double ridge) {
  const int64_t points = basis.columns;
  std::vector<double> identity(points * points);
  for (int64_t point = 0; point < points; ++point) identity[point * (points + 1)] = 1;
  auto [by_point, upper] = ReduceWithRidge(basis, {identity.data(), points, points}, ridge);
  std::vector<double> orthogonal(by_point.size());
  for (int64_t point = 0; point < points; ++point) {
    for (int64_t function = 0; function < basis.rows; ++function) {
      orthogonal[function * points + point] = by_point[point * basis.rows + function];
    }
  }
  return {std::move(orthogonal), std::move(upper)};
}

}  // namespace uat
