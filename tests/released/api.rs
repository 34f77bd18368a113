//! Compares two listings of the API, as `tests/api` writes them.
//!
//! Each line becomes *promises*, cut so that harmless growth only adds to them:
//! `#[non_exhaustive]pub enum E { A, B, }` promises its head, `A` and `B`, while an exhaustive enum
//! is one promise. A promise may go only if the changelog names its item.

use std::collections::{BTreeMap, BTreeSet};

/// The promises on each page of the docs, by its path.
type Pages<'a> = BTreeMap<&'a str, BTreeSet<String>>;

/// rustdoc shows the impls of these traits, though they are hidden.
const HIDDEN_TRAITS: [&str; 2] = ["HasTables", "Internals"];
const SUPERTRAIT: &str = "supertrait ";

pub fn breaks(released: &str, current: &str, changelog: &str) -> Vec<String> {
    let current = pages(current);
    let code = changelog.split('`').skip(1).step_by(2);
    let named = BTreeSet::from_iter(code.flat_map(words));
    let mut breaks = Vec::new();
    for (page, promises) in pages(released) {
        let kept = current.get(page);
        let gone =
            promises.iter().filter(|promise| kept.is_none_or(|kept| !kept.contains(*promise)));
        // Of an item that is gone as a whole, the changelog need not name each method.
        let name = |promise| function_name(promise).filter(|_| kept.is_some());
        let item = page.rsplit('.').next().unwrap();
        let unnamed = gone.filter(|promise| !named.contains(name(promise).unwrap_or(item)));
        breaks.extend(unnamed.map(|promise| format!("{page}: `{promise}` is gone")));
    }
    breaks
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn function_name(promise: &str) -> Option<&str> {
    words(promise).skip_while(|word| *word != "fn").nth(1)
}

fn pages(listing: &str) -> Pages<'_> {
    let mut pages = Pages::new();
    let mut page = "";
    for line in listing.lines() {
        match line.strip_prefix("    ") {
            Some(line) => {
                let public = promises(line)
                    .into_iter()
                    .filter(|promise| !HIDDEN_TRAITS.iter().any(|name| promise.contains(name)));
                pages.entry(page).or_default().extend(public);
            }
            None => page = line,
        }
    }
    pages
}

fn promises(line: &str) -> Vec<String> {
    if let Some(rest) = line.strip_prefix("pub const fn ") {
        return vec![line.into(), format!("pub fn {rest}")];
    }
    if let Some((head, bounds)) = line.split_once(": ").filter(|_| line.starts_with("pub trait ")) {
        let supertraits = bounds.split(" + ").map(|bound| format!("{SUPERTRAIT}{bound}"));
        return supertraits.chain([head.into()]).collect();
    }
    if line.starts_with("impl") {
        let clauses = line.trim_end_matches(',').split(", ");
        return vec![clauses.filter(|it| !always_holds(it)).collect::<Vec<_>>().join(", ")];
    }
    // Ids may change.
    if let Some((variant, _)) = line.split_once(" = ").filter(|(_, id)| id.parse::<u16>().is_ok()) {
        return vec![variant.into()];
    }
    match line.split_once('{') {
        // rustdoc shows only some of a large file's registers, and `names` has them all.
        Some(("pub enum Reg ", _)) => vec!["pub enum Reg".into()],
        // No program can spell out all the fields of a struct that has private ones.
        Some((head, body))
            if head.starts_with("#[non_exhaustive]")
                || body.ends_with("/* private fields */ }") =>
        {
            members(body).into_iter().chain([head.trim()]).map(Into::into).collect()
        }
        _ => vec![line.into()],
    }
}

/// A derive adds a bound for each private field's type, which every file already meets.
fn always_holds(bound: &str) -> bool {
    match bound.strip_prefix("<F as RegisterFile>::").and_then(|rest| rest.split_once(": ")) {
        Some((hidden, required)) if hidden.ends_with("Space") => required == "Clone",
        Some((_, required)) => {
            ["Clone", "Copy", "Debug", "Eq", "Hash", "PartialEq"].contains(&required)
        }
        None => false,
    }
}

