//! Which file a name leads to.

use std::fs;
use std::path::{Path, PathBuf};

use same_file::Handle;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Whether two names lead to one file, by any kind of link, or would once it exists.
pub fn is_same(first: &Path, second: &Path) -> bool {
    // Opening a pipe to compare it could wait for ever.
    let are_files = first.is_file() && second.is_file();
    target(first) == target(second)
        || are_files && same_file::is_same_file(first, second).unwrap_or(false)
}

/// Whether the shell has made this file the standard input.
pub fn is_standard_input(path: &Path) -> bool {
    let compare = || std::io::Result::Ok(Handle::stdin()? == Handle::from_path(path)?);
    path.is_file() && compare().unwrap_or(false)
}

/// The name at the end of any symbolic links, even if no file has it yet.
pub fn target(path: &Path) -> PathBuf {
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(next);
    }
    match (fs::canonicalize(folder_of(&path)), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path,
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
