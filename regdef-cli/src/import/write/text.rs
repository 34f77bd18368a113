//! Lays items and comments out in lines. rustfmt leaves a block alone, so this is their final form.

use regdef_compiler::diagnostics::Lint;

const WIDTH: usize = 100;
pub const INDENT: &str = "    ";

/// `head { key, key }`, on one line if it fits and else with a line for each key.
pub fn item(head: &str, keys: &[String]) -> String {
    let line = format!("{INDENT}{head} {{ {} }}\n", keys.join(", "));
    if line.len() <= WIDTH + 1 {
        return line;
    }
    let key = |key: &String| fill(&INDENT.repeat(2), &INDENT.repeat(3), words(&format!("{key},")));
    format!("{INDENT}{head} {{\n{}{INDENT}}}\n", keys.iter().map(key).collect::<String>())
}

pub fn comment(indent: &str, text: &str) -> String {
    let start = format!("{indent}// ");
    fill(&start, &start, text.split_whitespace())
}

pub fn allow(lint: Lint) -> String {
    format!("{INDENT}#[allow({}, reason = \"so it is in TableGen\")]\n", lint.name())
}

/// The shortest of `forms`, and of equals the first.
pub fn shortest(forms: impl IntoIterator<Item = String>) -> String {
    forms.into_iter().min_by_key(String::len).unwrap_or_default()
}

/// Splits `code` after each comma, `|` and closing brace that is in no string.
fn words(code: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped, mut previous) = (false, false, ' ');
    code.split(move |c| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        let follows_break = matches!(std::mem::replace(&mut previous, c), ',' | '|' | '}');
        c == ' ' && follows_break && !is_quoted
    })
}

fn fill<'a>(first: &str, later: &str, mut words: impl Iterator<Item = &'a str>) -> String {
    let mut text = format!("{first}{}", words.next().unwrap_or_default());
    let mut line_start = 0;
    for word in words {
        if text.len() - line_start + 1 + word.len() > WIDTH {
            line_start = text.len() + 1;
            text += &format!("\n{later}{word}");
        } else {
            text += &format!(" {word}");
        }
    }
    text + "\n"
}
