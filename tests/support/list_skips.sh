#!/bin/sh
# list_skips.sh FILE: says why tests were skipped, and moves the list to FILE.last.
touch "$1"
mv "$1" "$1.last"
[ -s "$1.last" ] || exit 0
echo "Tests skipped, by reason:"
sort "$1.last" | uniq -c
