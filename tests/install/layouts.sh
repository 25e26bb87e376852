#!/bin/bash
# layouts.sh SOURCE: configuring finds OpenBLAS where Fedora, conda and Homebrew put it, and fetches
# the headers that it lacks. The files and repositories are stand-ins, so nothing is compiled.
set -euo pipefail

source=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset CONDA_PREFIX HOMEBREW_PREFIX CMAKE_PREFIX_PATH

# configure ROOT ARGUMENTS...: libraries and headers are found only under ROOT.
configure() {
  cmake -S "$source" -B "$work/build" -DBUILD_TESTING=OFF -DUAT_FORTRAN=OFF -U 'UAT_*BLAS*' \
    -DCMAKE_FIND_ROOT_PATH="$work/$1" -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY \
    -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY "${@:2}" >"$work/log" 2>&1 || { cat "$work/log"; exit 1; }
}

# Each file has what check_openblas.cmake looks for.
create() {
  for file in "$@"; do
    mkdir -p "$(dirname "$work/$file")"
    printf 'OpenBLAS 0.3.29\ndgelsy_\n' >"$work/$file"
  done
}

expect() {
  grep -q "^$1:[A-Z]*=$work/$2\$" "$work/build/CMakeCache.txt" && return
  echo "$1 should be $2:" && grep "^$1:" "$work/build/CMakeCache.txt"
  exit 1
}

# Reference BLAS has a cblas.h too, and the plain libopenblas is not safe for threads.
create fedora/usr/include/{cblas.h,openblas/{cblas,openblas_config}.h} \
  fedora/usr/lib64/lib{openblas,openblasp,openblaso}.{a,so} fedora/usr/lib64/libgfortran.a
echo 'set_property(GLOBAL PROPERTY FIND_LIBRARY_USE_LIB64_PATHS ON)' >"$work/lib64.cmake"
configure fedora -DCMAKE_PROJECT_INCLUDE="$work/lib64.cmake"
expect UAT_CBLAS_INCLUDE_DIR fedora/usr/include/openblas
expect UAT_STATIC_OPENBLAS fedora/usr/lib64/libopenblasp.a

create conda/env/{include/{cblas,openblas_config}.h,lib/libopenblas.{a,so}}
CONDA_PREFIX=/env configure conda
expect UAT_CBLAS_INCLUDE_DIR conda/env/include
expect UAT_STATIC_OPENBLAS conda/env/lib/libopenblas.a

keg=brew/opt/homebrew/opt/openblas
create $keg/{include/{cblas,openblas_config}.h,lib/libopenblas.so}
configure brew -DUAT_SYSTEM_BLAS=ON
expect UAT_CBLAS_INCLUDE_DIR $keg/include
expect UAT_SHARED_OPENBLAS $keg/lib/libopenblas.so

# repository NAME TAG FILE
repository() {
  create "github/$1/$3"
  git -C "$work/github/$1" init --quiet
  git -C "$work/github/$1" add .
  git -C "$work/github/$1" -c user.name=test -c user.email=test@localhost commit --quiet -m Headers
  git -C "$work/github/$1" tag "$2"
}

# The run-time needs no BLAS. Git is sent to the stand-ins, and may use no network.
command -v git >/dev/null || exit 0
repository google/highway.git 1.0.3 hwy/highway.h
repository nlohmann/json.git v3.11.2 include/nlohmann/json.hpp
export GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1 \
  GIT_CONFIG_KEY_0="url.file://$work/github/.insteadOf" GIT_CONFIG_VALUE_0=https://github.com/
configure nothing -DUAT_RUNTIME_ONLY=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
  -DUAT_HIGHWAY_INCLUDE_DIR= -DUAT_JSON_INCLUDE_DIR=
test -f "$work/build/_deps/uat_hwy-src/hwy/highway.h"
grep -q uat_hwy-src "$work/build/compile_commands.json"
grep -q uat_nlohmann-src/include "$work/build/compile_commands.json"
