//! The importer's errors are their text, which each caller on the way out may add to.

pub type Result<T> = std::result::Result<T, String>;

/// An error's cause, with the next step.
pub fn with_help(cause: &str, next_step: &str) -> String {
    format!("{cause}\nhelp: {next_step}")
}

/// Names the record in which the mistake lies.
pub fn in_record(record: &str, cause: String) -> String {
    format!("in `{record}`: {cause}")
}

/// Names the record, unless one that it refers to is named already.
pub fn in_innermost_record(record: &str, cause: String) -> String {
    if cause.starts_with("in `") { cause } else { in_record(record, cause) }
}
