//! The x86_64 target.
