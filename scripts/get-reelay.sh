#!/bin/sh
# Usage: get-reelay.sh FOLDER   Puts the C++ headers of Reelay's source package into FOLDER/include.
set -eu
folder=$1
[ ! -d "$folder/include" ] || exit 0
mkdir -p "$folder/work"
trap 'rm -rf "$folder/work"' EXIT
"${PYTHON:-python3}" -m venv "$folder/work/python"
# pip would compile the package only to learn its name. Without the tools for that it stops, with the
# sources unpacked.
TMPDIR=$folder/work "$folder/work/python/bin/python" -m pip download --no-deps --no-binary reelay \
    --no-build-isolation --no-clean --dest "$folder/work" reelay==25.0.0 >"$folder/log" 2>&1 || true
mv "$folder"/work/pip-download-*/reelay*/include "$folder" || { cat "$folder/log" >&2 && exit 1; }
