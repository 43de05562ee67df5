#!/usr/bin/env bash
# slurm.sh KIT WARPLAB: grades ./class on a one-node cluster.
set -euxo pipefail
# shellcheck source=tests/scripts/slurm_cluster.bash
source "$(dirname "$0")/slurm_cluster.bash"

"$2" grade class --out out --course course.toml --slurm >report 2>progress &
grading=$!
await grep -q 'checked 1' out/slurm/task-0.log
array=$(grep -oP 'Slurm job \K\d+' progress)
scancel "${array}_2"
scontrol requeue "${array}_0"
wait $grading

grep 'The page is' report
grep REQUEUE out/slurm/task-0.log
# The last job checked the cancelled task's two files, and no others.
grep 'checked 2 of 2' out/slurm/warplab-after-*.log
scontrol shutdown
