//! The syntax tree, which `regdef-compiler` parses a block into.

#![expect(missing_docs, reason = "most fields are named as in the language")]

pub mod ast;
pub mod keys;

use crate::session::Session;
use proc_macro2::TokenStream;

/// Parses a block. What has a mistake is reported, and marked or left out.
pub type Parse = fn(TokenStream, &Session) -> ast::Block;
