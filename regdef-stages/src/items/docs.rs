//! Doc comments for generated items.

use proc_macro2::TokenStream;
use quote::quote;

/// The user's doc comment, or else `default`.
pub(super) fn or(written: &[String], default: &str) -> TokenStream {
    if written.is_empty() { quote!(#[doc = #default]) } else { quote!(#(#[doc = #written])*) }
}

/// The user's doc comment, and then `facts` as a paragraph.
pub(super) fn after(written: &[String], facts: &str) -> TokenStream {
    // A doc comment's lines start with a space, and rustdoc strips only what all lines share.
    let facts = if written.is_empty() { facts.into() } else { format!("\n {facts}") };
    quote!(#(#[doc = #written])* #[doc = #facts])
}

/// `text` as Markdown code, in which nothing is a link, HTML or a line break.
pub(super) fn code(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if c.is_ascii_graphic() || c == ' ' {
            shown.push(c)
        } else {
            shown.extend(c.escape_debug())
        }
    }
    if !shown.contains('`') {
        return format!("`{shown}`");
    }
    // A longer run of backticks than any inside. Callers put words first, so it starts no fence.
    let fence = "`".repeat(1 + shown.split(|c| c != '`').map(str::len).max().unwrap_or(0));
    format!("{fence} {shown} {fence}")
}
