//! Holds a `Machine` against a processor.

use crate::dice::Dice;
use crate::model::{Cpu, Model};
use crate::program::{self, Input, Layout, VALUE_BYTES};
use crate::suite::{Case, Suite};
use regdef::prelude::*;
use std::io::{self, Write};
use std::path::Path;

/// What a state or a value is filled with.
#[derive(Clone, Copy, Debug)]
enum Fill {
    Zeros,
    Ones,
    Random,
}

/// Each case runs once on each of these states, with that value. The first two move every bit
/// both ways, with either sign. The others show a bit that lands in the wrong place.
const ROUNDS: [(Fill, Fill); 5] = [
    (Fill::Ones, Fill::Zeros),
    (Fill::Zeros, Fill::Ones),
    (Fill::Random, Fill::Random),
    (Fill::Random, Fill::Random),
    (Fill::Random, Fill::Random),
];

impl Fill {
    fn value(self, dice: &mut Dice) -> Vec<u8> {
        match self {
            Self::Zeros => vec![0; VALUE_BYTES],
            Self::Ones => vec![0xff; VALUE_BYTES],
            Self::Random => (0..VALUE_BYTES).map(|_| dice.below(256) as u8).collect(),
        }
    }
}

struct Trial {
    case: usize,
    round: usize,
    value: Vec<u8>,
    expected: Vec<u8>,
}

/// The trials of a suite, with what the machine makes of them.
struct Plan {
    layout: Layout,
    /// The state that each round starts from.
    states: Vec<Vec<u8>>,
    trials: Vec<Trial>,
}

impl Plan {
    fn new<R: Register>(suite: &Suite) -> Self {
        let model = Model::<R>::new();
        let regs: Vec<_> = suite.state.iter().map(|observed| model.reg(&observed.reg)).collect();
        let start = model.start(suite);
        let layout = Layout::new(regs.iter().map(|reg| start.bits(*reg)));
        let state_of = |cpu: &Cpu<R>| {
            let mut state = vec![0; layout.bytes];
            for (reg, slot) in regs.iter().zip(&layout.slots) {
                cpu.read_bytes(*reg, &mut state[slot.clone()]);
            }
            state
        };

        let mut dice = Dice(15);
        let mut states = vec![];
        let mut trials = vec![];
        for (round, (state_fill, value_fill)) in ROUNDS.into_iter().enumerate() {
            let mut before = start.clone();
            for observed in suite.state.iter().rev() {
                model.run(&suite.cases[observed.load], &mut before, &state_fill.value(&mut dice));
            }
            states.push(state_of(&before));
            for (nth, case) in suite.cases.iter().enumerate() {
                let mut cpu = before.clone();
                let value = model.run(case, &mut cpu, &value_fill.value(&mut dice));
                trials.push(Trial { case: nth, round, value, expected: state_of(&cpu) });
            }
        }
        Self { layout, states, trials }
    }

    /// Says how `actual` differs from what `trial` expects.
    fn describe(&self, suite: &Suite, trial: &Trial, actual: &[u8]) -> String {
        let Case { code, exceptions, .. } = &suite.cases[trial.case];
        let mut text = format!("`{code}`, on a value that ends in {}\n", hex(&trial.value[..16]));
        for exception in exceptions {
            text += &format!("  but for {:#x}: {}\n", exception.bits, exception.reason);
        }
        for (observed, slot) in suite.state.iter().zip(&self.layout.slots) {
            let [before, expected, actual] = [&self.states[trial.round], &trial.expected, actual]
                .map(|state| hex(&state[slot.clone()]));
            if expected != actual {
                text += &format!("  {} was {before}\n", observed.reg);
                text += &format!("    the processor has {actual}\n");
                text += &format!("    the machine has   {expected}\n");
            }
        }
        text
    }
}

/// Asserts that each case of `suite` leaves the same state on its processor and in a machine with
/// the registers `R`. The program stays in a folder called `name`.
#[track_caller]
pub fn assert_agrees<R: Register>(name: &str, suite: &Suite) {
    assert!(!suite.state.is_empty(), "{name} compares no register");
    let plan = Plan::new::<R>(suite);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("execution").join(name);
    let inputs = plan.trials.iter().map(|trial| Input {
        case: trial.case,
        value: &trial.value,
        state: &plan.states[trial.round],
    });
    let output = program::run(suite, &plan.layout, inputs, &folder);

    let results = output.stdout.chunks_exact(plan.layout.bytes);
    if let Some(trial) = plan.trials.get(results.len()) {
        let code = &suite.cases[trial.case].code;
        let errors = String::from_utf8_lossy(&output.stderr);
        panic!("the program in {folder:?} ended at `{code}`, with {}\n{errors}", output.status);
    }
    let mut wrong: Vec<_> = plan
        .trials
        .iter()
        .zip(results)
        .filter(|(trial, actual)| trial.expected != *actual)
        .collect();
    wrong.sort_by_key(|(trial, _)| trial.case);
    wrong.dedup_by_key(|(trial, _)| trial.case);
    let first: String =
        wrong.iter().take(4).map(|(trial, actual)| plan.describe(suite, trial, actual)).collect();
    assert!(wrong.is_empty(), "{} cases of {name} differ. The first:\n{first}", wrong.len());
    note(&format!("{name}: {} cases agree on {} registers", suite.cases.len(), suite.state.len()));
}

/// Prints `line`, even in a test that passes.
#[allow(clippy::explicit_write, reason = "the test harness would swallow `eprintln!`")]
pub fn note(line: &str) {
    writeln!(io::stderr(), "{line}").unwrap();
}

fn hex(bytes: &[u8]) -> String {
    let digits: String = bytes.iter().rev().map(|byte| format!("{byte:02x}")).collect();
    format!("0x{:0>1}", digits.trim_start_matches('0'))
}
