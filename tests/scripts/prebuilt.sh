#!/usr/bin/env bash
# prebuilt.sh KIT WARPLAB: uses a students' copy as it comes from a course system, which loses the files' modes.
set -euxo pipefail
unset WARPLAB_BUILD_DIR WARPLAB_CMAKE_FLAGS
verdict_is() { [[ $("${@:2}" --json) == *"\"verdict\": \"$1\""* ]]; }

"$2" kit --out copy --course course.toml
mv copy "my labs"
cd "my labs"
find . -type f -exec chmod a-x {} +
verdict_is wrong_answer bash warplab check vector_add
verdict_is accepted bash warplab check vector_add "$1/solutions/vector_add/thread_per_element.cu"
verdict_is rule_violation bash warplab check conv_sse2 "$1/solutions/conv_scalar/nested_loops.cpp"
[[ $(bash warplab check vector_add "$1/solutions/vector_add/mistakes/no_bounds_guard.cu") == *' // <--'* ]]
[[ $(bash warplab explain vector_add "$1/solutions/vector_add/thread_per_element.cu") == *'drawn in'* ]]
[[ -z $(find build -name '*.cxx.o' -o -name '*.cpp.o' -o -name backend.o) ]]
grep -q conv_sse2.cpp labs/compile_commands.json

bash warplab grade class --out out 2>refusal && exit 1
grep "instructor's command" refusal

# The handout's way into gdb.
cmake --build build --target conv_sse2
[[ $(build/conv_sse2 2>&1) == *'conv_sse2: wrong_answer'* ]]

# With a toolkit other than the instructor's, only the CUDA parts are compiled.
grep -q '^nvcc=' build/lib/kit.txt || exit 0
rm build/bin/gpu_process
sed -i 's/^runner_release=.*/runner_release=11.0/' prebuilt/lib/kit.txt
sed -i "s|.*  prebuilt/lib/kit.txt|$(sha256sum prebuilt/lib/kit.txt)|" .kit-files
verdict_is accepted bash warplab check vector_add "$1/solutions/vector_add/thread_per_element.cu"
# A GPU would accept the file even if the emulator's runner could not be linked.
verdict_is accepted bash warplab check vector_add "$1/solutions/vector_add/thread_per_element.cu" --device emulated
[[ -f build/launcher.prebuilt && -n $(find build -name backend.o) ]]
[[ $(build/bin/gpu_process 2>&1 </dev/null; echo "status $?") == "status 0" ]]
cmake --build build --target vector_add
