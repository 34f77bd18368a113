//! Holds each shipped target against what LLVM 22 knows of it, through the generated API.

mod compare;
mod facts;

mod arm;
