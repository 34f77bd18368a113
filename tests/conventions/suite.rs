//! Runs a convention's signatures on a program, and judges what comes back.

use crate::dice::Dice;
use crate::memory;
use crate::trial::{Observed, Trial, Verdict};
use crate::{random, sample};
use regdef::calls::{Convention, Signature};
use regdef::prelude::*;
use regdef::roles::Role;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// `SIGNATURES` in the environment asks for more.
const SIGNATURES: usize = 500;
/// How many of them a mistake is tried on.
const FOR_A_MISTAKE: usize = 120;
const IN_THE_SAMPLE: usize = 60;

/// Its case 0 writes every register that it may. Each signature then has a callee and a caller.
pub trait Program {
    /// Whether it has the callers, and case 0.
    const CALLS: bool;

    /// The memory after each trial, for as long as the program lives.
    fn run(&self, input: &[u8]) -> Vec<u8>;
}

pub struct Suite<'a, F: RegisterFile> {
    name: &'a str,
    convention: &'a Convention<F>,
    pub observed: Observed<F>,
    pub signatures: Vec<Signature<'static>>,
    noise: Vec<u8>,
}

impl<'a, F: RegisterFile> Suite<'a, F> {
    pub fn new(name: &'a str, convention: &'a Convention<F>, observed: Observed<F>) -> Self {
        let count = env::var("SIGNATURES").map_or(SIGNATURES, |count| count.parse().unwrap());
        let signatures = random::signatures(convention).take(count).collect();
        let mut dice = Dice(1);
        let noise = (0..memory::END + 2 * count + 1).map(|_| dice.below(256) as u8).collect();
        Self { name, convention, observed, signatures, noise }
    }

    pub fn check<P: Program>(&self, program: &P, mistakes: &[Convention<F>]) {
        let faults = self.faults(program, self.convention, &self.signatures);
        let first = faults[..faults.len().min(12)].join("\n");
        assert!(faults.is_empty(), "{} faults in {}:\n{first}", faults.len(), self.name);
        for (nth, mistake) in mistakes.iter().enumerate() {
            let faults = self.faults(program, mistake, &self.signatures[..FOR_A_MISTAKE]);
            assert!(!faults.is_empty(), "mistake {nth} of {} goes unnoticed", self.name);
        }
        self.compare_sample();
    }

    fn faults<P: Program>(
        &self,
        program: &P,
        convention: &Convention<F>,
        signatures: &[Signature<'static>],
    ) -> Vec<String> {
        let kept = self.observed.kept(convention);
        let is_caller = |case: usize| case % 2 == 1 || case == 0;
        let signature =
            |case: usize| case.checked_sub(1).map_or(Signature::new(&[]), |n| signatures[n / 2]);
        let cases =
            Vec::from_iter((0..=2 * signatures.len()).filter(|case| P::CALLS || case % 2 == 1));
        let trials = Vec::from_iter(cases.iter().map(|&case| {
            let mut trial =
                Trial::new(convention, &self.observed, &signature(case), &self.noise[case..]);
            trial.set_word(memory::CASE, case);
            match is_caller(case) {
                true => trial.prepare_as_caller(),
                false => trial.prepare_as_callee(&self.with_return_address(&kept)),
            }
            trial
        }));
        let output = program.run(&Vec::from_iter(trials.iter().map(|it| &it.memory[..])).concat());
        let mut afters = output.chunks_exact(memory::END);
        let mut faults = Vec::new();
        for (case, trial) in cases.into_iter().zip(&trials) {
            let Some(after) = afters.next() else {
                faults.push(format!("case {case}, `{}`, crashes", signature(case)));
                break;
            };
            let verdict = match is_caller(case) {
                true => trial.judge_as_caller(after, &kept),
                false => trial.judge_as_callee(after),
            };
            let verdict = verdict.and_then(|()| match case {
                0 => self.are_spoiled(convention, &trial.memory, after, &kept),
                _ => Ok(()),
            });
            faults.extend(
                verdict.err().map(|it| format!("case {case}, `{}`: {it}", signature(case))),
            );
        }
        faults
    }

    /// The probe must not lose its way back.
    fn with_return_address(&self, kept: &[bool]) -> Vec<bool> {
        let mut kept = kept.to_vec();
        let found = self.observed.0.iter().find(|(reg, _)| Role::ReturnAddress.reg() == Some(*reg));
        found.into_iter().for_each(|(_, slot)| kept[slot.clone()].fill(true));
        kept
    }

    /// Whether compiled code is free to change each register that is said to be clobbered.
    fn are_spoiled(
        &self,
        convention: &Convention<F>,
        before: &[u8],
        after: &[u8],
        kept: &[bool],
    ) -> Verdict {
        let reserved = convention.reserved_units();
        for (reg, slot) in self.observed.0.iter().filter(|(reg, _)| !reserved.overlaps(*reg)) {
            let mut free = slot.clone().filter(|at| !kept[*at]).peekable();
            let is_same = |at| before[memory::REGS_IN + at] == after[memory::REGS_OUT + at];
            if free.peek().is_some() && free.all(is_same) {
                return Err(format!("{reg} is kept"));
            }
        }
        Ok(())
    }

    /// The sample that `cargo test` reads holds only answers that have just passed.
    fn compare_sample(&self) {
        let line =
            |it: &Signature<'_>| format!("{it} => {}\n", sample::answer(self.convention, it));
        let text = String::from_iter(self.signatures[..IN_THE_SAMPLE].iter().map(line));
        let path =
            format!("{}/tests/conventions/clang-22/{}.txt", env!("CARGO_MANIFEST_DIR"), self.name);
        if env::var_os("OVERWRITE").is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert!(fs::read_to_string(&path).unwrap() == text, "{path} differs: run with OVERWRITE=1");
    }
}

/// Where a convention's sources and program stay.
pub fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("conventions").join(name);
    fs::create_dir_all(&folder).unwrap();
    folder
}

pub fn clang(folder: &Path, arguments: &[&str]) {
    let output = Command::new("clang-22").arg("-w").args(arguments).current_dir(folder).output();
    let output = output.expect("this test needs clang-22");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
