//! Imports follow the table of layers in docs/architecture.md.

use std::fs;
use std::path::{Path, PathBuf};

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()]
            .into_iter()
            .filter(|path| path.extension().is_some_and(|it| it == "rs"))
            .collect(),
    }
}

/// The modules that `crate::a::...` and `crate::{a, b}` name.
fn imports(code: &str) -> Vec<&str> {
    let named = |rest: &'_ str| {
        rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len())
    };
    let lists = code.split("crate::").skip(1).map(|rest| match rest.strip_prefix('{') {
        Some(list) => &list[..list.find('}').unwrap()],
        None => &rest[..named(rest)],
    });
    lists.flat_map(|list| list.split(',')).map(str::trim).collect()
}

#[test]
fn a_module_imports_only_from_the_rows_above_its_own() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let table = page.split("## Layers").nth(1).unwrap().split("\n## ").next().unwrap();
    let rows: Vec<&str> = table
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(|line| line.split('|').nth(1).unwrap())
        .collect();
    let row_of = |module: &str| rows.iter().position(|row| row.contains(&format!("`{module}`")));

    for file in rust_files(&root.join("src")) {
        let top = file
            .strip_prefix(root.join("src"))
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        if ["lib", "main", "fuzzing"].contains(&top) || file.ends_with("tests.rs") {
            continue;
        }
        let (own, text) = (
            row_of(top).unwrap_or_else(|| panic!("{top} is in no layer")),
            fs::read_to_string(&file).unwrap(),
        );
        for module in imports(text.split("#[cfg(test)]\nmod tests").next().unwrap()) {
            assert!(
                module == top || row_of(module).is_none_or(|row| row < own),
                "{} imports {module}",
                file.display()
            );
        }
    }
}
