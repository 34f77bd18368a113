//! Finds the modes that lack each register: those that its `exists` rules out, or that lack a part
//! of it, or the register that it is a view of.

use super::{Layout, Register, Values};
use crate::collections::{Arrange, Interner, Map, bits};
use crate::declarations::{Modal, ModeMask, Modes};
use crate::diagnostics::{Result, Span};
use crate::ids::{IdVec, RegId, numbers};
use crate::session::Session;

/// Looking at one key in one choice of modes.
const CHOICE_STEPS: usize = 10;
/// The row of the registers that every mode has.
const ALWAYS: usize = 0;

#[derive(Default)]
pub(crate) struct Existence {
    /// Sets of choices that lack something.
    pub rows: Interner,
    /// Each register's row. It is empty if every mode has every register.
    pub row_of: IdVec<RegId, usize>,
    /// The modes on which any register's existence depends.
    pub mask: ModeMask,
    /// The row for the choices of any two.
    unions: Map<[usize; 2], usize>,
}

pub(super) fn find(
    regs: &IdVec<RegId, Register>,
    layout: &Layout,
    values: &IdVec<RegId, Values>,
    modes: &Modes,
    whole: Span,
    session: &Session,
) -> Result<Existence> {
    let mut existence = Existence::default();
    let is_conditional = |values: &Values| !matches!(values.exists, Modal::Fixed(true));
    let conditional = values.iter().filter(|values| is_conditional(values)).count();
    if conditional == 0 {
        return Ok(existence);
    }
    session.spend(CHOICE_STEPS * conditional * modes.choice_count(), whole)?;
    existence.rows.intern(&bits::empty(modes.choice_count()));
    existence.row_of = IdVec::filled(regs.len(), ALWAYS);
    for &id in &layout.parts_first {
        let mut row = ALWAYS;
        if is_conditional(&values[id]) {
            row = existence.rows.intern(&lacking(&values[id].exists, modes));
            existence.mask |= values[id].exists.mask();
        }
        if let Some(view) = &regs[id].view {
            row = existence.union(row, existence.row_of[view.named]);
        }
        let known_unions = existence.unions.len();
        let mut parts = regs[id].parts.as_slice();
        while let [part, rest @ ..] = parts {
            row = existence.union(row, existence.row_of[part.reg]);
            parts = rest;
        }
        session.spend((existence.unions.len() - known_unions) * modes.choice_count(), whole)?;
        existence.row_of[id] = row;
    }
    Ok(existence)
}

fn lacking(exists: &Modal<bool>, modes: &Modes) -> Vec<u32> {
    let mut words = bits::empty(modes.choice_count());
    for choice in (0..modes.choice_count()).filter(|choice| !exists.get(*choice, modes)) {
        bits::set(&mut words, choice);
    }
    words
}

impl Existence {
    /// Whether `choice` has `reg`.
    #[inline(always)]
    pub fn has(&self, reg: RegId, choice: usize) -> bool {
        self.row_of.is_empty() || !bits::has(self.rows.get(self.row_of[reg]), choice)
    }

    /// The rows of those of `regs` that some mode lacks, each once.
    pub fn rows_among(&self, mut regs: &[RegId]) -> Vec<usize> {
        let mut rows = Vec::new();
        if self.row_of.is_empty() {
            return rows;
        }
        let row_of: &[usize] = &self.row_of;
        let mut last = ALWAYS;
        while let [reg, rest @ ..] = regs {
            let row = row_of[reg.0 as usize];
            if row != last && row != ALWAYS {
                rows.push(row);
            }
            last = row;
            regs = rest;
        }
        rows.arrange_by(|row| *row);
        rows.dedup();
        rows
    }

    /// Those of `rows` whose registers `choice` lacks.
    pub fn rows_lacking(&self, rows: &[usize], choice: usize) -> Vec<u32> {
        let lacking = rows.iter().filter(|row| bits::has(self.rows.get(**row), choice));
        lacking.map(|row| *row as u32).collect()
    }

    /// The numbers of `regs`, but for those of the rows `lacking`.
    pub fn without(&self, mut regs: &[RegId], lacking: &[u32]) -> Vec<u32> {
        if lacking.is_empty() {
            return numbers(regs);
        }
        let mut is_lacking = vec![false; self.rows.len()];
        for row in lacking {
            is_lacking[*row as usize] = true;
        }
        let is_lacking = is_lacking.as_slice();
        let row_of: &[usize] = &self.row_of;
        let mut kept = Vec::with_capacity(regs.len());
        while let [reg, rest @ ..] = regs {
            if !is_lacking[row_of[reg.0 as usize]] {
                kept.push(reg.0);
            }
            regs = rest;
        }
        kept
    }

    #[inline(always)]
    fn union(&mut self, one: usize, other: usize) -> usize {
        if one == other || other == ALWAYS {
            return one;
        } else if one == ALWAYS {
            return other;
        }
        *self.unions.entry([one, other]).or_insert_with(|| {
            let pairs = self.rows.get(one).iter().zip(self.rows.get(other));
            let words: Vec<u32> = pairs.map(|(one, other)| one | other).collect();
            self.rows.intern(&words)
        })
    }
}
