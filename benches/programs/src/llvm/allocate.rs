//! Converts, allocates and checks the functions of machine IR.

use super::convert::{Converted, Dialect, convert};
use super::facts::{Facts, FunctionFacts};
use super::mir;
use crate::save::Saver;
use anyhow::{Context, Result, anyhow};
use cpu_time::ThreadTime;
use regdef::UnitSet;
use regdef::prelude::*;
use regdef_alloc::{Allocation, Allocator, Inst, Listing, Machine, check};
use std::collections::HashMap;
use std::time::Duration;

/// Functions that are ready to allocate. Those in which LLVM reserves the same share a machine.
pub struct Batch<'a, F: RegisterFile> {
    facts: &'a Facts<F>,
    base: Machine<F>,
    dialect: Dialect<F>,
    machines: Vec<Machine<F>>,
    pub jobs: Vec<Job<'a, F>>,
}

pub struct Job<'a, F: RegisterFile> {
    pub function: &'a mir::Function,
    pub converted: Converted<F>,
    /// What LLVM reserves.
    pub reserved: UnitSet<F>,
    machine: usize,
}

/// Why a function has no allocation. It has been saved with the error in its listing.
pub enum Failure {
    Refused(anyhow::Error),
    Wrong(anyhow::Error),
}

impl<'a, F: RegisterFile> Batch<'a, F> {
    pub fn new(facts: &'a Facts<F>, base: Machine<F>, dialect: Dialect<F>) -> Self {
        Self { facts, base, dialect, machines: Vec::new(), jobs: Vec::new() }
    }

    /// Converts `function`, given what LLVM says of each.
    pub fn add(
        &mut self,
        function: &'a mir::Function,
        all: &HashMap<String, FunctionFacts<F>>,
    ) -> Result<()> {
        let name = &function.name;
        let own = all.get(name).with_context(|| format!("LLVM knows no function {name}"))?;
        let reserved = own.reserved | *self.base.reserved();
        let mut converted = convert(function, self.facts, &reserved, self.dialect)
            .with_context(|| format!("cannot convert {name}"))?;
        converted.set_frequencies(function, &own.frequencies)?;
        let known = self.machines.iter().position(|machine| *machine.reserved() == reserved);
        let machine = known.unwrap_or(self.machines.len());
        if known.is_none() {
            self.machines.push(self.base.clone().with_reserved(reserved));
        }
        self.jobs.push(Job { function, converted, reserved: own.reserved, machine });
        Ok(())
    }

    pub fn machine(&self, job: &Job<'_, F>) -> &Machine<F> {
        &self.machines[job.machine]
    }

    /// The checked allocation of each job.
    pub fn allocate(&self, saver: &Saver<'_>) -> Result<Vec<Result<Allocation<F>, Failure>>> {
        let mut allocators = Vec::from_iter(self.machines.iter().map(Allocator::new));
        let mut results = Vec::new();
        for job in &self.jobs {
            let Converted { body, sources, .. } = &job.converted;
            let name = &job.function.name;
            let comment = |inst: Inst| sources[inst.0 as usize].comment.clone();
            let listing = Listing::new(body).with_comments(&comment);
            let save = |listing: Listing<'_, F>| {
                let reserved = *self.machine(job).reserved() - *self.base.reserved();
                let covered = reserved.covered_regs();
                let smallest = covered.iter().filter(|reg| reg.parts().len() == 0);
                saver.save(
                    name,
                    &format!("; LLVM also reserves {:?}\n{listing}", Vec::from_iter(smallest)),
                )
            };
            let blame = |error: String, listing| -> Result<anyhow::Error> {
                Ok(anyhow!("{name}: {error}\n  see {}", save(listing)?.display()))
            };
            results.push(match allocators[job.machine].run(body) {
                Err(error) => {
                    Err(Failure::Refused(blame(error.to_string(), listing.with_error(&error))?))
                }
                Ok(allocation) => {
                    let listing = listing.with_allocation(&allocation);
                    if let Err(error) = check(self.machine(job), body, &allocation) {
                        let message = format!("the checker rejects the allocation: {error}");
                        Err(Failure::Wrong(blame(message, listing.with_check_error(&error))?))
                    } else {
                        if saver.wants(name) {
                            save(listing)?;
                        }
                        Ok(allocation)
                    }
                }
            });
        }
        Ok(results)
    }

    /// The processor time that it takes to allocate every job once, without converting or checking.
    pub fn time(&self) -> Duration {
        let start = ThreadTime::now();
        let mut allocators = Vec::from_iter(self.machines.iter().map(Allocator::new));
        for job in &self.jobs {
            drop(std::hint::black_box(allocators[job.machine].run(&job.converted.body)));
        }
        start.elapsed()
    }
}
