#!/bin/bash
# macos.sh PYTHON FOLDER [PROCESSOR...]: cross-compiles the run-time and its tests for macOS, with
# the Clang and libc++ of the Python package ziglang. Nothing is run.
set -euo pipefail

source=$(realpath "$(dirname "$0")/../..")
zig=$("$1" -c 'import ziglang; print(ziglang.__path__[0])')/zig
folder=$(realpath "$2")
shift 2
(($#)) || set -- aarch64 x86_64

for processor in "$@"; do
  build=$folder/macos-$processor
  mkdir -p "$build/tools"
  for tool in cc c++ ar ranlib; do
    # Zig would add checks to the unoptimised tests, and not link their library.
    [[ $tool == c* ]] && flags="-target $processor-macos -fno-sanitize=undefined" || flags=
    printf '#!/bin/sh\nexec "%s" %s %s "$@"\n' "$zig" "$tool" "$flags" >"$build/tools/$tool"
    chmod +x "$build/tools/$tool"
  done
  cmake -S "$source" -B "$build" -DUAT_RUNTIME_ONLY=ON -DUAT_FORTRAN=OFF -DCMAKE_SYSTEM_NAME=Darwin \
    -DCMAKE_SYSTEM_PROCESSOR="$processor" -DCMAKE_C_COMPILER="$build/tools/cc" \
    -DCMAKE_CXX_COMPILER="$build/tools/c++" -DCMAKE_AR="$build/tools/ar" \
    -DCMAKE_RANLIB="$build/tools/ranlib" -DCMAKE_INSTALL_NAME_TOOL=true -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
  cmake --build "$build" -j "${JOBS:-2}"
  ls -lL "$build/libuat_runtime.dylib"
done
