#!/bin/sh
# Usage: get-mnist.sh URL FOLDER   Downloads MNIST (LeCun, Cortes and Burges) and checks it.
# The sums are of the unzipped files, because mirrors differ in how they compress them.
set -eu
url=$1
folder=$2
draft=$folder.partial
mkdir -p "$draft"
trap 'rm -rf "$draft"' EXIT

while read -r sum name; do
    echo "Downloading $url/$name.gz" >&2
    curl --fail --silent --show-error --location --output "$draft/$name.gz" "$url/$name.gz"
    if [ "$(gzip -dc "$draft/$name.gz" | md5sum)" != "$sum  -" ]; then
        echo "$url/$name.gz is not MNIST: its checksum differs. Set MNIST_URL to another mirror." >&2
        exit 1
    fi
done <<SUMS
6bbc9ace898e44ae57da46a324031adb train-images-idx3-ubyte
a25bea736e30d166cdddb491f175f624 train-labels-idx1-ubyte
2646ac647ad5339dbf082846283269ea t10k-images-idx3-ubyte
27ae3e4e09519cfbb04c329615203637 t10k-labels-idx1-ubyte
SUMS

mkdir -p "$folder"
mv "$draft"/*.gz "$folder"
echo "MNIST is in $folder" >&2
