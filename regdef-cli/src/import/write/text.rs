//! Lays items and comments out in lines. rustfmt leaves a block alone, so this is their final form.

use regdef_compiler::diagnostics::Lint;
use regdef_compiler::names::is_keyword;

const WIDTH: usize = 100;
pub const INDENT: &str = "    ";

/// `name` as it is written in Rust.
pub fn ident(name: &str) -> String {
    if is_keyword(name) { format!("r#{name}") } else { name.into() }
}

/// `head { key, key }`, on one line if it fits and else with a line for each key.
pub fn item(head: &str, keys: &[String]) -> String {
    let line = format!("{INDENT}{head} {{ {} }}", keys.join(", "));
    if line.len() <= WIDTH {
        return line + "\n";
    }
    let key = |key: &String| fill(&INDENT.repeat(2), &INDENT.repeat(3), words(&format!("{key},")));
    format!("{INDENT}{head} {{\n{}{INDENT}}}\n", keys.iter().map(key).collect::<String>())
}

/// `let name = value;`
pub fn binding(name: &str, value: &str) -> String {
    fill(INDENT, &INDENT.repeat(2), words(&format!("let {name} = {value};")))
}

pub fn comment(indent: &str, text: &str) -> String {
    let start = format!("{indent}// ");
    fill(&start, &start, text.split_whitespace())
}

pub fn allow(lint: Lint) -> String {
    format!("{INDENT}#[allow({}, reason = \"so it is in TableGen\")]\n", lint.name())
}

pub fn with_commas(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

/// The shortest of `forms`, and of equals the first.
pub fn shortest(forms: impl IntoIterator<Item = String>) -> String {
    forms.into_iter().min_by_key(String::len).expect("there is a form")
}

/// Splits `code` after each comma, `|` and closing brace that is in no string.
fn words(code: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let mut is_escaped = false;
    let mut previous = ' ';
    code.split(move |c| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        let may_break = c == ' ' && matches!(previous, ',' | '|' | '}') && !is_quoted;
        previous = c;
        may_break
    })
}

/// Fills lines with `words`. The first line starts with `first`, and the others with `later`.
fn fill<'a>(first: &str, later: &str, mut words: impl Iterator<Item = &'a str>) -> String {
    let mut text = String::new();
    let mut line = format!("{first}{}", words.next().unwrap_or_default());
    for word in words {
        if line.len() + " ".len() + word.len() > WIDTH {
            text += &format!("{line}\n");
            line = format!("{later}{word}");
        } else {
            line += &format!(" {word}");
        }
    }
    format!("{text}{line}\n")
}
