//! `regdef map`: one HTML page that needs no other file.
//!
//! Rust decides what lies where, and the page's script only turns that into pixels.

mod data;
mod layout;

use crate::source::Opened;

/// The page, with the file's data inside.
pub fn page(file: &Opened) -> String {
    let data = serde_json::to_string(&data::Data::of(file)).expect("every key is a string");
    format!(
        include_str!("page.html"),
        // It is an identifier, so it needs no escaping.
        title = file.compiled.file.name,
        style = include_str!("page.css"),
        // Without a `<`, no text can end its script element. JSON has one only within strings.
        data = data.replace('<', r"\u003c"),
        script = concat!(
            include_str!("model.js"),
            include_str!("spellings.js"),
            include_str!("operands.js"),
            include_str!("banks.js"),
            include_str!("cursor.js"),
            include_str!("panel.js"),
            include_str!("lists.js"),
            include_str!("search.js"),
            include_str!("main.js")
        ),
    )
}
