#!/usr/bin/env bash
# Checks that each room of grader/ includes only the rooms before it in WARPLAB_ROOMS, and that common/ includes none.
set -euo pipefail
cd "${1:-$(dirname "$0")/../..}"

read -ra rooms < <(sed -nE 's/^set\(WARPLAB_ROOMS (.*)\)$/\1/p' grader/CMakeLists.txt)
status=0
for folder in grader/*/; do
  [[ " ${rooms[*]} " == *" $(basename "$folder") "* ]] && continue
  echo "$folder is not in WARPLAB_ROOMS, in grader/CMakeLists.txt"
  status=1
done

if grep -rn '^#include "grader/' common; then status=1; fi
allowed=
for room in "${rooms[@]}"; do
  allowed+=${allowed:+|}$room
  if grep -rnP "^#include \"grader/(?!($allowed)/)" "grader/$room"; then status=1; fi
done
((status == 0)) || echo "An include may only name its own room, or one that comes before it in docs/architecture.md."
exit "$status"
