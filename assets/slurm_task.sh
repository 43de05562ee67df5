#!/bin/sh
# Runs the grade command that it is given. A task of an array grades only its own share.
exec "$@" ${SLURM_ARRAY_TASK_ID:+--share "$SLURM_ARRAY_TASK_ID"}