/// The variants or fields in `body`, each of which ends in a comma outside all brackets.
fn members(body: &str) -> Vec<&str> {
    let mut depth = 0;
    let ends_a_member = |c| {
        depth += i32::from("({[<".contains(c)) - i32::from(")}]>".contains(c));
        c == ',' && depth == 0
    };
    let mut members: Vec<_> = without_fold(body).split(ends_a_member).map(str::trim).collect();
    members.pop();
    members
}

/// rustdoc folds a long list under a label such as "Show 15 variants".
fn without_fold(body: &str) -> &str {
    body.strip_prefix(" Show ").and_then(|rest| rest.splitn(3, ' ').nth(2)).unwrap_or(body)
}

/// The breaks when the only line of `page` changes.
fn change(page: &str, released: &str, current: &str) -> Vec<String> {
    let listing = |line| format!("{page}\n    {line}\n");
    let breaks = breaks(&listing(released), &listing(current), "");
    breaks.iter().map(|it| it.split_once(": ").unwrap().1.into()).collect()
}

#[test]
fn only_a_non_exhaustive_enum_may_gain_a_variant() {
    let open = |variants| format!("#[non_exhaustive]pub enum E {{ {variants} }}");
    let change = |released: &str, current: &str| change("regdef/enum.E", released, current);
    assert!(change(&open("A(u8, u8),"), &open("Show 13 variants B, A(u8, u8),")).is_empty());
    assert_eq!(
        change(&open("A { x: u8, },"), &open("A { x: u8, y: u8, },")),
        ["`A { x: u8, }` is gone"]
    );
    assert_eq!(
        change("pub enum E { A, }", "pub enum E { A, B, }"),
        ["`pub enum E { A, }` is gone"]
    );
    assert_eq!(change("pub enum E { A, }", &open("A,")), ["`pub enum E { A, }` is gone"]);
}

#[test]
fn a_struct_may_gain_a_field_only_if_it_has_private_ones() {
    let open = |fields| format!("pub struct S {{ {fields} /* private fields */ }}");
    let change = |released: &str, current: &str| change("regdef/struct.S", released, current);
    assert!(change(&open("pub a: u8,"), &open("pub a: u8, pub b: u8,")).is_empty());
    assert_eq!(change(&open("pub a: u8,"), &open("pub a: u16,")), ["`pub a: u8` is gone"]);
    assert_eq!(change("pub struct S { pub a: u8, }", &open("pub a: u8,")).len(), 1);
}

#[test]
fn an_item_may_go_only_if_the_changelog_names_it() {
    let released = "regdef/struct.S\n    pub struct S\n    pub fn f()\n";
    let without_f = "regdef/struct.S\n    pub struct S\n";
    assert_eq!(
        breaks(released, without_f, "f of `S` is gone"),
        ["regdef/struct.S: `pub fn f()` is gone"]
    );
    assert!(breaks(released, without_f, "`S::f` is gone").is_empty());
    assert_eq!(breaks(released, "", "`f` is gone").len(), 2);
    assert!(breaks(released, "", "`regdef::S` is gone").is_empty());
}

#[test]
fn a_trait_keeps_its_supertraits() {
    let change = |current| change("regdef/trait.T", "pub trait T: Copy + Eq", current);
    assert!(change("pub trait T: Hash + Copy + Eq").is_empty());
    assert_eq!(change("pub trait T: Copy"), ["`supertrait Eq` is gone"]);
}

#[test]
fn a_function_may_become_const_and_must_stay_so() {
    let page = "regdef/example/enum.Reg";
    assert!(change(page, "pub fn f()", "pub const fn f()").is_empty());
    assert_eq!(change(page, "pub const fn f()", "pub fn f()"), ["`pub const fn f()` is gone"]);
}

#[test]
fn an_impl_may_gain_only_a_bound_that_every_file_meets() {
    let released = "impl<F> Clone for S<F> where F: RegisterFile,";
    let change = |bound| {
        change("regdef/struct.S", released, &format!("{released} <F as RegisterFile>::{bound},"))
    };
    assert!(change("Mode: Clone").is_empty());
    assert_eq!(change("Flags: Ord"), ["`impl<F> Clone for S<F> where F: RegisterFile` is gone"]);
}
