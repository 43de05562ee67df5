#!/bin/sh
# list_skips.sh FILE: says why tests were skipped, and empties the list.
[ -s "$1" ] || exit 0
echo "Tests skipped, by reason:"
sort "$1" | uniq -c
rm "$1"
