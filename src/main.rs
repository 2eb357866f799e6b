//! The `spielmann` program. With no arguments it speaks UCI.

// In the build of scripts/fuzz.sh, libFuzzer brings its own.
#![cfg_attr(fuzzing, no_main, allow(dead_code))]

#[cfg(all(has_uci, not(target_family = "wasm")))]
fn main() -> std::process::ExitCode {
    spielmann::main()
}

#[cfg(not(all(has_uci, not(target_family = "wasm"))))]
fn main() -> Result<(), &'static str> {
    Err("this build is only a library")
}
