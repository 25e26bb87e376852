#!/bin/bash
# tarball.sh SOURCE BUILD LIBDIR: packs the build, unpacks it somewhere else, and builds programs
# against it through CMake and through pkg-config.
set -euxo pipefail

source=$1 build=$2 libdir=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cpack --config "$build/CPackConfig.cmake" -B "$work/packed"
mkdir prefix
tar -xf packed/uat-*.tar.gz -C prefix --strip-components=1
rm -r packed
test -s prefix/share/doc/uat/NOTICE

expect_xor() {
  "$1" | tee output
  grep -Fx 'largest error 0.028368' output
}

cmake -S "$source/tests/install/consumer" -B consumer -DCMAKE_PREFIX_PATH="$work/prefix"
cmake --build consumer
consumer/round_trip
consumer/predict_runtime
consumer/predict_runtime_static

export PKG_CONFIG_PATH=$work/prefix/$libdir/pkgconfig LD_LIBRARY_PATH=$work/prefix/$libdir
read -ra cflags <<<"$(pkg-config --cflags uat)"
read -ra libs <<<"$(pkg-config --libs uat)"
"$CC" -std=c99 "${cflags[@]}" "$source/docs/examples/xor.c" "${libs[@]}" -lm -o xor
expect_xor ./xor

read -ra runtime <<<"$(pkg-config --cflags --libs --static uat_runtime)"
"$CC" -static "$source/tests/install/consumer/predict.c" "${runtime[@]}" -o predict
./predict

"$CXX" -std=c++17 "${cflags[@]}" -fsyntax-only "$source/docs/examples/sine.cc"
