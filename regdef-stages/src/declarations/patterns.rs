//! Bit patterns of any width: the values of `reset`, `writable` and `.masked(..)`.

use super::evaluate::Evaluator;
use super::value::{Value, ValueKind};
use crate::collections::{Arrange, Run};
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::limits;
use std::rc::Rc;

const EDGE_STEPS: usize = 20;

/// A 0 or 1 for every position, without end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BitPattern {
    /// The positions whose bit differs from the one below, ascending. Below position 0 is a 0.
    edges: Rc<[u32]>,
}

impl BitPattern {
    /// The bits of `low`, and above them copies of `rest`.
    fn of_number(low: u128, rest: bool) -> Self {
        let bit = |position: u32| if position < 128 { low >> position & 1 != 0 } else { rest };
        let is_edge = |position: &u32| bit(*position) != (*position > 0 && bit(position - 1));
        Self { edges: (0..=128).filter(is_edge).collect() }
    }

    fn has(&self, position: u32) -> bool {
        self.edges.partition_point(|edge| *edge <= position) % 2 == 1
    }

    /// The pattern whose every bit is `combine` of the bits of these two.
    fn zip(&self, other: &Self, combine: impl Fn(bool, bool) -> bool) -> Self {
        let mut candidates = [&[0], &*self.edges, &*other.edges].concat();
        candidates.arrange_by(|it| *it);
        let mut below = false;
        candidates.retain(|position| {
            let bit = combine(self.has(*position), other.has(*position));
            std::mem::replace(&mut below, bit) != bit
        });
        Self { edges: candidates.into() }
    }

    pub fn inverted(&self) -> Self {
        self.zip(self, |bit, _| !bit)
    }

    /// The positions below `width` that have a 1.
    pub fn ones(&self, width: u32) -> Vec<Run> {
        let run =
            |ends: &[u32]| Run { start: ends[0], end: width.min(*ends.get(1).unwrap_or(&width)) };
        self.edges.chunks(2).map(run).filter(|run| run.start < run.end).collect()
    }

    /// Fails if the pattern still changes past the `width` bits of `holder`. So `!3` fits any
    /// register of at least two bits.
    pub fn check_fits(&self, width: u32, holder: &str, span: Span) -> Result<()> {
        match self.edges.last() {
            Some(&needed) if needed > width => {
                let message = format!("this pattern needs {needed} bits, but {holder} has {width}");
                Diagnostic::error(span, message).fail()
            }
            _ => Ok(()),
        }
    }
}

impl ValueKind {
    /// Whether an operator on this value can only be one on bit patterns.
    pub(super) fn is_only_pattern(&self) -> bool {
        matches!(self, Self::Wide(_) | Self::Pattern(_) | Self::Range(..))
    }
}

impl Evaluator<'_> {
    /// `value` as a pattern. A negative integer has ones for ever, and a range lists the ones.
    pub fn pattern(&self, value: &Value) -> Result<BitPattern> {
        self.session.spend(EDGE_STEPS * 128, value.span)?;
        match &value.kind {
            ValueKind::Pattern(pattern) => Ok(pattern.clone()),
            ValueKind::Int(int) => Ok(BitPattern::of_number(i128::from(*int) as u128, *int < 0)),
            ValueKind::Wide(wide) => Ok(BitPattern::of_number(*wide, false)),
            ValueKind::Range(start, end) => {
                let start = position(start.unwrap_or(0), value.span)?;
                let edges = match end.map(|end| position(end, value.span)).transpose()? {
                    None => vec![start],
                    Some(end) if start < end => vec![start, end],
                    Some(_) => Vec::new(),
                };
                Ok(BitPattern { edges: edges.into() })
            }
            _ => self.mismatch(value, "a bit pattern"),
        }
    }

    /// `left operator right`, for `|`, `&` and `^`.
    pub(super) fn combine_patterns(
        &self,
        left: &Value,
        operator: &str,
        right: &Value,
    ) -> Result<ValueKind> {
        let one = self.pattern(left)?;
        let other = self.pattern(right)?;
        self.session.spend(EDGE_STEPS * (one.edges.len() + other.edges.len()), right.span)?;
        Ok(ValueKind::Pattern(one.zip(&other, |one, other| match operator {
            "|" => one | other,
            "&" => one & other,
            _ => one ^ other,
        })))
    }
}

/// `int` as the position of a bit, or as the end of a range of them.
pub(super) fn position(int: i64, span: Span) -> Result<u32> {
    let Ok(position) = u64::try_from(int) else {
        return Diagnostic::error(span, format!("no bit has the position {int}"))
            .help("positions count from 0, the lowest bit")
            .fail();
    };
    limits::REGISTER_BITS.check(position.try_into().unwrap_or(usize::MAX), span)?;
    Ok(position as u32)
}

#[test]
fn patterns_combine_as_their_numbers_do() {
    let numbers = [0, 1, -1, 6, !3, 0xf0f0, i128::MAX, i128::MIN, -0x1234_5678_9abc];
    let pattern = |number: i128| BitPattern::of_number(number as u128, number < 0);
    for one in numbers {
        assert_eq!(pattern(one).inverted(), pattern(!one));
        for other in numbers {
            assert_eq!(pattern(one).zip(&pattern(other), |a, b| a ^ b), pattern(one ^ other));
        }
    }
    assert_eq!(pattern(!6).ones(8), [Run { start: 0, end: 1 }, Run { start: 3, end: 8 }]);
}
