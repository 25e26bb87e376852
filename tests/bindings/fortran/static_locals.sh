#!/bin/bash
# static_locals.sh SOURCES LIBRARY: the module is safe for threads under a compiler that makes local
# variables static wherever the standard lets it, as gfortran does with -fno-automatic.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

for name in status declarations text errors options categories network fit approximate uat; do
  "$FC" -std=f2008 -fno-automatic -c "$1/$name.f90"
done

"$FC" -fopenmp "$here/threads_test.f90" ./*.o "$2" -Wl,-rpath,"$(dirname "$2")" -o threads
./threads

# Static locals are in .bss. gfortran's jump tables and constant arrays are elsewhere.
if nm ./*.o | grep ' b '; then
  echo "Threads would share the variables above."
  exit 1
fi
