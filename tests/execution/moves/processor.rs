//! Runs steps on a real processor, each list of them on registers and a stack of its own.
//! The program has the main loop of the other suites.

use super::state::{Map, STACK_BYTES, State};
use crate::dice::Dice;
use crate::program::{assemble, execute};
use crate::suite::Isa;
use regdef::UnitSet;
use regdef::moves::Step;
use regdef::prelude::*;
use regdef::roles::Role;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::rc::Rc;

/// The stack pointer starts at one of this many places, 64 bytes apart.
const PLACES: usize = 4;
const BUFFER: usize = 0x48_0000;
/// The program starts with a jump to each trial, at equal distances.
const FIRST_JUMP: usize = 0x40_0000;
const JUMP_BYTES: usize = 8;

pub struct Processor<F: RegisterFile> {
    pub name: &'static str,
    pub isa: Isa,
    /// The command that runs the program. It is empty if the host does.
    pub emulator: &'static str,
    pub mode: F::Mode,
    pub scale: u32,
    /// A jump to `$`.
    pub jump: &'static str,
    /// What goes before and after the steps of a trial.
    pub brackets: [&'static str; 2],
    /// They are stored in this order, and loaded in reverse.
    pub observed: Vec<Observed<F::Reg>>,
}

pub struct Observed<R> {
    pub reg: R,
    pub load: String,
    pub store: String,
    /// If it cannot hold any value: the bits that can be random, and what the others are.
    pub limits: Option<(u64, u64)>,
}

impl<R> Observed<R> {
    pub fn new(reg: R, load: impl Into<String>, store: impl Into<String>) -> Self {
        Self { reg, load: load.into(), store: store.into(), limits: None }
    }

    pub fn limited(self, random: u64, fixed: u64) -> Self {
        Self { limits: Some((random, fixed)), ..self }
    }
}

pub struct Trial<F: RegisterFile> {
    pub steps: Vec<Step<F>>,
    pub before: State<F>,
    /// What is to follow, if each bit that may be anything is 0, and if it is 1.
    pub after: [State<F>; 2],
    /// What was asked for.
    pub story: String,
}

impl<F: RegisterFile> Processor<F> {
    /// Tells whether a trial may name a register.
    pub fn usable(&self) -> impl Fn(F::Reg) -> bool {
        let free = self.observed.iter().filter(|observed| observed.limits.is_none());
        let free = UnitSet::<F>::from_iter(free.map(|observed| observed.reg));
        move |reg| {
            regdef::existence::exists_in(reg, self.mode) && (reg.is_constant() || free.covers(reg))
        }
    }

    pub fn map(&self) -> Rc<Map<F::Reg>> {
        let regs = Vec::from_iter(self.observed.iter().map(|observed| observed.reg));
        Rc::new(Map::new(&regs, self.scale))
    }

    pub fn random_state(&self, map: &Rc<Map<F::Reg>>, dice: &mut Dice) -> State<F> {
        let bytes =
            (0..map.stack + 64 * PLACES + STACK_BYTES).map(|_| dice.below(256) as u8).collect();
        let mut state =
            State { bytes, stack: map.stack + 64 * dice.below(PLACES), map: map.clone() };
        for &Observed { reg, limits, .. } in &self.observed {
            if let Some((random, fixed)) = limits.or(reg.is_constant().then_some((0, 0))) {
                let value = (dice.below(1 << 16) as u64 * 0x1_0001) & random | fixed;
                state.set(reg.into(), &value.to_le_bytes(), 0);
            }
        }
        let pointer = Role::StackPointer.reg::<F::Reg>().unwrap();
        state.set(pointer.into(), &(BUFFER + state.stack).to_le_bytes(), 0);
        state
    }

    fn source(&self, trials: &[Trial<F>]) -> String {
        let State { bytes, map, .. } = &trials[0].before;
        let point = |reg, code| format!("point input+{}; {code}\n", map.observed[&reg].start);
        let mut text = format!(
            ".section .buffer, \"aw\", %nobits\ninput: .skip {len}\n.set output, input
.set input_bytes, {len}\n.set output_bytes, {len}
.macro load_state\n{}.endm\n.macro store_state\n{}.endm
.section .text.driver, \"ax\"\n.globl _start\n{driver}\n.text\n",
            String::from_iter(self.observed.iter().rev().map(|it| point(it.reg, &it.load))),
            String::from_iter(self.observed.iter().map(|it| point(it.reg, &it.store))),
            len = bytes.len(),
            driver = self.isa.driver,
        );
        for nth in 0..trials.len() {
            let jump = self.jump.replace('$', &format!("trial{nth}"));
            writeln!(text, ".org {}; {jump}", JUMP_BYTES * nth).unwrap();
        }
        let [open, close] = self.brackets;
        for (nth, trial) in trials.iter().enumerate() {
            writeln!(text, "trial{nth}: {open}\n{}{close}", self.code(trial)).unwrap();
        }
        text
    }

    fn code(&self, trial: &Trial<F>) -> String {
        trial.steps.iter().map(|step| format!("    {}\n", step.display_in(self.mode))).collect()
    }

    /// Runs `trials`, and describes each that ends otherwise than it should. The program stays in a
    /// folder that is named for `purpose`.
    pub fn faults(&self, purpose: &str, trials: &[Trial<F>]) -> Vec<String> {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("execution");
        let folder = folder.join(format!("{}-{purpose}", self.name));
        fs::create_dir_all(&folder).unwrap();
        let sections =
            [format!("-Ttext={FIRST_JUMP:#x}"), format!("--section-start=.buffer={BUFFER:#x}")];
        assemble(&self.isa, &self.source(trials), &sections, &folder);
        let mut input = Vec::new();
        for (nth, trial) in trials.iter().enumerate() {
            input.extend(((FIRST_JUMP + JUMP_BYTES * nth) as u64).to_le_bytes());
            input.extend_from_slice(&trial.before.bytes[JUMP_BYTES..]);
        }
        fs::write(folder.join("input"), input).unwrap();
        let output = execute(self.emulator, &folder);

        let results = output.stdout.chunks_exact(trials[0].before.bytes.len());
        let crashed = trials.get(results.len());
        let crash = |trial| format!("{} in\n{}", output.status, self.code(trial));
        let mut faults = Vec::from_iter(crashed.map(crash));
        for (trial, actual) in trials.iter().zip(results) {
            let [low, high] = trial.after.each_ref().map(|state| &state.bytes);
            let is_wrong = |at: &usize| (actual[*at] ^ low[*at]) & !(low[*at] ^ high[*at]) != 0;
            let Some(at) = (JUMP_BYTES..actual.len()).find(is_wrong) else { continue };
            let place =
                match trial.before.map.observed.iter().find(|(_, bytes)| bytes.contains(&at)) {
                    Some((reg, bytes)) => format!("byte {} of {reg}", at - bytes.start),
                    None => format!("stack[{}]", at as isize - trial.before.stack as isize),
                };
            let (code, story) = (self.code(trial), &trial.story);
            faults.push(format!(
                "{place} is {:#x}, not {:#x}, after\n{code}{story}",
                actual[at], low[at]
            ));
        }
        faults
    }
}
