// OpenBLAS's declarations. With UAT_SCIPY_BLAS they are those of SciPy's build, which goes beside
// the library on Windows, is uat's alone, and has a prefix on every name.
#pragma once

#include <cblas.h>

#if defined(UAT_SCIPY_BLAS)
#define cblas_ddot scipy_cblas_ddot
#define cblas_dgemm scipy_cblas_dgemm
#define cblas_dgemv scipy_cblas_dgemv
#define cblas_dsyrk scipy_cblas_dsyrk
#define cblas_dtrsm scipy_cblas_dtrsm
#define cblas_dtrsv scipy_cblas_dtrsv
#define cblas_sgemm scipy_cblas_sgemm
#define dgelsy_ scipy_dgelsy_
#define dgesvd_ scipy_dgesvd_
#define dpotrf_ scipy_dpotrf_
#define dtpmqrt_ scipy_dtpmqrt_
#define dtpqrt_ scipy_dtpqrt_
#define dtrtri_ scipy_dtrtri_
#define openblas_get_config scipy_openblas_get_config
#define openblas_set_num_threads scipy_openblas_set_num_threads
#endif

namespace uat {

// Comes before any computing in OpenBLAS, and keeps a copy of our own to the calling thread. This
// cannot be done during load, when OpenBLAS would wait for threads that the loader holds back.
inline void PrepareOpenBlas() {
#if defined(UAT_SCIPY_BLAS)
  [[maybe_unused]] static const bool prepared = (openblas_set_num_threads(1), true);
#endif
}

}  // namespace uat
