//! What [`register_file!`](crate::register_file) generates from the block below. This module exists
//! only in the documentation.
//!
//! ```text
#![doc = include_str!("example/block.rs")]
//! ```

include!("example/block.rs");
