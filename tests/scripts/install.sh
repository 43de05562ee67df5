#!/usr/bin/env bash
# install.sh KIT WARPLAB: follows docs/new-lab.md in a clone, and then installs that in both ways.
set -euxo pipefail
unset WARPLAB_BUILD_DIR
export WARPLAB_CMAKE_FLAGS="${WARPLAB_CMAKE_FLAGS:-} -DWARPLAB_CUDA=OFF"
verdict_is() { [[ $("${@:2}" --json) == *"\"verdict\": \"$1\""* ]]; }

git clone -q "file://$1" "a clone"
cd "a clone"
./warplab new-lab mirror
verdict_is wrong_answer ./warplab check mirror
for file in labs/mirror/solutions/*.cu; do verdict_is accepted ./warplab check mirror "$file"; done
[[ $(git status --short) == '?? labs/mirror/' ]]

# A lab that is sorted in place and judged whole. At first its judge does not compile, which harms no other lab.
cp -r tests/labs/pair_sort labs/
sed -i 's/Type::i64/Type::i63/' labs/pair_sort/judge.cpp
./warplab check pair_sort 2>../refusal && exit 1
grep 'pair_sort/judge.cpp:[0-9]*:.*i63' ../refusal
verdict_is wrong_answer ./warplab check mirror
cp tests/labs/pair_sort/judge.cpp labs/pair_sort/
verdict_is wrong_answer ./warplab check pair_sort
for file in labs/pair_sort/solutions/*.cu; do verdict_is accepted ./warplab check pair_sort "$file"; done
grep -v 'values\[partner\]' labs/pair_sort/solutions/bitonic.cu >../keys_only.cu
[[ $(./warplab check pair_sort ../keys_only.cu) == *'the pairs are not those that were given'* ]]

cmake --install build --prefix "$PWD/../prefix" >/dev/null
cpack --config build/CPackConfig.cmake -B ../package
cp labs/mirror/solutions/four_each.cu labs/mirror/mirror.cu
./warplab kit --out ../spoilt 2>../refusal && exit 1
grep 'mirror.cu has been filled in' ../refusal
cd ..
mkdir -p class/ann
cp "a clone"/labs/mirror/mirror.cu class/ann/
cp "a clone"/solutions/conv_sse2/tap_pairs.cpp class/ann/conv_sse2.cpp
rm -rf "a clone"

dpkg -x package/warplab_*.deb unpacked
dpkg -f package/warplab_*.deb Depends | grep 'bubblewrap.*libsqlite3'
printf 'assigned = ["mirror", "conv_sse2"]\nlabs.conv_sse2.calls = 12\n' >course.toml
[[ $(prefix/bin/warplab doctor) == *'bubblewrap works'* ]] || unconfined=yes
for home in prefix unpacked/usr; do
  "$home/bin/warplab" grade class --out "$home/out" --course course.toml ${unconfined:+--no-sandbox}
  [[ $(grep -c ,accepted, "$home/out/grades.csv") == 2 ]]
done
prefix/bin/warplab kit --out copy --course course.toml
[[ -x copy/warplab && -f copy/labs/mirror/mirror.h && ! -e copy/labs/mirror/solutions ]]
