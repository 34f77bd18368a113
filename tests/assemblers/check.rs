//! What must hold of the assemblers' answers.
//!
//! A printer and a reader that erred alike would pass a round trip. So the machine code is held
//! against the registers' encodings too, which neither of them uses.

use crate::probe::{Operand, Probe};
use crate::tools::{self, Answer};
use regdef::prelude::*;
use std::collections::{BTreeMap, HashMap};

/// Some instructions that binutils is too old for, or prints in a way of its own.
pub struct Gap<F: RegisterFile> {
    pub why: &'static str,
    pub applies: Box<Applies<F::Reg>>,
    pub count: usize,
}

type Applies<R> = dyn Fn(R, &str) -> bool;

/// One instruction, and all the operands that are written as in it.
struct Case<'a, F: RegisterFile> {
    probe: &'a Probe<F>,
    operands: Vec<&'a Operand<F>>,
}

impl<F: RegisterFile> Case<'_, F> {
    fn reg(&self) -> F::Reg {
        self.operands[0].reg
    }

    /// Gives the machine code, if there is some and its text reads back.
    fn judge<'a>(&self, answer: &'a Answer) -> Result<&'a [u8], String> {
        let assembled = answer.as_ref()?;
        for operand in &self.operands {
            self.probe.read_back(operand, &assembled.text).map_err(|why| {
                format!("prints `{}`, and as a {:?} {why}", assembled.text, operand.class)
            })?;
        }
        Ok(&assembled.code)
    }
}

pub struct Check<'a, F: RegisterFile> {
    gaps: &'a mut [Gap<F>],
    encoded_as: fn(F::Reg) -> F::Reg,
    pub failures: Vec<String>,
    pub by_llvm: usize,
    pub by_gnu: usize,
}

impl<'a, F: RegisterFile> Check<'a, F> {
    pub fn new(gaps: &'a mut [Gap<F>], encoded_as: fn(F::Reg) -> F::Reg) -> Self {
        Self { gaps, encoded_as, failures: vec![], by_llvm: 0, by_gnu: 0 }
    }

    /// Runs `probes`, which are all for one machine.
    pub fn machine(&mut self, probes: &[Probe<F>], operands: &[&Operand<F>]) {
        let machine = &probes[0].machine;
        let (lines, cases): (Vec<_>, Vec<_>) =
            probes.iter().flat_map(|probe| self.cases(probe, operands)).unzip();

        let answers = tools::llvm(&machine.llvm, &lines);
        let mut encoded = Vec::new();
        for ((line, case), answer) in lines.iter().zip(&cases).zip(&answers) {
            match case.judge(answer) {
                Ok(code) => encoded.push((case, code)),
                Err(why) => self.failures.push(format!("`{line}`: llvm-mc {why}")),
            }
        }
        self.by_llvm += encoded.len();
        self.no_two_registers_share_code(&encoded);
        for run in encoded.chunk_by(|a, b| std::ptr::eq(a.0.probe, b.0.probe)) {
            self.only_the_encoding_varies(run);
        }

        let Some(gnu) = machine.gnu else { return };
        for (at, answer) in gnu.assemble(&lines).iter().enumerate() {
            self.binutils_agrees(&lines[at], &cases[at], answer, &answers[at]);
        }
    }

    fn cases<'p>(
        &mut self,
        probe: &'p Probe<F>,
        operands: &[&'p Operand<F>],
    ) -> Vec<(String, Case<'p, F>)> {
        let mut by_line = BTreeMap::<_, Vec<_>>::new();
        for operand in operands.iter().filter(|it| probe.operands.has(it)) {
            by_line.entry(probe.instruction(operand)).or_default().push(*operand);
        }
        if by_line.is_empty() {
            self.failures.push(format!("`{}@{}` takes nothing", probe.before, probe.after));
        }
        by_line.into_iter().map(|(line, operands)| (line, Case { probe, operands })).collect()
    }

    fn no_two_registers_share_code(&mut self, encoded: &[(&Case<F>, &[u8])]) {
        let mut owners = HashMap::new();
        for (case, code) in encoded {
            let (reg, owner) = (case.reg(), *owners.entry(code).or_insert(case.reg()));
            if reg != owner {
                self.failures.push(format!("{reg:?} and {owner:?} both give {code:02x?}"));
            }
        }
    }

    /// Among one probe's instructions of one length, a bit is constant or follows one bit of the
    /// encoding. That needs no table of where each instruction has its field.
    fn only_the_encoding_varies(&mut self, encoded: &[(&Case<F>, &[u8])]) {
        let probe = encoded[0].0.probe;
        let mut by_length = BTreeMap::<_, Vec<_>>::new();
        for (case, code) in encoded {
            let encoding = (self.encoded_as)(case.reg()).encoding_in(probe.machine.mode);
            by_length.entry(code.len()).or_default().push((encoding.unwrap_or(0), *code));
        }
        for (length, samples) in by_length {
            let is_explained = |at: usize| {
                let is_always = |expected: &dyn Fn(u32) -> bool| {
                    let bit = |code: &[u8]| code[at / 8] >> (at % 8) & 1 != 0;
                    samples.iter().all(|(encoding, code)| bit(code) == expected(*encoding))
                };
                let follows = |mask: u32| {
                    is_always(&|encoding| encoding & mask != 0)
                        || probe.machine.inverted & mask != 0
                            && is_always(&|encoding| encoding & mask == 0)
                };
                is_always(&|_| false) || is_always(&|_| true) || (0..32).any(|n| follows(1 << n))
            };
            if let Some(at) = (0..8 * length).find(|at| !is_explained(*at)) {
                let Probe { before, after, .. } = probe;
                self.failures.push(format!("bit {at} of `{before}@{after}` is not the encoding's"));
            }
        }
    }

    fn binutils_agrees(&mut self, line: &str, case: &Case<F>, gnu: &Answer, llvm: &Answer) {
        let verdict = case.judge(gnu).and_then(|code| match llvm {
            Ok(llvm) if llvm.code != code => Err(format!("gives {code:02x?}, not {llvm:02x?}")),
            _ => Ok(()),
        });
        match (verdict, self.gaps.iter_mut().find(|gap| (gap.applies)(case.reg(), line))) {
            (Ok(()), None) => self.by_gnu += 1,
            (Err(_), Some(gap)) => gap.count += 1,
            (Ok(()), Some(gap)) => self.failures.push(format!("`{line}` disproves: {}", gap.why)),
            (Err(why), None) => self.failures.push(format!("`{line}`: binutils {why}")),
        }
    }
}
