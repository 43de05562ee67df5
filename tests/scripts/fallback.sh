#!/usr/bin/env bash
# fallback.sh KIT WARPLAB: uses a students' copy whose prebuilt checker is for another kind of machine.
set -euxo pipefail
"$2" kit --out copy --course course.toml
cd copy
echo "not for this processor" >prebuilt/bundle/warplab
sed -i "s|.*  prebuilt/bundle/warplab|$(sha256sum prebuilt/bundle/warplab)|" .kit-files

unset WARPLAB_BUILD_DIR
export WARPLAB_CMAKE_FLAGS="${WARPLAB_CMAKE_FLAGS:-} -DWARPLAB_CUDA=OFF"
./warplab check vector_add "$1/solutions/vector_add/thread_per_element.cu" 2>said
grep 'does not run on this machine' said
./warplab list 2>said
[[ ! -s said ]]
