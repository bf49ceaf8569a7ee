#!/bin/sh
# Usage: compile.sh ARGUMENTS...   g++ for CUDA source that is to run in the emulator. Misaligned
# accesses and indices past a table's end, which a GPU may also punish, are trapped. NVRTC takes
# none of g++'s extensions, such as compound literals.
here=$(dirname "$0")
exec "${CXX:-g++}" -std=c++17 -Og -fPIC -fno-exceptions -fno-strict-aliasing -Wall -Wextra -Werror \
    -Wpedantic -Wno-unknown-pragmas -fsanitize=alignment,bounds -fsanitize-undefined-trap-on-error \
    -I"$here" -include "$here/device.cuh" -x c++ "$@" -l:libcuda.so.1
