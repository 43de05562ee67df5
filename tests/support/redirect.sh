#!/bin/sh
# redirect.sh FILE COMMAND...: runs the command with its standard output in the file,
# and its standard input from the file that WARPLAB_TEST_INPUT names.
file=$1
shift
exec "$@" >"$file" <"${WARPLAB_TEST_INPUT:-/dev/null}"
