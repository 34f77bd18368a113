//! Declare a machine's registers once, and get enums, constant tables and correct algorithms over
//! overlapping registers.

#![no_std]

#[doc(inline)]
pub use regdef_core::*;

#[doc(hidden)]
pub use regdef_macros::register_file as __register_file;

/// Declares a register file.
#[macro_export]
macro_rules! register_file {
    ($($block:tt)*) => {
        $crate::__register_file! { $crate $($block)* }
    };
}
