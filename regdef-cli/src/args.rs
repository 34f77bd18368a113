//! The command line. The doc comments here are the text of `--help`.

use crate::import;
use clap::{Args, Parser, Subcommand, ValueHint};
use regdef_core::machine::Scale;
use std::path::PathBuf;

/// Check, inspect and draw register files, and move them to and from TableGen
#[derive(Parser)]
#[command(name = "regdef", bin_name = "regdef", version)]
#[command(after_help = "Exit status: 0 on success, 1 for bad input, 2 for bad usage.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report the macro's errors and lints, and sum up each block that has no errors
    Check {
        #[command(flatten)]
        block: BlockChoice,
    },
    /// Describe a register file, or one register, class, index or set
    Show {
        #[command(flatten)]
        view: View,
        /// The name of a register, class, index or set, or a register's spelling or operand text
        #[arg(value_name = "NAME")]
        item: Option<String>,
    },
    /// Print every register, index, class and set as JSON
    Dump {
        #[command(flatten)]
        view: View,
        #[command(flatten)]
        output: Output,
    },
    /// Draw a register file as one self-contained HTML page
    Map {
        #[command(flatten)]
        view: View,
        /// The page to write, or `-` for standard output. A failed run leaves it as it was
        #[arg(short = 'o', long = "output", value_name = "FILE", value_hint = ValueHint::FilePath)]
        page: PathBuf,
    },
    /// Print the target description that GDB needs, as XML
    Gdb {
        #[command(flatten)]
        view: View,
        /// How many times their least size scalable registers have: 4 for SVE at 512 bits
        #[arg(long, value_name = "N", default_value = "1", value_parser = parse_scale)]
        scale: Scale,
        #[command(flatten)]
        output: Output,
    },
    /// Turn the output of `llvm-tblgen --dump-json` into a Rust file
    Import {
        /// The JSON file, or `-` for standard input
        #[arg(value_hint = ValueHint::FilePath)]
        file: PathBuf,
        #[command(flatten)]
        options: import::Options,
        #[command(flatten)]
        output: Output,
    },
    /// Print a register file as TableGen
    Export {
        #[command(flatten)]
        view: View,
        #[command(flatten)]
        output: Output,
    },
    /// Print a script that completes regdef's arguments in a shell
    Completions {
        /// The shell that will run the script
        shell: clap_complete::Shell,
    },
}

// Which block to read.
#[derive(Args)]
pub struct BlockChoice {
    #[arg(value_hint = ValueHint::FilePath, help = format!(
        "A Rust file with a `register_file!` block, `-` for standard input, or a shipped \
         target: {}",
        crate::source::target_names().join(", "),
    ))]
    pub source: PathBuf,
    /// Pick one of several blocks, by the name of its struct or by the line on which it starts
    #[arg(long, value_name = "BLOCK")]
    pub name: Option<String>,
}

// A block, seen in one choice of modes.
#[derive(Args)]
pub struct View {
    #[command(flatten)]
    pub block: BlockChoice,
    /// Set a mode, as in `Wave=W32`. Repeat the flag for others
    #[arg(long = "mode", value_name = "MODE=VALUE", value_delimiter = ',', value_parser = check_setting)]
    pub modes: Vec<String>,
}

// Where a command's result goes.
#[derive(Args)]
pub struct Output {
    /// Write to FILE. A failed run leaves it as it was
    #[arg(short = 'o', long = "output", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub path: Option<PathBuf>,
}

fn parse_scale(text: &str) -> Result<Scale, String> {
    let scale = text.parse().ok().and_then(Scale::new);
    scale.ok_or_else(|| format!("expected a number from 1 to {}", Scale::MAX.get()))
}

/// A setting of the wrong shape is bad usage, whatever the block is.
fn check_setting(text: &str) -> Result<String, &'static str> {
    match text.split_once('=') {
        Some((mode, value)) if !mode.trim().is_empty() && !value.trim().is_empty() => {
            Ok(text.into())
        }
        _ => Err("expected a mode and its value, as in `Wave=W32`"),
    }
}
