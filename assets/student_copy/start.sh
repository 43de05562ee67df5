#!/bin/sh
# Starts the program of this name in ../bundle, with the libraries that lie beside it in place of the system's.
here=${0%/*}
exec "$here/ld.so" --library-path "$here/../bundle" "$here/../bundle/${0##*/}" "$@"
