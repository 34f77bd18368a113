//! Machines as their manuals describe them, each declared as a user would.

#![deny(warnings)]

mod arm7tdmi;
mod data;
mod extension;
mod game_boy;
mod m68000;
mod power_pc;
mod sparc;
mod spellings;
