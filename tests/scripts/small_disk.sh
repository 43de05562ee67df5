#!/usr/bin/env bash
# small_disk.sh FOLDER: mounts 24 MiB there in a namespace of its own, prints its process id, and waits to be killed.
set -euo pipefail
[[ $# == 2 ]] || exec unshare --mount "$0" "$1" inside
mount -t tmpfs -o size=24m tmpfs "$1"
echo $$
exec sleep infinity
