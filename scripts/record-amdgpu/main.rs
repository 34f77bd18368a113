//! Records what `llvm-mc-22` and `llc-22` say about every AMDGPU processor, for `tests/amdgpu`.
//!
//! ```sh
//! cargo run --example record-amdgpu -- tests/amdgpu/llvm-22 [TOPIC...]
//! ```
//!
//! Each topic becomes a file. In it, a line that starts with `#` lists subtargets, and the lines
//! below it are the answers that they share.

mod assembler;
mod compiler;
#[path = "../tool.rs"]
mod tool;

use std::path::Path;
use std::{env, fs};
use tool::run;

type Topic = fn(&Subtarget) -> Vec<String>;

const TOPICS: [(&str, Topic); 7] = [
    ("operands", assembler::operands),
    ("dwarf", compiler::dwarf),
    ("offsets", assembler::offsets),
    ("frames", compiler::frames),
    ("occupancy", compiler::occupancy),
    ("reserved", compiler::reserved),
    ("inputs", compiler::inputs),
];

/// A processor, and a feature in LLVM's syntax or nothing.
struct Subtarget {
    processor: String,
    feature: &'static str,
}

impl Subtarget {
    fn all() -> Vec<Self> {
        let (_, help) = run("llc-22", &["-mtriple=amdgcn", "-mcpu=help"], "");
        let lines = help.lines().filter(|line| line.contains("Select the"));
        let names = lines.filter_map(|line| line.split_whitespace().next());
        let mut all = Vec::new();
        for name in names.filter(|name| !name.starts_with("generic")) {
            let features: &[_] = match name {
                "tahiti" | "fiji" => &["", "-trap-handler"],
                "carrizo" | "gfx900" | "gfx90a" => &["", "-xnack", "-trap-handler"],
                _ if name.starts_with("gfx1") && !name.starts_with("gfx125") => {
                    &["", "+wavefrontsize64"]
                }
                _ => &[""],
            };
            all.extend(features.iter().map(|feature| Self { processor: name.into(), feature }));
        }
        all
    }

    /// Runs one of LLVM's tools for this subtarget.
    fn run(&self, tool: &str, arguments: &[&str], input: &str) -> (String, String) {
        let processor = format!("-mcpu={}", self.processor);
        let feature = format!("-mattr={}", self.feature);
        run(tool, &[&[processor.as_str(), &feature], arguments].concat(), input)
    }
}

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (folder, wanted) = arguments.split_first().expect("usage: record-amdgpu FOLDER [TOPIC...]");
    for name in wanted {
        assert!(TOPICS.iter().any(|(topic, _)| topic == name), "there is no topic `{name}`");
    }
    let subtargets = Subtarget::all();
    for (topic, record) in TOPICS {
        if !wanted.is_empty() && !wanted.iter().any(|name| name == topic) {
            continue;
        }
        let mut groups: Vec<(String, Vec<String>)> = Vec::new();
        for subtarget in &subtargets {
            let name = format!(" {},{}", subtarget.processor, subtarget.feature);
            let name = name.trim_end_matches(',');
            let answers = record(subtarget);
            match groups.iter_mut().find(|(_, shared)| *shared == answers) {
                Some((names, _)) => names.push_str(name),
                None => groups.push((name.into(), answers)),
            }
        }
        let sections =
            groups.iter().map(|(names, lines)| format!("#{names}\n{}\n", lines.join("\n")));
        fs::write(Path::new(folder).join(format!("{topic}.txt")), sections.collect::<String>())
            .unwrap_or_else(|error| panic!("cannot write to {folder}: {error}"));
    }
}
