//! Small questions about tokens.

use proc_macro2::{Ident, TokenTree};

pub fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

pub fn unraw(name: &Ident) -> String {
    name.to_string().trim_start_matches("r#").into()
}
