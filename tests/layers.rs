//! Imports follow the table of layers in docs/architecture.md, and never go round in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Something of each module, by its path such as `crate::chess::fen`.
type ByModule<T> = BTreeMap<String, T>;

/// The code of each file, without comments and tests.
fn read(folder: &Path, module: &str, sources: &mut ByModule<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let own = if name == "mod" { module.to_owned() } else { format!("{module}::{name}") };
        if ["lib", "main", "fuzzing", "tests"].contains(&name) {
            continue;
        } else if path.is_dir() {
            read(&path, &own, sources);
        } else if path.extension().is_some_and(|it| it == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("\nmod tests {").next().unwrap().lines();
            sources.insert(own, code.filter(|line| !line.trim().starts_with("//")).collect());
        }
    }
}

/// The whole paths that a module names, and whether each is only passed on with `pub use`.
fn paths(module: &str, code: &str) -> Vec<(String, bool)> {
    let (parent, mut found) = (module.rsplit_once("::").unwrap().0, Vec::new());
    let code = code.replace("pub use ", "pub use self::");
    let code = code.replace("self::self::", "self::").replace("self::super::", "super::");
    for (start, base) in [("crate::", "crate"), ("self::", module), ("super::", parent)] {
        for (at, _) in code.match_indices(start) {
            let rest = &code[at + start.len()..];
            let end = rest.find(|it: char| !it.is_alphanumeric() && !"_:".contains(it)).unwrap();
            let list = rest[end..].strip_prefix('{').and_then(|it| it.split('}').next());
            for name in list.unwrap_or("").split(',') {
                let path = format!("{base}::{}{}", &rest[..end], name.trim());
                found.push((path, code[..at].ends_with("pub use ")));
            }
        }
    }
    found
}

/// The other files that define what each one names.
fn imports(sources: &ByModule<String>) -> ByModule<BTreeSet<String>> {
    let named: ByModule<_> =
        sources.iter().map(|(it, code)| (it.clone(), paths(it, code))).collect();
    let owner = |path: &str| {
        let mut path = path.to_owned();
        while !named.contains_key(&path) {
            let (module, name) = path.rsplit_once("::")?;
            let mut passed_on = named.get(module).into_iter().flatten().filter(|it| it.1);
            let source = passed_on.find(|it| it.0.ends_with(&format!("::{name}")));
            path = source.map_or(module, |it| &it.0).to_owned();
        }
        Some(path)
    };
    let of = |(module, paths): (&String, &Vec<(String, bool)>)| {
        let owners = paths.iter().filter(|it| !it.1).filter_map(|it| owner(&it.0));
        (module.clone(), owners.filter(|it| it != module).collect())
    };
    named.iter().map(of).collect()
}

/// Peels off the files that import none of the rest, and those that none imports.
fn circles(mut imports: ByModule<BTreeSet<String>>) -> Vec<String> {
    loop {
        let left = imports.clone();
        imports.retain(|module, its| {
            its.iter().any(|it| left.contains_key(it))
                && left.values().any(|it| it.contains(module))
        });
        if imports.len() == left.len() {
            return imports.into_keys().collect();
        }
    }
}

#[test]
fn imports_go_only_to_the_rows_above_and_never_in_a_circle() {
    let (root, mut sources) = (Path::new(env!("CARGO_MANIFEST_DIR")), ByModule::new());
    read(&root.join("src"), "crate", &mut sources);
    let table = include_str!("../docs/architecture.md").split("\n## ").nth(1).unwrap();
    let layer = |module: &str| {
        let top = format!("`{}`", module.split("::").nth(1).unwrap());
        let is_row = |line: &str| line.split('|').nth(1).is_some_and(|it| it.contains(&top));
        (table.lines().position(is_row).unwrap_or_else(|| panic!("{top} is in no layer")), top)
    };
    for (module, others) in imports(&sources) {
        for (own, other) in others.iter().map(|other| (layer(&module), layer(other))) {
            assert!(own == other || other.0 < own.0, "{module} imports {}", other.1);
        }
    }
    assert_eq!(circles(imports(&sources)), [""; 0]);

    // `Square` comes by way of `chess/mod.rs`.
    *sources.get_mut("crate::support::text").unwrap() += "use crate::chess::{Square};";
    *sources.get_mut("crate::chess::square").unwrap() += "use crate::support::text::quoted;";
    assert_eq!(circles(imports(&sources)), ["crate::chess::square", "crate::support::text"]);
}
