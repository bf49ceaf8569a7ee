#!/bin/sh
# Usage: install-peer.sh FOLDER PACKAGE...   Installs conda-forge packages into a new environment.
set -eu
folder=$1
shift
for tool in micromamba mamba conda; do
    if command -v $tool >/dev/null; then
        echo "Installing into $folder: $*" >&2
        exec $tool create --yes --quiet --prefix "$folder" --override-channels -c conda-forge "$@"
    fi
done
echo "Install micromamba or conda to fetch $*, or set SPOT_BIN or TORCH_PYTHON." >&2
exit 1
