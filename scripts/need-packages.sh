#!/bin/sh
# Usage: need-packages.sh GROUP...   Installs the Debian packages of these groups that are missing,
# saying which. On another system it prints what to install.
set -eu

# Each package with a test for what we use of it, so that a copy from elsewhere counts too.
has() { command -v "$1" >/dev/null; }
has_library() { "${PKG_CONFIG:-pkg-config}" --exists "$1" 2>/dev/null; }
has_header() { echo "#include <$1>" | ${CC:-cc} -E - >/dev/null 2>&1; }
need() {
    package=$1
    shift
    "$@" || missing="$missing $package"
}

build() {
    need build-essential has_header stdio.h
    need pkg-config has "${PKG_CONFIG:-pkg-config}"
    need flex has flex
    need bison has bison
    need libjansson-dev has_library jansson
    need libexpat1-dev has_library expat
    need zlib1g-dev has_library zlib
    need libstb-dev has_library stb
    need libcsv-dev has_header csv.h
}

tests() {
    need libcmocka-dev has_library cmocka
    need python3 has python3
    need python3-pytest has pytest
    need g++ has g++
    need clang has clang
    need cmake has cmake
    need cppcheck has cppcheck
    need graphviz has dot
    need gcc-arm-none-eabi has arm-none-eabi-gcc
    need gcc-aarch64-linux-gnu has aarch64-linux-gnu-gcc
    need libc6-dev-arm64-cross test -f /usr/aarch64-linux-gnu/include/stdio.h
    need qemu-user has qemu-aarch64
    need git has git
    need curl has curl
}

lint() {
    need libcmocka-dev has_library cmocka
    need clang-format has clang-format
    need clang-tidy has clang-tidy
    need python3-venv python3 -c 'import ensurepip'
}

fuzz() {
    need clang has clang
    need libclang-rt-dev sh -c 'ls "$(clang -print-runtime-dir)"/libclang_rt.fuzzer* >/dev/null 2>&1'
}

bench() { need time test -x /usr/bin/time; }
download() { need curl has curl; }
fashion() { need dataset-fashion-mnist test -d /usr/share/datasets/fashion-mnist; }

missing=
for group; do
    $group
done
[ -n "$missing" ] || exit 0

if ! has apt-get; then
    echo "Install your system's equivalents of these Debian packages:$missing" >&2
    exit 1
fi
echo "Installing missing Debian packages:$missing" >&2
[ "$(id -u)" = 0 ] && as_root= || as_root=sudo
$as_root apt-get update -qq
# shellcheck disable=SC2086 # the list is meant to split
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
