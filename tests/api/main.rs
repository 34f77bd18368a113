//! Lists the public API as rustdoc shows it, and holds that against `api.txt`.
//!
//! `regdef::example` stands for every generated file. Of the targets, only what they add is listed,
//! and their declared names are checked against LLVM's elsewhere.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            pages(&path, found);
        } else if name.ends_with(".html") && name.matches('.').count() == 2 {
            found.push(path);
        }
    }
}

/// `html` without its tags, on one line.
fn plain(html: &str) -> String {
    let text: String = html
        .replace("<div", " <div")
        .split('<')
        .map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text))
        .collect();
    let text = text
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&#39;", "'")
        .replace("&amp;", "&")
        .replace('ⓘ', "");
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace("( ", "(").replace(", )", ")")
}

/// The declaration on a page, its methods and its trait impls, without those that any type has.
fn signatures(html: &str) -> BTreeSet<String> {
    let end = [
        "id=\"synthetic-implementations\"",
        "id=\"blanket-implementations\"",
        "id=\"implementors\"",
    ]
    .iter()
    .filter_map(|id| html.find(id))
    .min();
    let html = &html[..end.unwrap_or(html.len())];
    let (own, impls) = html.split_once("id=\"trait-implementations\"").unwrap_or((html, ""));
    let between = |html: &str, open: &str, close: &str| -> Vec<String> {
        html.split(open).skip(1).map(|rest| plain(rest.split_once(close).unwrap().0)).collect()
    };
    // A generated enum's variants and a trait's methods are not listed with its head.
    let head = |item: String| match item.split_once('{') {
        Some((head, _)) if head.contains("#[repr(u16)]") || head.contains("trait ") => {
            head.trim().into()
        }
        _ => item,
    };
    let heads = between(own, "<pre class=\"rust item-decl\">", "</pre>").into_iter().map(head);
    let members = [
        between(own, "<h3 class=\"code-header\">", "</h3>"),
        between(own, "<h4 class=\"code-header\">", "</h4>"),
    ];
    heads
        .chain(members.concat())
        .chain(between(impls, "<h3 class=\"code-header\">", "</h3>"))
        .collect()
}

fn listing(docs: &Path) -> String {
    let mut paths = Vec::new();
    ["regdef", "regdef_alloc", "regdef_targets"]
        .iter()
        .for_each(|name| pages(&docs.join(name), &mut paths));
    let name = |path: &PathBuf| {
        path.strip_prefix(docs).unwrap().with_extension("").to_str().unwrap().to_owned()
    };
    let all: BTreeMap<_, _> =
        paths.iter().map(|path| (name(path), fs::read_to_string(path).unwrap())).collect();
    let mut listing = String::new();
    for (page, html) in all
        .iter()
        .filter(|(page, _)| !(page.starts_with("regdef_targets") && page.contains("/class/")))
    {
        let mut lines = signatures(html);
        let file = page.rsplit('/').next().unwrap();
        if let Some(generated) = all
            .get(&format!("regdef/example/{file}"))
            .filter(|_| page.starts_with("regdef_targets"))
        {
            let generated = signatures(generated);
            lines.retain(|line| {
                line.starts_with("pub ")
                    && !generated
                        .iter()
                        .any(|known| known.split('(').next() == line.split('(').next())
            });
        }
        if !lines.is_empty() {
            listing += &format!("{page}\n");
            lines.iter().for_each(|line| listing += &format!("    {line}\n"));
        }
    }
    listing
}

#[test]
fn the_public_api_is_as_listed() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    // rustdoc leaves the pages of items that are gone.
    let _ = fs::remove_dir_all(target.join("doc"));
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(ROOT).args([
        "doc",
        "--no-deps",
        "--all-features",
        "-p",
        "regdef",
        "-p",
        "regdef-alloc",
        "-p",
        "regdef-targets",
    ]);
    assert!(cargo.status().unwrap().success());

    let found = listing(&target.join("doc"));
    let snapshot = Path::new(ROOT).join("tests/api/api.txt");
    if env::var_os("OVERWRITE").is_some() {
        fs::write(&snapshot, &found).unwrap();
    }
    let listed = fs::read_to_string(snapshot).unwrap();
    let first_change = found.lines().zip(listed.lines()).find(|(found, listed)| found != listed);
    assert!(
        found == listed,
        "the API changed, first at {first_change:?}; if that is meant, run with OVERWRITE=1"
    );
}
