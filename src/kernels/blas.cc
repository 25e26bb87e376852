#include "kernels/blas.h"

#include "kernels/openblas.h"
#include "kernels/simd.h"

namespace uat {
namespace {

// On AVX-512, OpenBLAS multiplies in place, with no packing, up to this many multiply-adds. Its
// kernel holds four vectors by six rows in registers. So we cut a product into panels of the right
// factor that are four vectors wide and stay in the nearer caches, and sweep the rows past each.
constexpr int64_t kInPlaceWork = 1'000'000;
constexpr int64_t kPanelBytes = 256;
constexpr int64_t kPanelDepth = 256;
constexpr int64_t kRegisterRows = 6;

template <class T>
void CallGemm(Factor<T> left, Matrix<const T> right, Matrix<T> product, Update update) {
  PrepareOpenBlas();
  const auto call = [&](auto gemm) {
    gemm(CblasRowMajor, left.transposed ? CblasTrans : CblasNoTrans, CblasNoTrans, product.rows,
         product.columns, right.rows, 1, left.stored.data, left.stored.stride, right.data,
         right.stride, update == Update::kAdd ? 1 : 0, product.data, product.stride);
  };
  if constexpr (std::is_same_v<T, float>) {
    call(cblas_sgemm);
  } else {
    call(cblas_dgemm);
  }
}

}  // namespace

bool GemmPacks() { return !kPrivateBlas || simd_target != SimdTarget::kAvx512; }

template <class T>
void Gemm(Factor<T> left, ConstMatrix<T> right, Matrix<T> product, Update update) {
  if (GemmPacks()) {
    CallGemm(left, right, product, update);
    return;
  }
  constexpr int64_t kWidth = kPanelBytes / sizeof(T);
  constexpr int64_t kRows = kInPlaceWork / (kWidth * kPanelDepth) / kRegisterRows * kRegisterRows;
  const int64_t depth = CeilDivide(right.rows, CeilDivide(right.rows, kPanelDepth));
  for (int64_t column = 0; column < product.columns; column += kWidth) {
    for (int64_t inner = 0; inner < right.rows; inner += depth) {
      const Matrix<const T> panel = right.Rows(inner, depth).Columns(column, kWidth);
      for (int64_t row = 0; row < product.rows; row += kRows) {
        CallGemm(left.Rows(row, kRows).Columns(inner, depth), panel,
                 product.Rows(row, kRows).Columns(column, kWidth),
                 inner == 0 ? update : Update::kAdd);
      }
    }
  }
}

template void Gemm(Factor<float>, ConstMatrix<float>, Matrix<float>, Update);
template void Gemm(Factor<double>, ConstMatrix<double>, Matrix<double>, Update);

std::string DescribeBlas() {
  // OpenBLAS writes this into one static buffer, anew on each call.
  static const std::string description = openblas_get_config();
  return description;
}

}  // namespace uat
