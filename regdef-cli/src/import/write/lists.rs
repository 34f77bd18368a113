//! Writes a list of registers as a short set expression.
//!
//! The plain form is a union of *terms*: `R[..4] | Saved | LR`. Where that has several, others are
//! tried, and the shortest wins: `interleave(A, B)`, `GPR.rotate_left(2)`, `GPR - SP`.

use super::formulas;
use super::slices::Slice;
use super::text::{ident, shortest, with_commas};
use crate::import::fold::Sequences;
use crate::import::target::{RegId, Target};
use std::collections::HashSet;

/// A register with a longer name is picked from its sequence by number.
const LONGEST_NAME: usize = 24;
/// The most terms that `|` joins. More are written as a list.
const MAX_JOINED_TERMS: usize = 4;
/// `interleave` is tried on at most this many lists, each of at least so many registers.
const MAX_INTERLEAVED: usize = 4;
const MIN_INTERLEAVED_LEN: usize = 4;

pub struct Lists<'a> {
    target: &'a Target,
    sequences: &'a Sequences,
    /// The classes and sets written so far, in terms of which later ones may be.
    named: Vec<Named<'a>>,
}

/// Registers that one name stands for.
#[derive(Clone, Copy)]
struct Named<'a> {
    name: &'a str,
    regs: &'a [RegId],
}

/// An expression for the next `len` registers of a list.
struct Term {
    text: String,
    len: usize,
}

impl<'a> Lists<'a> {
    pub fn new(target: &'a Target, sequences: &'a Sequences) -> Self {
        Self { target, sequences, named: Vec::new() }
    }

    pub fn add_named(&mut self, name: &'a str, regs: &'a [RegId]) {
        self.named.push(Named { name, regs });
    }

    /// An expression that gives each of `regs` in turn, from `n = first` on: `S[2 * n + 1]`.
    pub fn formula(&self, first: i64, regs: &[RegId]) -> Option<String> {
        if regs.iter().all(|reg| *reg == regs[0]) {
            return Some(self.single(regs[0]));
        }
        let sequence = self.sequences.home(regs[0])?.sequence;
        let number = |reg: &RegId| {
            let home = self.sequences.home(*reg).filter(|home| home.sequence == sequence)?;
            Some(self.sequences.number(home))
        };
        let numbers: Vec<i64> = regs.iter().map(number).collect::<Option<_>>()?;
        let name = ident(&self.sequences[sequence].name);
        Some(format!("{name}[{}]", formulas::linear(first, &numbers)?))
    }

    /// A set of exactly `regs`, in that order.
    pub fn set(&self, regs: &[RegId]) -> String {
        let terms = self.terms(regs);
        let mut forms = vec![union(&terms)];
        if terms.len() > 1 {
            let most = MAX_INTERLEAVED.min(regs.len() / MIN_INTERLEAVED_LEN);
            forms.extend((2..=most).map(|count| self.interleaved(regs, count)));
            let sequences =
                self.sequences.iter().map(|it| Named { name: &it.name, regs: &it.regs });
            for whole in self.named.iter().copied().chain(sequences) {
                forms.extend(rotation(whole, regs));
                forms.extend(self.difference(whole, regs));
            }
        }
        shortest(forms)
    }

    /// `regs` dealt out to `count` lists.
    fn interleaved(&self, regs: &[RegId], count: usize) -> String {
        let lists = (0..count).map(|start| {
            let dealt: Vec<RegId> = regs[start..].iter().copied().step_by(count).collect();
            union(&self.terms(&dealt))
        });
        format!("interleave({})", with_commas(lists))
    }

    /// `regs` as `whole` without at most half of its members.
    fn difference(&self, whole: Named, regs: &[RegId]) -> Option<String> {
        if !(regs.len() + 1..=2 * regs.len()).contains(&whole.regs.len()) {
            return None;
        }
        // This spares most lists the hashing.
        if !whole.regs.contains(&regs[0]) {
            return None;
        }
        let wanted: HashSet<&RegId> = regs.iter().collect();
        let (kept, dropped): (Vec<RegId>, Vec<RegId>) =
            whole.regs.iter().partition(|reg| wanted.contains(reg));
        (kept == regs).then(|| match &self.terms(&dropped)[..] {
            [only] => format!("{} - {only}", ident(whole.name)),
            terms => format!("{} - [{}]", ident(whole.name), terms.join(", ")),
        })
    }

    /// Cuts `regs` into the longest stretches that each have a name or are a slice.
    fn terms(&self, mut regs: &[RegId]) -> Vec<String> {
        let mut terms = Vec::new();
        while !regs.is_empty() {
            let term = self.first_term(regs);
            terms.push(term.text);
            regs = &regs[term.len..];
        }
        terms
    }

    fn first_term(&self, regs: &[RegId]) -> Term {
        let mut longest = match Slice::at_start_of(regs, self.sequences) {
            Some(slice) => Term { text: slice.text(), len: slice.len },
            None => Term { text: self.single(regs[0]), len: 1 },
        };
        for named in &self.named {
            if named.regs.len() > longest.len && regs.starts_with(named.regs) {
                longest = Term { text: ident(named.name), len: named.regs.len() };
            }
        }
        longest
    }

    fn single(&self, reg: RegId) -> String {
        let name = &self.target.regs[reg].name;
        match self.sequences.home(reg) {
            Some(home) if name.len() > LONGEST_NAME => {
                let sequence = ident(&self.sequences[home.sequence].name);
                format!("{sequence}[{}]", self.sequences.number(home))
            }
            _ => ident(name),
        }
    }
}

/// `regs` as a rotation of `whole`.
fn rotation(whole: Named, regs: &[RegId]) -> Option<String> {
    if whole.regs.len() != regs.len() {
        return None;
    }
    let count = whole.regs.iter().position(|reg| *reg == regs[0])?;
    let (moved, rest) = whole.regs.split_at(count);
    rest.iter().chain(moved).eq(regs).then(|| format!("{}.rotate_left({count})", ident(whole.name)))
}

pub fn union(terms: &[String]) -> String {
    if (1..=MAX_JOINED_TERMS).contains(&terms.len()) {
        terms.join(" | ")
    } else {
        format!("[{}]", terms.join(", "))
    }
}
