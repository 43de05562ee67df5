#!/usr/bin/env bash
# toolkit.sh SCRATCH_FOLDER: looks for a CUDA Toolkit of version 12 or later that works with this system's g++.
# It prints name=value lines, with ; between the items of a list, and nothing if there is no nvcc.
set -euo pipefail

nvcc=${CUDACXX:-$(PATH=$PATH:/usr/local/cuda/bin command -v nvcc || true)}
[[ -n $nvcc ]] || exit 0

probe=$1/cuda_probe
printf 'static_assert(__CUDACC_VER_MAJOR__ >= 12, "older than CUDA 12");\nint main() {}\n' >"$probe.cu"
if ! complaint=$("$nvcc" -std=c++20 -c "$probe.cu" -o "$probe.o" 2>&1); then
  echo "nvcc_complaint=$nvcc cannot compile an empty program here: $(grep -m1 -E 'error|fatal' <<<"$complaint" || true)"
  exit
fi

# nvcc's own folders come first. Debian's package keeps the libraries among the system's.
plan=$("$nvcc" -dryrun "$probe.cu" 2>&1)
mapfile -t folders < <(grep -E '^#\$ (INCLUDES|LIBRARIES)=' <<<"$plan" | grep -oP '"-[IL]\K[^"]*' | grep -v /stubs)
# What is called nvcc may be a script that starts the real one, so only nvcc knows where the toolkit is.
nvcc_folder=$(sed -n 's/^#\$ _HERE_=//p' <<<"$plan")
toolkit=$(dirname "$(realpath "$nvcc_folder")")
IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
for prefix in "$toolkit" "$toolkit/extras/CUPTI" "${prefixes[@]}" /usr/local /usr; do
  folders+=("$prefix"/{include,lib64,lib,"lib/$HOSTTYPE-linux-gnu"})
done

folder_of() {
  local folder
  for folder in "${folders[@]}"; do
    [[ -e $folder/$1 ]] && realpath "$folder" && return
  done
}

if ! runtime=$(folder_of libcudart_static.a); then
  echo "nvcc_complaint=$nvcc has no libcudart_static.a"
  exit
fi
link_flags="$runtime/libcudart_static.a;-L$runtime;-Wl,-rpath,$runtime;-ldl;-lrt"
includes=$(folder_of cuda_runtime.h)
if cupti=$(folder_of libcupti.so) && cupti_include=$(folder_of cupti.h); then
  link_flags+=";$cupti/libcupti.so;-Wl,-rpath,$cupti"
  includes+=";$cupti_include"
  echo cupti=ON
fi

# Machine code for each generation of GPUs, all from the PTX for the oldest, which also serves newer ones.
mapfile -t codes < <("$nvcc" --list-gpu-code | sort -V)
oldest=${codes[0]#sm_}
generations=$(printf '%s\n' "${codes[@]}" | grep -E "0$|^sm_$oldest$" | paste -sd,)

echo "nvcc=$(command -v "$nvcc")"
echo "nvcc_folder=$nvcc_folder"
echo "toolkit_release=$("$nvcc" --version | grep -oP 'release \K[0-9.]*')"
echo "gpu_codes=$(IFS=';' && echo "${codes[*]}")"
echo "cuda_link_flags=$link_flags"
echo "cuda_includes=$includes"
echo "every_gpu_flags=-arch=compute_$oldest;-code=$generations,compute_$oldest;-Wno-deprecated-gpu-targets"
