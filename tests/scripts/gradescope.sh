#!/usr/bin/env bash
# gradescope.sh KIT WARPLAB: runs the autograder's scripts as Gradescope does, with ./autograder at /autograder.
set -euo pipefail
"$2" kit --out . --course course.toml --gradescope
"$2" kit --out copy --course course.toml
mkdir -p autograder/results
unzip -q autograder.zip -d autograder/source
cp autograder/source/run_autograder autograder/
cp "$1/solutions/conv_sse2/tap_by_tap.cpp" autograder/mine.cpp

container() {
  local folder mounts=()
  for folder in /usr /bin /sbin /lib /lib64 /etc; do mounts+=(--ro-bind-try "$folder" "$folder"); done
  # Ubuntu 22.04 has no toml++.
  [[ ! -d /usr/include/toml++ ]] || mounts+=(--tmpfs /usr/include/toml++)
  bwrap "${mounts[@]}" --bind autograder /autograder --proc /proc --dev /dev \
    --perms 1777 --tmpfs /tmp --unshare-pid --unshare-net --cap-add ALL --die-with-parent --chdir /autograder \
    env -i PATH=/usr/bin:/bin "$@"
}
container bash source/setup.sh
container ./run_autograder

# The autograder's kit is the students' copy, less the references.
container source/kit/build/bin/warplab bench conv_sse2 mine.cpp --json >without.json
cp -r copy/references autograder/source/kit/
container source/kit/build/bin/warplab bench conv_sse2 mine.cpp --json >with.json
