#!/usr/bin/env bash
# install.sh KIT WARPLAB: follows docs/new-lab.md in a clone, and then installs that in both ways.
set -euxo pipefail
unset WARPLAB_BUILD_DIR
export WARPLAB_CMAKE_FLAGS="${WARPLAB_CMAKE_FLAGS:-} -DWARPLAB_CUDA=OFF"
verdict_is() { [[ $("${@:2}" --json) == *"\"verdict\": \"$1\""* ]]; }

git clone -q "file://$1" "a clone"
cd "a clone"
./warplab new-lab reduction
verdict_is wrong_answer ./warplab check reduction
for file in labs/reduction/solutions/*.cu; do verdict_is accepted ./warplab check reduction "$file"; done
[[ $(git status --short) == '?? labs/reduction/' ]]

cmake --install build --prefix "$PWD/../prefix" >/dev/null
cpack --config build/CPackConfig.cmake -B ../package
cp labs/reduction/solutions/warp_shuffles.cu labs/reduction/reduction.cu
./warplab kit --out ../spoilt 2>../refusal && exit 1
grep 'reduction.cu has been filled in' ../refusal
cd ..
mkdir -p class/ann
cp "a clone"/labs/reduction/reduction.cu class/ann/
cp "a clone"/solutions/conv_sse2/tap_pairs.cpp class/ann/conv_sse2.cpp
rm -rf "a clone"

dpkg -x package/warplab_*.deb unpacked
dpkg -f package/warplab_*.deb Depends | grep 'bubblewrap.*libsqlite3'
printf 'assigned = ["reduction", "conv_sse2"]\nlabs.conv_sse2.calls = 12\n' >course.toml
[[ $(prefix/bin/warplab doctor) == *'bubblewrap works'* ]] || unconfined=yes
for home in prefix unpacked/usr; do
  "$home/bin/warplab" grade class --out "$home/out" --course course.toml ${unconfined:+--no-sandbox}
  [[ $(grep -c ,accepted, "$home/out/grades.csv") == 2 ]]
done
prefix/bin/warplab kit --out copy --course course.toml
[[ -x copy/warplab && -f copy/labs/reduction/reduction.h && ! -e copy/labs/reduction/solutions ]]
