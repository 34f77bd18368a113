//! Lays records and strings out as TableGen source.

const WIDTH: usize = 100;
/// What a line that goes on from the one before starts with.
pub const CONTINUED: &str = "    ";

/// A record, on one line if it fits and else with a line for each field.
pub fn def(head: &str, fields: &[String]) -> String {
    let lets: Vec<String> = fields.iter().map(|field| format!("let {field};")).collect();
    let line = match fields {
        [] => format!("def {head};"),
        _ => format!("def {head} {{ {} }}", lets.join(" ")),
    };
    if line.len() <= WIDTH || fields.is_empty() {
        return line + "\n";
    }
    let body: String = lets.iter().map(|line| fill(&format!("  {line}"), CONTINUED)).collect();
    fill(&format!("def {head} {{"), CONTINUED) + &body + "}\n"
}

/// Breaks `line` after commas, but not before the end of its last string.
pub fn fill(line: &str, indent: &str) -> String {
    let (fixed, rest) = line.split_at(line.rfind('"').unwrap_or(0));
    let mut text = String::from(fixed);
    let mut line_start = 0;
    for piece in rest.split_inclusive(", ") {
        if text.ends_with(", ") && text.len() - line_start + piece.trim_end().len() > WIDTH {
            text.pop();
            line_start = text.len() + 1;
            text += &format!("\n{indent}");
        }
        text += piece;
    }
    text + "\n"
}

/// A string. TableGen has no escape for a carriage return, and takes one only in a block of code.
pub fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
    format!("\"{}\"", escaped.replace('\r', "\" # [{\r}] # \""))
}
