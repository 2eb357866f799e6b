#!/usr/bin/env bash
# Runs libFuzzer on each parser of ours, or on those named. Needs Linux and a C++ compiler.
# Usage: [SECONDS_EACH=300] scripts/fuzz.sh [uci fen epd san pgn notes book network data hash info spsa practice]
# Corpora, logs and any input that fails are kept in target/fuzz/NAME.
set -euo pipefail
cd "$(dirname "$0")/.."
[[ $# -gt 0 ]] || set -- uci fen epd san pgn notes book network data hash info spsa practice

# Only our crate gets counters: libFuzzer reads them all after every run.
mkdir -p target/fuzz
cat > target/fuzz/instrument << 'END'
#!/bin/sh
[ "$CARGO_CRATE_NAME" = spielmann ] || exec "$@"
on=-Cllvm-args=-sanitizer-coverage
exec "$@" -Cpasses=sancov-module $on-level=4 $on-inline-8bit-counters $on-pc-table $on-trace-compares
END
chmod +x target/fuzz/instrument
RUSTFLAGS="--cfg fuzzing" RUSTC_WORKSPACE_WRAPPER=$PWD/target/fuzz/instrument \
    cargo build --locked --target-dir target/fuzz \
    --config=profile.dev.package.{crc32fast,libfuzzer-sys,pest,vampirc-uci}.opt-level=2
fuzzer=$PWD/target/fuzz/debug/spielmann

status=0
for name in "$@"; do
    folder=target/fuzz/$name
    mkdir -p "$folder/corpus"
    if (cd "$folder" && SPIELMANN_FUZZ=$name "$fuzzer" corpus -max_len=2048 -timeout=5 \
        -rss_limit_mb=1024 -max_total_time="${SECONDS_EACH:-300}" > log 2>&1); then
        echo "$name: $(tail -n 1 "$folder/log")"
    else
        echo "$name: FAILED, see $folder/log"
        status=1
    fi
done
exit $status
