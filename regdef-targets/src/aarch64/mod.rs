//! The aarch64 target.
