//! Engines written as shell scripts, which misbehave on demand.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Writes an engine that offers `options`, and tries the shell `cases` on each line before the
/// usual answers. It adds what it hears to `NAME.log`.
pub fn write_engine(folder: &Path, name: &str, options: &[&str], cases: &str) {
    let options: String = options.iter().map(|it| format!("echo 'option name {it}'; ")).collect();
    let script = format!(
        "#!/bin/sh\nwhile read -r line; do echo \"$line\" >> {name}.log; case $line in\n{cases}\n\
         uci) echo 'id name {name}'; {options}echo uciok;;\n\
         isready) echo readyok;; quit) exit;;\nesac; done\n"
    );
    fs::write(folder.join(name), script).unwrap();
    fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o755)).unwrap();
}

pub fn heard_by(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(format!("{name}.log"))).unwrap_or_default()
}
