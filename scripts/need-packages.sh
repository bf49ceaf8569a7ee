#!/bin/sh
# Usage: need-packages.sh [--check] GROUP...   Installs the Debian packages of these groups that are
# missing, saying which. On another system, or with --check, it prints what is missing and fails.
set -eu

# Each package with a test for what we use of it, so that a copy from elsewhere counts too.
has() { command -v "$1" >/dev/null; }
has_library() { "${PKG_CONFIG:-pkg-config}" --exists "$1" 2>/dev/null; }
# The second argument is a pkg-config name that may say where the header is.
has_header() {
    flags=$("${PKG_CONFIG:-pkg-config}" --cflags "${2:-}" 2>/dev/null) || flags=
    # shellcheck disable=SC2086 # the flags are meant to split
    echo "#include <$1>" | ${CC:-cc} ${CPPFLAGS:-} $flags -E - >/dev/null 2>&1
}
has_version() { { echo "$2"; "$1" --version 2>/dev/null | sed -n '1s/.* //p'; } | sort -CV && has "$1"; }
need() {
    package=$1
    shift
    "$@" && return
    missing="$missing $package"
    case $1 in
    has_header) what="the header $2" ;;
    has_version) what="$2 $3 or later" ;;
    has | has_library) what=$2 ;;
    *) what=$package ;;
    esac
    causes="$causes
    $what (Debian's $package)"
}

compiler() {
    need build-essential has_header stdio.h
    need pkg-config has "${PKG_CONFIG:-pkg-config}"
    need flex has flex
    need bison has_version bison 3.6
    need libjansson-dev has_header jansson.h jansson
    need libexpat1-dev has_header expat.h expat
    need zlib1g-dev has_header zlib.h zlib
    need libcsv-dev has_header csv.h
}

images() {
    need libstb-dev has_header stb_image.h stb
    has_header stb_image_resize2.h stb || need libstb-dev has_header stb_image_resize.h stb
}

build() {
    compiler
    images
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
    need time test -x /usr/bin/time
    need curl has curl
}

gpu() {
    need python3-pytest has pytest
    need python3-venv python3 -c 'import ensurepip'
    need g++ has g++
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
timescales() {
    need g++ has g++
    need gcc-arm-none-eabi has arm-none-eabi-gcc
    need libboost-dev has_header boost/version.hpp
}
cache() { need ccache has ccache; }
video() { need ffmpeg has ffmpeg; }
download() { need curl has curl; }
fashion() { need dataset-fashion-mnist test -d /usr/share/datasets/fashion-mnist; }

missing= causes= only_check=
[ "$1" != --check ] || { only_check=yes && shift; }
for group; do
    $group
done
[ -n "$missing" ] || exit 0

if [ -n "$only_check" ] || ! has apt-get; then
    echo "These are missing:$causes" >&2
    exit 1
fi
echo "Installing missing Debian packages:$missing" >&2
[ "$(id -u)" = 0 ] && as_root= || as_root=sudo
$as_root apt-get update -qq
# shellcheck disable=SC2086 # the list is meant to split
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
