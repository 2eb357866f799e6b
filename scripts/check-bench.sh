#!/usr/bin/env bash
# Checks a program's bench count against the newest commit with a "Bench:" line. Other builds, which
# may be unoptimised, must agree with that program on a shorter bench.
# Usage: scripts/check-bench.sh PROGRAM [OTHER...]
set -euo pipefail

count() { "$1" "bench ${2-}" | cut -d ' ' -f 1; }
expect() { [[ $2 == "$3" ]] || { echo "$1 searches $2 nodes, not $3" >&2; exit 1; }; }

wanted=$(git log -1 --format=%B --grep='^Bench: ' 2> /dev/null | sed -n 's/^Bench: //p' || true)
if [[ -n $wanted ]]; then
    expect "$1" "$(count "$1")" "$wanted"
else
    echo "There is no Bench line in the history to check." >&2
fi
short=$(count "$1" 7)
for other in "${@:2}"; do
    expect "$other" "$(count "$other" 7)" "$short"
done
