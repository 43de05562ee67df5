#!/usr/bin/env bash
# with_slurm.sh PROGRAM ARGUMENT…: runs it beside a one-node cluster.
set -euxo pipefail
# shellcheck source=tests/scripts/slurm_cluster.bash
source "$(dirname "$0")/slurm_cluster.bash"

"$@"
scontrol shutdown
