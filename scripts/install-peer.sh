#!/bin/sh
# Usage: install-peer.sh FOLDER PACKAGE...   Installs conda-forge packages into an environment.
set -eu
folder=$1
shift
if [ -d "$folder/conda-meta" ]; then action="install --freeze-installed"; else action=create; fi
for tool in micromamba mamba conda; do
    if command -v $tool >/dev/null; then
        echo "Installing into $folder: $*" >&2
        exec $tool $action --yes --quiet --prefix "$folder" --override-channels -c conda-forge "$@"
    fi
done
echo "Install micromamba or conda to fetch $*, or set SPOT_BIN or TORCH_PYTHON." >&2
exit 1
