#!/bin/sh
# redirect.sh FILE COMMAND...: runs the command with its standard output in the file.
file=$1
shift
exec "$@" >"$file"
