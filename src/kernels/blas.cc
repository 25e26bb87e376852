#include "kernels/blas.h"

#include "kernels/openblas.h"
#include "kernels/prefetch.h"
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
// A right factor of more bytes than this does not stay in the second-level cache. Its next panel is
// then prefetched, a part before each few rows. That saves 6% on square layers of 512.
constexpr int64_t kCachedBytes = 512 << 10;
constexpr int64_t kRowsBetweenPrefetches = 2 * kRegisterRows;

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

// `next` is the panel to prefetch, and may be empty.
template <class T>
void SweepPanel(Factor<T> left, Matrix<const T> panel, Matrix<T> product, Update update,
                Matrix<const T> next) {
  constexpr int64_t kMostRows =
      kInPlaceWork / (kPanelBytes / sizeof(T) * kPanelDepth) / kRegisterRows * kRegisterRows;
  const int64_t step = next.rows > 0 ? kRowsBetweenPrefetches : kMostRows;
  int64_t fetched = 0;
  for (int64_t row = 0; row < product.rows; row += step) {
    for (; fetched < std::min(next.rows, next.rows * (row + step) / product.rows); ++fetched) {
      Prefetch(Matrix(next[fetched], 1, next.columns));
    }
    CallGemm(left.Rows(row, step), panel, product.Rows(row, step), update);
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
  const int64_t depth = CeilDivide(right.rows, CeilDivide(right.rows, kPanelDepth));
  const bool is_cached = right.rows * right.columns * int64_t{sizeof(T)} <= kCachedBytes;
  const auto panel = [&](int64_t inner, int64_t column) {
    return column < product.columns ? right.Rows(inner, depth).Columns(column, kWidth)
                                    : Matrix<const T>();
  };
  for (int64_t column = 0; column < product.columns; column += kWidth) {
    for (int64_t inner = 0; inner < right.rows; inner += depth) {
      const Matrix<const T> next =
          inner + depth < right.rows ? panel(inner + depth, column) : panel(0, column + kWidth);
      SweepPanel(left.Columns(inner, depth), panel(inner, column), product.Columns(column, kWidth),
                 inner == 0 ? update : Update::kAdd, is_cached ? Matrix<const T>() : next);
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
