//! Finds the modes that lack each register: those that its `exists` rules out, or that lack a part
//! of it, or the register that it is a view of.

use super::{Layout, Register, Values};
use crate::collections::{Interner, Map, bits};
use crate::declarations::{Modal, Modes};
use crate::diagnostics::{Result, Span};
use crate::ids::{IdVec, RegId};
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
