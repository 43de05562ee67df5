# shellcheck shell=bash
# For the launcher: sets up the prebuilt checker of a students' copy in the build folder.
: "${root:?}" "${build:?}"

# True if nothing that the checker was built from differs from what `warplab kit` wrote.
matches_prebuilt() {
  grep -E '  ((common|grader|prebuilt)/|labs/[^/]*/(call\.cpp|judge[^/]*|[^/]*\.h)$)' "$root/.kit-files" |
    (cd "$root" && sha256sum --check --status 2>/dev/null)
}

setting() { sed -n "s/^$1=//p" "$build/lib/kit.txt"; }

write_kit_txt() {
  local toolkit=$build/CMakeFiles/toolkit.txt
  mkdir -p "$build/CMakeFiles" && : >"$toolkit"
  [[ ${WARPLAB_CMAKE_FLAGS:-} == *WARPLAB_CUDA=OFF* ]] ||
    bash "$root/cmake/toolkit.sh" "$build/CMakeFiles" >"$toolkit" || return
  printf '%s\n' "root=$root" "compiler=$(command -v "${CXX:-g++}")" "prefixes=$(tr : ';' <<<"${CMAKE_PREFIX_PATH:-}")" |
    cat - "$toolkit" >>"$build/lib/kit.txt"
}

# runner_links RUNNER [SETTING]: a runner is linked here, so it must suit this system's C and C++ libraries.
runner_links() {
  local flags
  IFS=';' read -ra flags <<<"$(setting link_flags);$(setting "${2:-none}")"
  "$(setting compiler)" "$root/grader/runner/link_trial.cpp" -o "$build/CMakeFiles/link_trial" \
    -Wl,--whole-archive "$build/lib/librunner_$1.a" -Wl,--no-whole-archive "$build/lib/libemulator.a" \
    "${flags[@]}" -Wl,--no-gc-sections
}

link_gpu_process() {
  local flags
  IFS=';' read -ra flags <<<"$(setting cuda_link_flags)"
  "$(setting compiler)" -o "$build/bin/gpu_process" "$build/lib/libgpu_process.a" "${flags[@]}" -pthread
}

has_cuda_parts() {
  [[ $(setting runner_release) == "$(setting toolkit_release)" ]] && runner_links cuda cuda_link_flags &&
    runner_links stand_in && runner_links emulated_nvcc && link_gpu_process &&
    [[ $(ldd "$build/bin/known_good" 2>&1) != *'not found'* ]]
}

# The CUDA runners and the GPU process suit only the toolkit that they were compiled with.
build_cuda_parts() (
  local flags includes own=(cupti_clock.o event_clock.o kernels.o lab_buffers.o tensor_map.o)
  IFS=';' read -ra flags <<<"-std=c++20;$(setting every_gpu_flags)"
  IFS=';' read -ra includes <<<"$root;$(setting cuda_includes)"
  [[ -z $(setting cupti) ]] || flags+=(-DWARPLAB_CUPTI)
  cd "$(mktemp -d -p "$build/CMakeFiles")" &&
    printf '#include "%s"\n' "$root"/grader/{runner/stand_in/*,protocol/orders}.cpp >stand_in.cpp &&
    printf '#include "%s"\n' "$root"/grader/{gpu/*,protocol/orders}.cpp >gpu.cpp &&
    printf '#include "%s"\n' "$root"/grader/runner/{emulated/*,stand_in/{copies,device,launches,streams,textures}}.cpp \
      >emulated.cpp &&
    printf '%s\0' gpu.cpp stand_in.cpp emulated.cpp "$root"/grader/runner/cuda/*.{cu,cpp} |
    xargs -0 -n 1 -P "$(nproc)" "$(setting nvcc)" "${flags[@]}" "${includes[@]/#/-I}" -c &&
    "$(setting nvcc)" known_good.o -o "$build/bin/known_good" &&
    cp "$build/lib/librunner_loop.a" librunner_cuda.a && ar rs librunner_cuda.a backend.o errors.o "${own[@]}" &&
    cp "$build/lib/librunner_loop.a" librunner_stand_in.a && ar rs librunner_stand_in.a stand_in.o errors.o &&
    cp "$build/lib/librunner_loop.a" librunner_emulated_nvcc.a && ar rs librunner_emulated_nvcc.a emulated.o &&
    ar rs libgpu_process.a gpu.o "${own[@]}" && mv ./*.a "$build/lib" && link_gpu_process
)

# So that `cmake --build build --target LAB` works, as the handout says. Nothing else needs CMake.
configure_lab_programs() {
  local flags
  command -v cmake >/dev/null || return 0
  read -ra flags <<<"${WARPLAB_CMAKE_FLAGS:-} $(command -v ninja >/dev/null && echo -GNinja)"
  cmake -S "$root" -B "$build" -DWARPLAB_PREBUILT=ON "${flags[@]}" || true
}

# Fails if the checker cannot run here.
set_up_prebuilt() {
  cp -R --remove-destination "$root"/prebuilt/{bin,lib,bundle} "$build" && chmod -R u+w "$build"/{bin,lib,bundle} &&
    (cd "$root/prebuilt" && printf '%s\0' bin/*) | (cd "$build" && xargs -0 chmod +x) &&
    write_kit_txt && "$build/bin/warplab" describe-labs && "$build/bin/inspect" symbols "$build/bin/gpu_probe" &&
    runner_links host && runner_links emulated || return
  [[ -z $(setting nvcc) ]] || has_cuda_parts || build_cuda_parts || return
  configure_lab_programs
}

remove_prebuilt() { (cd "$root/prebuilt" && printf '%s\0' bin/* lib/* bundle/*) | (cd "$build" && xargs -0 rm -f); }
