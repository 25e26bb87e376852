#!/bin/bash
# wine.sh WINDOWS LINUX: runs the tests of a Windows build under Wine, and passes files between it
# and a Linux build, in both directions if it has the whole library.
set -euo pipefail

windows=$(realpath "$1") linux=$(realpath "$2")/tests/portable
# Wine turns a file's name into UTF-16 by the locale.
export WINEPREFIX=${WINEPREFIX:-$(dirname "$windows")/wine} WINEDEBUG=-all LC_ALL=C.UTF-8
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Otherwise the first test would start Wine's services, and CTest would wait for them to end.
mkdir -p "$WINEPREFIX"
wineserver --persistent=10 || true # it is running already
wineboot >/dev/null 2>&1
ctest --test-dir "$windows" --output-on-failure --no-tests=error

cd "$work"
"$linux/exchange_full" write
wine "$windows/exchange_runtime.exe" read
echo "The run-time on Windows agrees with Linux."
[[ -e $windows/exchange_full.exe ]] || exit 0

wine "$windows/exchange_full.exe" read
rm ./*
wine "$windows/exchange_full.exe" write
"$linux/exchange_full" read
"$linux/exchange_runtime" read
echo "Files pass both ways."
