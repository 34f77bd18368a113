//! One target's functions, and what must hold of them.

use crate::backend::ir::Function;
use crate::backend::{Target, compile, interpret, number};
use crate::dice::Dice;
use crate::program::{Cpu, Program, Trial, callee_result, folder, params};
use crate::random::{self, Menu};
use regdef::calls::Convention;
use regdef::prelude::*;

const FUNCTIONS: usize = 102;
/// How many of them must be enough to show a mistake.
const SAMPLE: usize = 10;
const TRIALS: usize = 3;
/// How many registers each third of the functions has above the tightest budgets.
const SLACK: [usize; 3] = [usize::MAX, 3, 0];

pub struct Suite<F: RegisterFile> {
    target: Target<F>,
    /// The tightest, for each bank.
    budgets: [(F::Class, usize); 2],
    menu: Menu,
    functions: Vec<Function>,
}

/// What went wrong, as the names of functions.
#[derive(Debug, Default, PartialEq)]
struct Faults {
    wrong_result: Vec<String>,
    changed_saved: Vec<String>,
    crashed: Option<String>,
}

impl<F: RegisterFile> Suite<F> {
    pub fn new(target: Target<F>, budgets: [(F::Class, usize); 2]) -> Self {
        let mut dice = Dice(18);
        let menu = Menu::of(&target, &mut dice);
        let functions =
            (0..FUNCTIONS).map(|n| menu.function(&format!("case{n}"), &mut dice)).collect();
        Self { target, budgets, menu, functions }
    }

    /// Runs every function, and gives their assembly. Then checks that it would have noticed a
    /// convention that is wrong: that a call keeps `clobbered`, or that a callee need not save.
    pub fn check(&self, cpu: &Cpu, clobbered: F::Reg) -> String {
        let mut assembly = String::new();
        for (functions, slack) in self.functions.chunks(FUNCTIONS / SLACK.len()).zip(SLACK) {
            let machine =
                self.budgets.iter().fold(self.target.machine(), |machine, (class, count)| {
                    machine.with_budget(*class, count.saturating_add(slack))
                });
            let compiled = compile(&self.target, &machine, functions).unwrap();
            let spilling = compiled.iter().filter(|it| it.spilled_bytes > 0).count();
            assert!(2 * spilling > functions.len(), "only {spilling} functions spill");
            assembly.extend(compiled.into_iter().map(|it| it.assembly));
        }
        let faults = self.run(cpu, cpu.name, &self.functions, &assembly);
        assert_eq!(faults, Faults::default(), "in {}", folder(cpu.name).display());

        let others = self.target.convention.saved.iter().filter(|reg| !reg.overlaps(clobbered));
        let saved = Vec::from_iter(others.copied().chain([clobbered])).leak();
        let trusting = self.run_with_saved(cpu, "trusting", saved);
        assert!(!trusting.wrong_result.is_empty(), "{trusting:?}");
        let careless = self.run_with_saved(cpu, "careless", &[]);
        assert!(!careless.changed_saved.is_empty(), "{careless:?}");
        assembly
    }

    fn run_with_saved(&self, cpu: &Cpu, name: &str, saved: &'static [F::Reg]) -> Faults {
        let convention = Convention { saved, ..self.target.convention };
        let target = Target { convention, mover: self.target.mover.clone(), ..self.target };
        let functions = &self.functions[..SAMPLE];
        let compiled = compile(&target, &target.machine(), functions).unwrap();
        let assembly = String::from_iter(compiled.into_iter().map(|it| it.assembly));
        self.run(cpu, &format!("{}-{name}", cpu.name), functions, &assembly)
    }

    fn run(&self, cpu: &Cpu, name: &str, functions: &[Function], assembly: &str) -> Faults {
        let mut dice = Dice(3);
        let trial = |function| {
            let arguments = params(function).into_iter().map(|ty| random::value(&mut dice, ty));
            Trial { function, arguments: arguments.collect() }
        };
        let trials = Vec::from_iter(functions.iter().flat_map(|it| [it; TRIALS]).map(trial));
        let callees = &self.menu.callees;
        let program = Program { assembly, word: self.target.word, callees, trials: &trials };
        let outcomes = program.run(cpu, &folder(name));

        let crashed = trials.get(outcomes.len()).map(|it| it.function.name.clone());
        let mut faults = Faults { crashed, ..Faults::default() };
        for (Trial { function, arguments }, outcome) in trials.iter().zip(outcomes) {
            if outcome.result != number(&interpret(function, arguments, &callee_result)) {
                faults.wrong_result.push(function.name.clone());
            }
            if outcome.changed_saved {
                faults.changed_saved.push(function.name.clone());
            }
        }
        faults
    }
}
