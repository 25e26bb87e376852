#!/bin/bash
# windows_wheel.sh BUILD DESTINATION: makes the wheel for Windows from a cross-compiled build, as
# `make windows` does. It needs a `python` with pip and wheel.
set -euo pipefail

source=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The package without a library, to which the two DLLs and OpenBLAS's licences are added.
SKBUILD_WHEEL_CMAKE=false python -m pip wheel --quiet --no-deps --wheel-dir "$work/bare" "$source"
python -m wheel unpack --dest "$work/open" "$work"/bare/*.whl
package=$(echo "$work"/open/*)
x86_64-w64-mingw32-strip -o "$package/uat/uat.dll" "$1/uat.dll"
cp "$1/scipy_openblas.dll" "$package/uat"
cp "$1"/../windows-openblas/*.dist-info/licenses/LICENSE.txt \
  "$(echo "$package"/*.dist-info)/licenses/scipy-openblas.txt"
sed -i -e 's/^Tag: .*/Tag: py3-none-win_amd64/' -e 's/^Root-Is-Purelib: .*/Root-Is-Purelib: false/' \
  "$package"/*.dist-info/WHEEL
mkdir -p "$2"
python -m wheel pack --dest-dir "$2" "$package"
