#!/usr/bin/env bash
# Checks that each program's bench count is that of the newest commit with a "Bench:" line.
# Usage: scripts/check-bench.sh PROGRAM...
set -euo pipefail

wanted=$(git log -1 --format=%B --grep='^Bench: ' 2> /dev/null | sed -n 's/^Bench: //p' || true)
[[ -n $wanted ]] || echo "No Bench line in the history; the programs need only agree." >&2
for program in "$@"; do
    count=$("$program" bench | cut -d ' ' -f 1)
    if [[ $count != "${wanted:=$count}" ]]; then
        echo "$program searches $count nodes, not $wanted" >&2
        exit 1
    fi
done
