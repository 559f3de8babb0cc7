//! The shape that the architecture page describes, read from the source's own `use` lines.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use ringlab::file::System;

type Module = Vec<String>;

/// Each file's code without comments or tests, by its module's path.
fn sources(folder: &Path, module: &[String], found: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let own = if name == "mod" { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            sources(&path, &own, found);
        } else if !module.is_empty() {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
            found.insert(own, lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"));
        }
    }
}

fn all_sources() -> BTreeMap<Module, String> {
    let mut found = BTreeMap::new();
    sources(Path::new("src"), &[], &mut found);
    found
}

/// Every path that `code` imports, made absolute as seen from `module`.
fn imports(module: &[String], code: &str) -> Vec<Module> {
    let mut paths = Vec::new();
    let starts = ["\nuse ", "\npub use ", "\npub(crate) use "].into_iter().flat_map(|start| code.split(start).skip(1));
    for statement in starts.map(|rest| rest.split(';').next().unwrap()) {
        let (mut path, mut open) = (module.to_vec(), Vec::new());
        for piece in statement.split_inclusive([':', ',', '{', '}']).chain([","]) {
            match piece.trim_matches([':', ',', '{', '}', ' ', '\n']) {
                "" | "self" => {}
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                name => path.push(name.into()),
            }
            if piece.ends_with('{') {
                open.push(path.clone());
            } else if piece.ends_with([',', '}']) {
                paths.push(path.clone());
                open.truncate(open.len() - usize::from(piece.ends_with('}')));
                path = open.last().cloned().unwrap_or_default();
            }
        }
    }
    paths
}

/// For each file, the files that define what it imports.
fn dependencies() -> BTreeMap<Module, BTreeSet<Module>> {
    let files = all_sources();
    let file_of =
        |path: &Module| (1..=path.len()).rev().map(|end| path[..end].to_vec()).find(|it| files.contains_key(it));
    let definer = |path: &Module| {
        let file = file_of(path)?;
        let re_export =
            imports(&file, &files[&file]).into_iter().find(|it| it.starts_with(&file) && it.last() == path.last());
        re_export.map_or(Some(file), |it| file_of(&it))
    };
    files
        .iter()
        .map(|(module, code)| (module.clone(), imports(module, code).iter().filter_map(definer).collect()))
        .collect()
}

#[test]
fn a_module_imports_only_those_above_it_in_the_manual() {
    let page = fs::read_to_string("docs/architecture.md").unwrap();
    let table = page.split("| Module |").nth(1).unwrap().split("\n\n").next().unwrap();
    let order: Vec<&str> = table.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    let rank =
        |module: &Module| order.iter().position(|name| *name == module[0]).unwrap_or_else(|| panic!("{module:?}"));
    let dependencies = dependencies();
    assert!(
        dependencies[&vec!["edit".to_owned(), "apply".into()]].contains(&vec!["analysis".to_owned(), "lab".into()])
    );
    for (module, imported) in &dependencies {
        for other in imported {
            assert!(rank(other) <= rank(module), "{module:?} imports {other:?}");
        }
    }
}

#[test]
fn no_two_siblings_import_each_other() {
    // A folder counts as one sibling, with all the files in it.
    let mut edges = BTreeSet::new();
    for (module, imported) in dependencies() {
        for other in imported {
            let shared = module.iter().zip(&other).take_while(|(a, b)| a == b).count();
            if shared < module.len().min(other.len()) {
                edges.insert((module[..=shared].to_vec(), other[..=shared].to_vec()));
            }
        }
    }
    let mutual: Vec<_> = edges.iter().filter(|(from, to)| edges.contains(&(to.clone(), from.clone()))).collect();
    assert!(mutual.is_empty(), "{mutual:?}");
}

#[test]
fn a_real_system_is_named_only_in_its_own_places_and_in_the_lists() {
    let lists =
        ["scenario::settings", "workload::hash", "strategy::registry", "file::node_form", "file::ron_form", "wording"];
    for (module, code) in all_sources() {
        let path = module.join("::");
        if !path.contains("::systems") && !lists.iter().any(|list| path.starts_with(list)) {
            // Text for users, such as who uses a strategy, may name any system.
            let code: String = code.split('"').step_by(2).collect();
            let systems = System::all().map(|system| format!("{:?}", system.strategy()));
            for word in systems.chain([".stored.".into()]) {
                assert!(!code.contains(&word), "{path} has {word}");
            }
        }
    }
}
