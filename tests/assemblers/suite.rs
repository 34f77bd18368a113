//! A target's probes, and the account of what they leave out.

use crate::check::{Check, Gap};
use crate::probe::{Machine, Operand, Probe, Selection};
use regdef::existence::exists_in;
use regdef::operands::Syntax;
use regdef::prelude::*;
use std::collections::BTreeSet;

pub struct Suite<F: RegisterFile> {
    machine: Option<Machine<F::Mode>>,
    probes: Vec<Probe<F>>,
    left_out: Vec<(Selection<F>, &'static str)>,
    gaps: Vec<Gap<F>>,
    /// The register whose encoding an instruction holds for an operand.
    pub encoded_as: fn(F::Reg) -> F::Reg,
}

pub struct Outcome {
    pub coverage: String,
    pub failures: Vec<String>,
}

impl<F: RegisterFile> Suite<F> {
    pub fn new() -> Self {
        Self { machine: None, probes: vec![], left_out: vec![], gaps: vec![], encoded_as: |it| it }
    }

    /// The probes that follow are for this machine, and take only registers that it has.
    pub fn on(&mut self, machine: Machine<F::Mode>) {
        self.machine = Some(machine);
    }

    /// Tries `regs` in `instruction`, in the plain form unless another is chosen.
    pub fn probe(&mut self, regs: &str, instruction: &str) -> &mut Selection<F> {
        let machine = self.machine.clone().unwrap();
        let mut operands = Selection::new(regs);
        operands.form("plain").only_if(|reg| exists_in(reg, machine.mode));
        self.probes.push(Probe::new(machine, operands, instruction));
        &mut self.probes.last_mut().unwrap().operands
    }

    /// Excuses those of `regs` that no probe takes, and that have no earlier excuse.
    pub fn leave_out(&mut self, regs: &str, why: &'static str) -> &mut Selection<F> {
        self.left_out.push((Selection::new(regs), why));
        &mut self.left_out.last_mut().unwrap().0
    }

    /// Excuses binutils from the instructions that `applies` to. It must fail on every one.
    pub fn gnu_gap(&mut self, why: &'static str, applies: impl Fn(F::Reg, &str) -> bool + 'static) {
        self.gaps.push(Gap { why, applies: Box::new(applies), count: 0 });
    }

    pub fn run(mut self) -> Outcome {
        let operands = operands::<F>();
        let (checked, unchecked): (Vec<_>, Vec<_>) =
            operands.iter().partition(|it| self.probes.iter().any(|probe| probe.operands.has(it)));

        let mut check = Check::new(&mut self.gaps, self.encoded_as);
        for probes in self.probes.chunk_by(|a, b| a.machine == b.machine) {
            check.machine(probes, &checked);
        }
        let Check { mut failures, by_llvm, by_gnu, .. } = check;

        let classes = checked.chunk_by(|a, b| a.class == b.class).count();
        let mut coverage = format!(
            "{} operands of {classes} classes checked, in {by_llvm} instructions, {by_gnu} of them \
             by binutils too; {} left out\n",
            checked.len(),
            unchecked.len(),
        );
        coverage += &self.account_for(unchecked, &mut failures);
        for Gap { why, count, .. } in &self.gaps {
            coverage += &format!("  binutils 2.40 {why}: {count} of the instructions\n");
        }
        Outcome { coverage, failures }
    }

    /// Says why each of `rest` is left out.
    fn account_for(&self, mut rest: Vec<&Operand<F>>, failures: &mut Vec<String>) -> String {
        let mut account = String::new();
        for (selection, why) in &self.left_out {
            let excused: Vec<_> = rest.extract_if(.., |it| selection.has(it)).collect();
            if excused.is_empty() {
                failures.push(format!("nothing is left out because {why}"));
            }
            account += &format!("  {why}:\n");
            account.extend(by_class(&excused).map(|class| format!("    {class}\n")));
        }
        failures.extend(by_class(&rest).map(|class| format!("no probe takes {class}")));
        account
    }
}

/// Every member of every declared class, in each of the class's forms.
fn operands<F: RegisterFile>() -> Vec<Operand<F>> {
    let mut operands = Vec::new();
    for &class in F::Class::all().iter().filter(|class| !class.is_inferred()) {
        let names: Vec<_> = Syntax::new(class, F::Mode::DEFAULT).names().collect();
        for form in if names.is_empty() { vec!["plain"] } else { names } {
            operands.extend(class.members().iter().map(|&reg| Operand { class, form, reg }));
        }
    }
    operands
}

/// A line for each class and form, which names the members if they are few.
fn by_class<F: RegisterFile>(operands: &[&Operand<F>]) -> impl Iterator<Item = String> {
    operands.chunk_by(|a, b| (a.class, a.form) == (b.class, b.form)).map(|run| {
        let Operand { class, form, .. } = run[0];
        let regs: BTreeSet<_> = run.iter().map(|it| it.reg).collect();
        let members = match (regs.len(), class.members().len()) {
            (count, all) if count == all => format!("all {all}"),
            (..=4, _) => format!("{regs:?}"),
            (count, all) => format!("{count} of {all}"),
        };
        let form = if *form == "plain" { String::new() } else { format!(" as {form}") };
        format!("{class:?}{form}, {members}")
    })
}
