//! Runs an assembler once on many instructions.

use crate::tool;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, process};

/// An instruction that assembled.
#[derive(Debug)]
pub struct Assembled {
    pub code: Vec<u8>,
    /// The instruction as the tool prints it.
    pub text: String,
}

/// An instruction, or the assembler's complaint. A warning counts as one.
pub type Answer = Result<Assembled, String>;

/// `llvm-mc`, with these arguments.
pub fn llvm(arguments: &str, lines: &[String]) -> Vec<Answer> {
    let arguments: Vec<_> = arguments.split_whitespace().chain(["-show-encoding"]).collect();
    let (out, errors) = tool::run("llvm-mc-22", &arguments, &(lines.join("\n") + "\n"));
    let mut complaints = complaints(&errors, "<stdin>:");
    let mut assembled = out.lines().filter_map(|line| {
        let (text, code) = line.strip_suffix(']')?.split_once(" encoding: [")?;
        let text = text.trim_end_matches(['#', '/', ';', '@']).trim().into();
        let code: Option<_> = code.split(',').map(|it| hex(it.strip_prefix("0x")?)).collect();
        Some(code.map(|code| Assembled { code, text }).ok_or_else(|| "sees a symbol".to_string()))
    });
    let answer = |at| match complaints.remove(&at) {
        Some(complaint) if complaint.contains("error: ") => Err(complaint),
        Some(warning) => assembled.next().expect(&errors).and(Err(warning)),
        None => assembled.next().expect(&errors),
    };
    (0..lines.len()).map(answer).collect()
}

/// GNU `as` and `objdump` for one machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binutils {
    pub triple: &'static str,
    /// A line that comes before the instructions.
    pub directives: &'static str,
    /// Arguments for `objdump`.
    pub dialect: &'static str,
}

impl Binutils {
    pub fn assemble(self, lines: &[String]) -> Vec<Answer> {
        static OBJECTS: AtomicUsize = AtomicUsize::new(0);
        let number = OBJECTS.fetch_add(1, Ordering::Relaxed);
        let object = format!("{}/{}-{number}.o", env!("CARGO_TARGET_TMPDIR"), process::id());

        // One error leaves no object, so a second run has only the lines that were taken.
        let mut complaints = complaints(&self.write(&object, lines), "{standard input}:");
        let is_taken = |at: &usize| !complaints.contains_key(at);
        let taken: Vec<_> = (0..lines.len()).filter(is_taken).map(|at| lines[at].clone()).collect();
        assert_eq!(self.write(&object, &taken), "");

        let mut assembled = self.disassemble(&object).into_iter();
        fs::remove_file(object).unwrap();
        let answer = |at| complaints.remove(&at).map_or_else(|| Ok(assembled.next().unwrap()), Err);
        (0..lines.len()).map(answer).collect()
    }

    /// Gives the errors.
    fn write(self, object: &str, lines: &[String]) -> String {
        // The directives share the first line, so that the numbers in errors hold.
        let source = format!("{}; {}\n", self.directives, lines.join("\n"));
        tool::run(&format!("{}-as", self.triple), &["-o", object], &source).1
    }

    fn disassemble(self, object: &str) -> Vec<Assembled> {
        let mut arguments = vec!["--disassemble", "--disassemble-zeroes", "--wide", object];
        arguments.extend(self.dialect.split_whitespace());
        let (out, _) = tool::run(&format!("{}-objdump", self.triple), &arguments, "");
        let instruction = |line: &str| {
            let (words, text) = line.split_once(":\t")?.1.split_once('\t')?;
            let code = words.split_whitespace().flat_map(little_endian).collect();
            Some(Assembled { code, text: text.trim().into() })
        };
        out.lines().filter_map(instruction).collect()
    }
}

/// All that is said of each line, which is counted from 0.
fn complaints(errors: &str, file: &str) -> BTreeMap<usize, String> {
    let mut complaints = BTreeMap::<_, String>::new();
    for (number, text) in errors.lines().filter_map(|it| it.strip_prefix(file)?.split_once(':')) {
        if let Ok(number) = number.parse::<usize>() {
            complaints.entry(number - 1).or_default().push_str(text);
        }
    }
    complaints
}

fn little_endian(word: &str) -> impl Iterator<Item = u8> {
    (0..word.len() / 2).rev().map(|at| hex(&word[2 * at..][..2]).unwrap())
}

fn hex(digits: &str) -> Option<u8> {
    u8::from_str_radix(digits, 16).ok()
}
