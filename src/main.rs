//! The `spielmann` program. With no arguments it speaks UCI.

// In the build of scripts/fuzz.sh, libFuzzer brings its own.
#![cfg_attr(fuzzing, no_main, allow(dead_code))]

fn main() -> std::process::ExitCode {
    spielmann::main()
}
