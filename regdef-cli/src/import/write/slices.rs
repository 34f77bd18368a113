//! Recognises evenly spaced members of one sequence, such as `R[2..8].rev().step_by(2)`.

use super::text::ident;
use crate::import::fold::{Sequence, Sequences};
use crate::import::target::RegId;

pub struct Slice<'a> {
    sequence: &'a Sequence,
    /// The positions of its ends in the sequence. Both are members.
    lowest: usize,
    highest: usize,
    step: usize,
    is_reversed: bool,
    pub len: usize,
}

impl<'a> Slice<'a> {
    /// The longest slice that `regs` starts with, if it is worth writing as one.
    pub fn at_start_of(regs: &[RegId], sequences: &'a Sequences) -> Option<Self> {
        let home = sequences.home(*regs.first()?)?;
        let position = |reg: &RegId| {
            let other = sequences.home(*reg).filter(|other| other.sequence == home.sequence)?;
            Some(other.position)
        };
        let first = home.position;
        let second = position(regs.get(1)?)?;
        let change = second as isize - first as isize;
        let expected = std::iter::successors(Some(first), |at| at.checked_add_signed(change));
        let len =
            regs.iter().zip(expected).take_while(|(reg, at)| position(reg) == Some(*at)).count();
        // Any two members are a slice at some step.
        if len < 3 && change != 1 {
            return None;
        }
        let last = position(&regs[len - 1])?;
        Some(Self {
            sequence: &sequences[home.sequence],
            lowest: first.min(last),
            highest: first.max(last),
            step: change.unsigned_abs(),
            is_reversed: change < 0,
            len,
        })
    }

    pub fn text(&self) -> String {
        let mut text = ident(&self.sequence.name);
        let from = self.lower_bound();
        let to = self.upper_bound();
        if from.is_some() || to.is_some() {
            let written = |bound: Option<i64>| bound.map(|it| it.to_string()).unwrap_or_default();
            text += &format!("[{}..{}]", written(from), written(to));
        }
        if self.is_reversed {
            text += ".rev()";
        }
        if self.step > 1 {
            text += &format!(".step_by({})", self.step);
        }
        text
    }

    /// The end at which the slice starts may be left open only if it is that of the sequence. The
    /// other may also if the next step would pass the sequence's.
    fn lower_bound(&self) -> Option<i64> {
        let slack = if self.is_reversed { self.step } else { 1 };
        (self.lowest >= slack).then(|| self.sequence.numbers[self.lowest])
    }

    /// See [`Self::lower_bound`].
    fn upper_bound(&self) -> Option<i64> {
        let slack = if self.is_reversed { 1 } else { self.step };
        let numbers = &self.sequence.numbers;
        (self.highest + slack < numbers.len()).then(|| numbers[self.highest] + 1)
    }
}
