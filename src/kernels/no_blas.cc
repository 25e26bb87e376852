// Takes the place of blas.cc in the run-time library, whose products all have padded matrices.
#include "kernels/blas.h"
#include "kernels/simd.h"

namespace uat {

bool GemmPacks() { return false; }

template <class T>
void Gemm(Factor<T> left, ConstMatrix<T> right, Matrix<T> product, Update update) {
  Simd<T>().multiply(left, right, product, update);
}

template void Gemm(Factor<float>, ConstMatrix<float>, Matrix<float>, Update);
template void Gemm(Factor<double>, ConstMatrix<double>, Matrix<double>, Update);

std::string DescribeBlas() { return "none"; }

}  // namespace uat
