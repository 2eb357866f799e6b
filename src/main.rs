//! The `spielmann` program. With no arguments it speaks UCI.

fn main() -> std::process::ExitCode {
    spielmann::main()
}
