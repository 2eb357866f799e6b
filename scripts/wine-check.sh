#!/usr/bin/env bash
# Builds Spielmann for Windows and checks under Wine that it keeps users' files whole.
# Needs Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32, and rustup's
# x86_64-pc-windows-gnu target.
set -euo pipefail
cd "$(dirname "$0")/.."

target=x86_64-pc-windows-gnu
work=$PWD/target/wine
program=$work/$target/debug/spielmann.exe
export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml='

build() {
    cargo build --locked --target "$target" --target-dir "$work" --config profile.dev.opt-level=0
    # Wine 8 lacks this library, without which no Rust program starts.
    x86_64-w64-mingw32-gcc -shared -x c - -o "${program%/*}/bcryptprimitives.dll" -ladvapi32 <<'END'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
    return SystemFunction036(data, size);
}
END
}

spielmann() { wine "$program" "$@"; }

# The plies of each game of a file, on one line.
plies() { spielmann replay "$1" --list --json | grep -o '"plies":[0-9]*' | cut -d: -f2 | xargs; }

expect() {
    [[ $1 == "$2" ]] || { echo "expected '$2', but found '$1'"; exit 1; }
}

two_players_share_a_file() {
    local round first
    for round in 1 2 3 4 5; do
        printf '%s\n' e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 |
            spielmann play --two-players --pgn "$round.pgn" > /dev/null &
        first=$!
        printf '%s\n' d4 d5 c4 e6 Nc3 Nf6 Bg5 Be7 |
            spielmann play --two-players --pgn "$round.pgn" > /dev/null
        wait $first
        expect "$(plies "$round.pgn")" "8 8"
    done
}

# The size limit lets the first bytes of the new game through, as a disk that fills up does.
a_failed_append_is_taken_back() {
    local command
    printf '1. e4 {%01000d} *\n' 0 > games.pgn
    cp games.pgn before
    for command in "play --two-players" "match Z:$program Z:$program --nodes 10 --games 2"; do
        # shellcheck disable=SC2086
        (trap '' XFSZ; ulimit -f 1; echo e4 | spielmann $command --pgn games.pgn 2>&1 || echo failed) |
            cat > said
        grep -q 'games.pgn: ' said
        expect "$(tail -1 said)" failed
        cmp games.pgn before
    done
}

a_review_in_place_keeps_links_and_prose() {
    printf '1. e4 e5 *\r\n\r\nMy notes\r\n\r\n[Event "b"]\r\n\r\n1. d4 *\r\n' > games.pgn
    ln games.pgn link.pgn
    spielmann review games.pgn -o link.pgn --force --nodes 50 > /dev/null
    cmp games.pgn link.pgn
    grep -q '%eval' games.pgn
    grep -q $'^My notes\r$' games.pgn
    expect "$(plies games.pgn)" "2 1"
    expect "$(echo *)" "games.pgn link.pgn"
}

a_hard_link_to_the_input_is_the_input() {
    echo '1. e4 *' > games.pgn
    ln games.pgn link.pgn
    spielmann replay games.pgn -o link.pgn --force 2> said || true
    grep -q 'is the input' said
}

# Windows fails a read of a locked file. Wine does not, so this checks that the reader takes its turn.
a_reader_waits_for_the_lock() {
    x86_64-w64-mingw32-gcc -x c - -o hold.exe <<'END'
#include <windows.h>
int main(void) {
    OVERLAPPED start = {0};
    DWORD count;
    HANDLE file = CreateFileA("games.pgn", GENERIC_WRITE, 7, NULL, CREATE_ALWAYS, 0, NULL);
    LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK, 0, MAXDWORD, MAXDWORD, &start);
    WriteFile(file, "1. e4", 5, &count, NULL);
    Sleep(5000);
    return !WriteFile(file, " e5 *", 5, &count, NULL);
}
END
    wine hold.exe &
    until [[ -s games.pgn ]]; do sleep 0.1; done
    expect "$(plies games.pgn)" 2
    wait $!
}

mkdir -p "$work"
build
wineboot -i 2> /dev/null
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for check in two_players_share_a_file a_failed_append_is_taken_back \
    a_review_in_place_keeps_links_and_prose a_hard_link_to_the_input_is_the_input \
    a_reader_waits_for_the_lock; do
    echo "$check"
    mkdir "$scratch/$check"
    cd "$scratch/$check"
    "$check"
done
echo "all passed"
