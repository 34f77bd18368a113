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
use std::{env, fs, iter};

/// At least 500 of them are checked. `SIGNATURES` in the environment asks for more.
const SIGNATURES: usize = 512;
/// How many of them a mistake is tried on.
const FOR_A_MISTAKE: usize = 120;
const IN_THE_SAMPLE: usize = 60;

/// Which compiled code a trial runs, and for which signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    /// A function that writes every register that it may.
    Spoiler,
    Callee(usize),
    Caller(usize),
    /// The caller, calling the callee.
    Both(usize),
}

impl Case {
    /// Its function's place in a program.
    pub fn number(self) -> usize {
        match self {
            Self::Spoiler => 0,
            Self::Callee(n) => 2 * n + 1,
            Self::Caller(n) | Self::Both(n) => 2 * n + 2,
        }
    }
}

fn cases<P: Program>(signatures: &[usize]) -> Vec<Case> {
    let callees = signatures.iter().copied().map(Case::Callee);
    let others = signatures.iter().copied().map(Case::Caller).chain([Case::Spoiler]);
    callees.chain(others.filter(|_| P::CALLS)).collect()
}

pub trait Program {
    /// Whether it has more than the callees.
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
        let signatures = random::signatures(name, convention).take(count).collect();
        let mut dice = Dice(1);
        let noise = (0..memory::END + 2 * count + 1).map(|_| dice.below(256) as u8).collect();
        Self { name, convention, observed, signatures, noise }
    }

    pub fn check<P: Program>(&self, program: &P, mistakes: &[Convention<F>]) {
        let sound = self.sound(program);
        println!("{}: {} of {} signatures", self.name, sound.len(), self.signatures.len());
        assert!(sound.len() * 100 >= self.signatures.len() * 98, "Clang fails too often");

        let all = cases::<P>(&sound);
        let faults = self.faults(program, self.convention, &all).take(12);
        let lines =
            faults.map(|(case, fault)| format!("\n{case:?}, `{}`: {fault}", self.signature(case)));
        let lines = String::from_iter(lines);
        assert!(lines.is_empty(), "the first faults:{lines}");

        let some = cases::<P>(&sound[..FOR_A_MISTAKE]);
        for (nth, mistake) in mistakes.iter().enumerate() {
            let fault = self.faults(program, mistake, &some).next();
            assert!(fault.is_some(), "mistake {nth} goes unnoticed");
        }
        self.compare_sample(&sound[..IN_THE_SAMPLE]);
    }

    /// The signatures whose values Clang's own caller gets to its own callee. The others prove
    /// nothing, whatever regdef says.
    fn sound<P: Program>(&self, program: &P) -> Vec<usize> {
        let all = 0..self.signatures.len();
        let cases = Vec::from_iter(all.clone().filter(|_| P::CALLS).map(Case::Both));
        let faults = Vec::from_iter(self.faults(program, self.convention, &cases));
        for (case, fault) in &faults {
            println!("Clang fails by itself on `{}`: {fault}", self.signature(*case));
        }
        all.filter(|n| faults.iter().all(|(case, _)| *case != Case::Both(*n))).collect()
    }

    fn signature(&self, case: Case) -> Signature<'static> {
        match case {
            Case::Spoiler => Signature::new(&[]),
            Case::Callee(n) | Case::Caller(n) | Case::Both(n) => self.signatures[n],
        }
    }

    fn faults<'s>(
        &'s self,
        program: &'s impl Program,
        convention: &'s Convention<F>,
        cases: &'s [Case],
    ) -> impl Iterator<Item = (Case, String)> {
        let kept = self.observed.kept(convention);
        let kept_by_probe = self.with_return_address(&kept);
        let trials = Vec::from_iter(cases.iter().map(|&case| {
            let noise = &self.noise[case.number()..];
            let mut trial = Trial::new(convention, &self.observed, &self.signature(case), noise);
            trial.set_word(memory::CASE, case.number());
            trial.set_word(memory::PARTNER, 0);
            match case {
                Case::Spoiler | Case::Callee(_) => trial.prepare_as_caller(),
                Case::Caller(_) => trial.prepare_as_callee(&kept_by_probe),
                Case::Both(n) => trial.set_word(memory::PARTNER, Case::Callee(n).number()),
            }
            trial
        }));
        let afters =
            outputs(program, Vec::from_iter(trials.iter().map(|it| &it.memory[..])).concat());
        cases.iter().zip(trials).zip(afters).filter_map(move |((&case, trial), after)| {
            let verdict = after.ok_or("the program crashes".into()).and_then(|after| match case {
                Case::Spoiler => {
                    trial.judge_as_caller(&after, &kept)?;
                    self.are_spoiled(convention, &trial.memory, &after, &kept)
                }
                Case::Callee(_) => trial.judge_as_caller(&after, &kept),
                Case::Caller(_) => trial.judge_as_callee(&after),
                Case::Both(_) => trial.judge_as_bystander(&after),
            });
            Some((case, verdict.err()?))
        })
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
    fn compare_sample(&self, chosen: &[usize]) {
        let line =
            |it: &Signature<'_>| format!("{it} => {}\n", sample::answer(self.convention, it));
        let text = String::from_iter(chosen.iter().map(|n| line(&self.signatures[*n])));
        let path =
            format!("{}/tests/conventions/clang-22/{}.txt", env!("CARGO_MANIFEST_DIR"), self.name);
        if env::var_os("OVERWRITE").is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert!(fs::read_to_string(&path).unwrap() == text, "{path} differs: run with OVERWRITE=1");
    }
}

/// The memory after each trial of `input`, or `None` for one that crashes. The program is then
/// started again.
fn outputs(program: &impl Program, input: Vec<u8>) -> impl Iterator<Item = Option<Vec<u8>>> {
    let mut done = 0;
    let runs = iter::from_fn(move || {
        let rest = input.get(done..).filter(|rest| !rest.is_empty())?;
        let output = program.run(rest);
        let mut afters =
            Vec::from_iter(output.chunks_exact(memory::END).map(|it| Some(it.to_vec())));
        afters.extend((output.len() < rest.len()).then_some(None));
        done += afters.len() * memory::END;
        Some(afters)
    });
    runs.flatten()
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
