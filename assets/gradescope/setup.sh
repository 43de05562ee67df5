#!/usr/bin/env bash
# Gradescope runs this once, as root, to make its image.
set -euo pipefail
WARPLAB_CMAKE_FLAGS=-DWARPLAB_CUDA=OFF bash /autograder/source/kit/warplab list
chmod -R a+rX,go-w /autograder/source/kit
chmod a+x /autograder /autograder/source
