//! Reads a register as the list of its parts: `[s2, s3]`.

use super::{Best, Fixed, ParseError, ParseErrorKind as Kind, Parser, split_once};
use crate::tables::{Likeness, NONE};

impl Parser {
    /// Finds the register that consists of the comma-separated `items`.
    pub(super) const fn read_list<K: Fixed>(&self, items: &[u8]) -> Result<u16, ParseError> {
        let parser = self.fixed::<K>();
        let anywhere = Self { within: None, ..*parser };
        let mut rest = Some(items);
        let mut last = NONE;
        let mut bits = 0u32;
        let mut units = 0u32;
        while let Some(items) = rest {
            let item;
            (item, rest) = split_once(items, b',');
            if item.trim_ascii().is_empty() {
                return Err(ParseError::new(Kind::Malformed));
            }
            if last == NONE && rest.is_none() {
                return self.read_single::<K>(item);
            }
            last = match anywhere.read_single::<K>(item) {
                Ok(reg) => reg,
                error => return error,
            };
            bits = bits.saturating_add(parser.registers.bits(last));
            units = units.saturating_add(parser.units.bit_holding(last));
        }
        let mut best = Best::NOTHING;
        let mut aliases = parser.aliases.of(last);
        while let Some(reg) = aliases.take_below(NONE) {
            if parser.registers.bits(reg) == bits
                // Equal widths can still leave hidden bits out.
                && parser.units.bit_holding(reg) == units
                && parser.is_spelled(reg)
                && anywhere.holds_in_order::<K>(reg, items)
            {
                parser.consider(&mut best, reg, Likeness::Exact);
            }
        }
        if best.reg == NONE { Err(ParseError::new(Kind::NoSuchTuple)) } else { Ok(best.reg) }
    }

    /// Whether each of the `items` is a sub-register of `reg` that lies above the one before; or
    /// below it, if `reg` is big-endian.
    const fn holds_in_order<K: Fixed>(&self, reg: u16, items: &[u8]) -> bool {
        let parser = self.fixed::<K>();
        let is_big_endian = parser.registers.is_big_endian(reg);
        let mut rest = Some(items);
        let mut free = 0..u32::MAX;
        while let Some(items) = rest {
            let item;
            (item, rest) = split_once(items, b',');
            let Ok(part) = self.read_single::<K>(item) else { return false };
            let index = parser.sub_regs.index_of(reg, part);
            let Some(start) = parser.indices.offset(index) else { return false };
            let end = start + parser.indices.bits.of(index);
            if start < free.start || free.end < end {
                return false;
            }
            if is_big_endian { free.end = start } else { free.start = end }
        }
        true
    }
}
