//! Does to a `Machine` what a case says.

use crate::suite::{Call, Case, Source, Suite};
use regdef::behaviour;
use regdef::machine::{Machine, Scale};
use regdef::prelude::*;
use std::collections::HashMap;

pub type Cpu<R> = Machine<<R as Register>::File, Box<[u8]>>;

/// Finds the registers that a suite names.
pub struct Model<R>(HashMap<String, R>);

impl<R: Register> Model<R> {
    pub fn new() -> Self {
        Self(R::all().iter().map(|reg| (format!("{reg:?}"), *reg)).collect())
    }

    /// The register with this name, or else with this spelling, such as `[d0, d1]`.
    pub fn reg(&self, name: &str) -> R {
        let found = self.0.get(name).copied().or_else(|| name.parse().ok());
        found.unwrap_or_else(|| panic!("no register is called {name}"))
    }

    /// The machine as a process of `suite` finds it.
    pub fn start(&self, suite: &Suite) -> Cpu<R> {
        let mut cpu = Machine::on_heap(Scale::new(suite.scale).unwrap());
        for (name, value) in &suite.start {
            cpu.write(self.reg(name), *value);
        }
        cpu
    }

    /// Takes the steps of `case`, and gives the value that the processor is to be offered.
    pub fn run(&self, case: &Case, cpu: &mut Cpu<R>, seeded: &[u8]) -> Vec<u8> {
        let mut taken = seeded.to_vec();
        let mut offered = seeded.to_vec();
        for exception in &case.exceptions {
            let old = cpu.read(self.reg(&case.steps[0].reg));
            replace_bits(&mut taken, exception.bits, old);
            if exception.is_withheld {
                replace_bits(&mut offered, exception.bits, old);
            }
        }
        for step in &case.steps {
            let reg = self.reg(&step.reg);
            let value = self.value(&step.source, reg, cpu, &taken);
            match step.call {
                Call::Write => cpu.write(reg, &value[..]),
                Call::WriteZeroExtended => cpu.write_zero_extended(reg, &value[..]),
            }
        }
        offered
    }

    fn value(&self, source: &Source, written: R, cpu: &Cpu<R>, seeded: &[u8]) -> Vec<u8> {
        let number = |number: u128| number.to_le_bytes().to_vec();
        match source {
            Source::Seeded => seeded.to_vec(),
            Source::Dealt(members) => {
                let bytes = &seeded[..cpu.bits(written) / 8];
                let hand = |member| bytes.iter().copied().skip(member).step_by(*members);
                (0..*members).flat_map(hand).collect()
            }
            Source::Number(value) => number(*value),
            Source::Reg(name) => {
                let reg = self.reg(name);
                let mut bytes = vec![0; cpu.bits(reg).div_ceil(8)];
                cpu.read_bytes(reg, &mut bytes);
                bytes
            }
            Source::Reset => number(behaviour::reset(written).to_u128().unwrap()),
        }
    }
}

fn replace_bits(value: &mut [u8], mask: u128, bits: u128) {
    let low = value.first_chunk_mut().unwrap();
    *low = (u128::from_le_bytes(*low) & !mask | bits & mask).to_le_bytes();
}
