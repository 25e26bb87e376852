#!/bin/bash
# dependencies.sh LIBRARY: the library has the version 1 in its name, and needs only the C and C++ run-times.
set -euo pipefail

headers=$(objdump --private-headers "$1")
diff <(basename "${1%.so*}.so.1") <(awk '$1 == "SONAME" {print $2}' <<<"$headers")

needed=$(awk '$1 == "NEEDED" {print $2}' <<<"$headers")
if grep -vE '^(libc|libm|libpthread|libdl|libstdc\+\+|libgcc_s|ld-linux.*)\.so' <<<"$needed"; then
  echo "The library must not need the libraries above."
  exit 1
fi

# A Fortran object without the marker would make every host's stack executable.
if grep -A 1 ' STACK ' <<<"$headers" | grep 'flags rwx'; then
  echo "The library must not ask for an executable stack."
  exit 1
fi
