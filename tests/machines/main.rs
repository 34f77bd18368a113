//! Machines as their manuals describe them, each declared as a user would.

#![deny(warnings)]

mod data;
mod extension;
mod game_boy;
mod power_pc;
mod spellings;
