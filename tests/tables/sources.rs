//! Rules that rustc does not check, held against the tokens of the libraries' sources.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// The folders of the core. None may import from a later one.
const LAYERS: [&str; 11] = [
    "collections",
    "expansion",
    "queries",
    "sets",
    "algorithms",
    "text",
    "any",
    "machine",
    "moves",
    "calls",
    "adapters",
];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn tokens_of(path: &Path) -> Vec<TokenTree> {
    fs::read_to_string(path).unwrap().parse::<TokenStream>().unwrap().into_iter().collect()
}

/// The Rust files in `folder`, at any depth.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// Calls `visit` with the tokens from each place on, inside any brackets too.
fn walk(tokens: &[TokenTree], visit: &mut impl FnMut(&[TokenTree])) {
    for (at, token) in tokens.iter().enumerate() {
        visit(&tokens[at..]);
        if let TokenTree::Group(group) = token {
            walk(&Vec::from_iter(group.stream()), visit);
        }
    }
}

fn words(tokens: &[TokenTree]) -> Vec<String> {
    let mut words = Vec::new();
    walk(tokens, &mut |rest| {
        if let TokenTree::Ident(word) = &rest[0] {
            words.push(word.to_string());
        }
    });
    words
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

/// The name and the body of each macro that `tokens` export.
fn exported_macros(tokens: &[TokenTree]) -> Vec<(String, TokenTree)> {
    let mut found = Vec::new();
    walk(tokens, &mut |rest| {
        if let [hash, TokenTree::Group(attribute), rest @ ..] = rest
            && is(hash, "#")
            && attribute.stream().to_string().starts_with("macro_export")
        {
            let start = rest.iter().position(|token| is(token, "macro_rules")).unwrap();
            found.push((rest[start + 2].to_string(), rest[start + 3].clone()));
        }
    });
    found
}

#[test]
fn no_exported_macro_expands_to_unsafe_code() {
    // Anyone can call these, with any arguments.
    let crates = [".", "regdef-core", "regdef-tables", "regdef-alloc", "regdef-targets"];
    let paths = crates.iter().flat_map(|name| sources(&root().join(name).join("src")));
    let macros = Vec::from_iter(paths.flat_map(|path| exported_macros(&tokens_of(&path))));
    for expected in
        ["register_file", "carry_convention", "__class_queries", "__impl_serde", "__parse"]
    {
        assert!(macros.iter().any(|(name, _)| name == expected), "{expected} should be found");
    }
    for (name, body) in macros {
        assert!(!words(&[body]).contains(&"unsafe".into()), "{name}");
    }
}

/// The folder of each name in the core's root: the folders themselves, and what is re-exported.
fn folders_by_name() -> BTreeMap<String, &'static str> {
    let mut folders = BTreeMap::from(LAYERS.map(|layer| (layer.to_string(), layer)));
    folders.insert("gdb".into(), "machine");
    folders.insert("tables".into(), LAYERS[0]);
    let lib = tokens_of(&root().join("regdef-core/src/lib.rs"));
    for statement in lib.split(|token| is(token, ";")) {
        if let [first, second, folder, names @ ..] = &words(statement)[..]
            && (first.as_str(), second.as_str()) == ("pub", "use")
        {
            let folder = folders[folder];
            folders.extend(names.iter().map(|name| (name.clone(), folder)));
        }
    }
    folders
}

/// The names that follow `crate::` in `tokens`. An exported macro expands in a user's crate, where
/// `$crate::` leads to the public paths, so those do not count.
fn imports(tokens: &[TokenTree]) -> Vec<String> {
    let mut names = Vec::new();
    let mut follows_dollar = false;
    walk(tokens, &mut |rest| {
        match rest {
            [root, _, _, next, ..] if is(root, "crate") && !follows_dollar => match next {
                TokenTree::Group(list) if list.delimiter() == Delimiter::Brace => {
                    let list = Vec::from_iter(list.stream());
                    let entries = list.split(|token| is(token, ","));
                    names.extend(entries.filter_map(<[_]>::first).map(ToString::to_string));
                }
                name => names.push(name.to_string()),
            },
            _ => {}
        }
        follows_dollar = is(&rest[0], "$");
    });
    names
}

#[test]
fn no_folder_of_the_core_imports_from_a_higher_one() {
    let source = root().join("regdef-core/src");
    let mut folders = folders_by_name();
    let files = LAYERS.map(|layer| (layer, sources(&source.join(layer))));
    assert_eq!(
        files.iter().map(|(_, paths)| paths.len()).sum::<usize>() + 1,
        sources(&source).len()
    );
    for (layer, paths) in &files {
        let macros = paths.iter().flat_map(|path| exported_macros(&tokens_of(path)));
        // Of a macro that a feature replaces, the lower counts.
        macros.for_each(|(name, _)| _ = folders.entry(name).or_insert(layer));
    }
    let height = |folder: &str| LAYERS.iter().position(|layer| *layer == folder).unwrap();
    for (layer, paths) in files {
        for path in paths {
            for name in imports(&tokens_of(&path)) {
                let from =
                    folders.get(&name).unwrap_or_else(|| panic!("{path:?} imports `{name}`"));
                assert!(height(from) <= height(layer), "{path:?} imports `{name}`, from {from}");
            }
        }
    }
}
