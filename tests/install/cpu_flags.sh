#!/bin/bash
# The kernels compile when a user's flags name a CPU, which changes what Highway picks for them.
# This needs the AArch64 cross compiler, and `make ports` runs it.
set -euo pipefail

cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# compile_with PRESET FLAGS. Nothing is linked, so it needs no BLAS, and no code is generated.
compile_with() {
  echo "Compiling the kernels with $2"
  cmake --preset "$1" -B "$work/$1" -DBUILD_TESTING=OFF -DUAT_FORTRAN=OFF -DUAT_SYSTEM_BLAS=ON \
    -DUAT_SHARED_OPENBLAS=unused -DUAT_CBLAS_INCLUDE_DIR=. -DCMAKE_CXX_FLAGS="$2" \
    -DCMAKE_CXX_FLAGS_RELEASE=-fsyntax-only --no-warn-unused-cli >/dev/null
  cmake --build "$work/$1" --target uat_simd_Baseline uat_row_Baseline >/dev/null
}

compile_with aarch64 -mcpu=neoverse-v1
compile_with aarch64 -march=armv9-a
compile_with aarch64 "-mcpu=a64fx -msve-vector-bits=512"
compile_with release -march=x86-64-v2
compile_with release -march=znver3
compile_with release -march=sapphirerapids
