#!/usr/bin/env bash
# Checks a program's bench count against the newest commit with a "Bench:" line. Other builds, which
# may be unoptimised, must agree with that program on a shorter bench.
# Usage: scripts/check-bench.sh PROGRAM [OTHER...]
set -euo pipefail

count() { "$1" "bench ${2-}" | cut -d ' ' -f 1; }
expect() { [[ $2 == "$3" ]] || { echo "$1 searches $2 nodes, not $3" >&2; exit 1; }; }

wanted=$(git log -1 --format=%B --grep='^Bench: ' | sed -n 's/^Bench: //p')
[[ -n $wanted ]] || { echo "no commit has a Bench line; is the clone shallow?" >&2; exit 1; }
expect "$1" "$(count "$1")" "$wanted"
short=$(count "$1" 7)
for other in "${@:2}"; do
    expect "$other" "$(count "$other" 7)" "$short"
done
