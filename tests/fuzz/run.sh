#!/usr/bin/env bash
# run.sh BUILD_FOLDER [LIBFUZZER OPTIONS]: builds the fuzz targets with clang, and runs each.
set -euo pipefail
out=$(readlink -m "$1/fuzz")
shift
cd "$(dirname "$0")/../.."

fuzz() {
  local name=$1 sources=$2
  shift 2
  mkdir -p "$out/$name.corpus"
  # shellcheck disable=SC2086 # no source has a space in its name
  clang++ -std=c++20 -O1 -g -I. -I/usr/include/utf8cpp -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS \
    "tests/fuzz/$name.cpp" $sources common/{text,files}.cpp -lfmt -o "$out/$name"
  # AddressSanitizer cannot bear every random layout of a recent kernel's.
  setarch -R "$out/$name" -verbosity=0 -print_final_stats=1 -timeout=10 "-artifact_prefix=$out/" "$out/$name.corpus" "$@"
}

fuzz replies "grader/protocol/replies.cpp grader/model/source.cpp" -len_control=0 "$@"
mkdir -p "$out/ptx.corpus"
cp tests/fuzz/seed.ptx "$out/ptx.corpus"
printf '#include "%s"\n' grader/emulator/ptx/*.cpp >"$out/parser.cpp"
fuzz ptx "$out/parser.cpp" -max_len=1000 "$@"
IFS=';' read -ra toolkit < <(sed -n 's/^cuda_includes=//p' "$out/../lib/kit.txt") || true
if ((${#toolkit[@]} > 0)); then
  # The runtime's enumerations take any number that a student gives.
  printf '#include "%s"\n' grader/gpu/*.cpp grader/protocol/orders.cpp | grep -v -e main -e server -e no_host >"$out/session.cpp"
  fuzz orders "$out/session.cpp tests/support/recording_gpu.cpp -isystem ${toolkit[0]} -fno-sanitize=enum" -max_len=200 "$@"
else
  echo "skipped the orders: they need the CUDA Toolkit"
fi
