//! What the package above asks of this program, and what it answers. Both are JSON.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::time::Duration;

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Compiles a module for x86-64 with each allocator. It checks regdef's, for AArch64 too. The
    /// answer is a [`Compiled`].
    Compile {
        module: PathBuf,
        /// Where Ion's code goes, and where regdef's does.
        code: [PathBuf; 2],
        /// How often to time the allocators.
        rounds: usize,
        /// The functions to give listings of.
        save: Vec<String>,
    },
    /// Runs compiled code, and writes what it prints to `output`. The answer is the code's address.
    Run { code: PathBuf, driver: Driver, output: PathBuf },
}

/// How to run a module. All but the first have a script for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Driver {
    /// By WASI's `_start`, with these arguments.
    Start(Vec<String>),
    Lua(String),
    Sqlite(String),
    QuickJs(String),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Compiled {
    pub has_start: bool,
    /// Ion's, and then regdef's.
    pub sides: [Side; 2],
    /// Each with its function's name.
    pub listings: Vec<(String, String)>,
    /// Why regdef's allocation failed. The last listing then has the function.
    pub failure: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Side {
    pub functions: Vec<Function>,
    pub times: Vec<Times>,
}

/// One round of allocating every function.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Times {
    pub all: Duration,
    /// For the functions of fewer than [`SMALL`] instructions.
    pub small: Duration,
}

pub const SMALL: usize = 50;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub insts: usize,
    /// Where its code ends, from the start of the module's.
    pub end: usize,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Block {
    /// Where its code starts, from the start of the module's. Cranelift moves cold blocks to the end.
    pub start: usize,
    pub number: usize,
    pub loop_depth: u32,
    pub moves: u64,
    pub loads: u64,
    pub stores: u64,
}
