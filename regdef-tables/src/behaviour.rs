use crate::{Lists, NONE, Paged, Row, table};
use core::ops::Range;
use core::{fmt, iter};

table! {
    /// What the bits of the flat state hold at reset, and what writes do to them.
    ///
    /// Registers that are written alike share a rule.
    BehaviourTable {
        /// One list: the [`Edges`] of the addresses that are 1 at reset.
        ones: Lists,
        /// One list: those of the addresses that no write changes.
        locked: Lists,
        /// One list: those of the addresses that are constant. They are locked too.
        constant: Lists,
        /// One list: the registers whose reset value is multiplied by the scale, ascending.
        scaled: Lists,
        /// For each register, how much higher the id of its whole is, plus one; or zero for none.
        wholes: Paged,
        /// Each register's rule.
        rules: Paged,
        /// Each rule's [`Write`](crate::Write).
        writes,
        /// For each rule, 1 if it is a tuple's, and so leaves all else to its members' rules.
        tuples,
        /// For each rule, how much higher the id of the widest `reg` is that holds the register.
        holders,
        /// For each rule, the position there of the lowest bit above it, or 0 if there are none.
        starts,
        /// For each rule, the edges of the further addresses that a view does not write.
        read_only: Lists,
    }
}

/// What a write of a register does to the bits above it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Write {
    /// They stay.
    #[default]
    Keep,
    /// They become 0.
    Zero,
    /// They become copies of the highest bit written.
    Sign,
    /// They become 1.
    Ones,
}

impl Write {
    /// Every rule.
    pub const ALL: &[Self] = &[Self::Keep, Self::Zero, Self::Sign, Self::Ones];
}

/// Writes its word in a block: `zero`.
impl fmt::Display for Write {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Keep => "keep",
            Self::Zero => "zero",
            Self::Sign => "sign",
            Self::Ones => "ones",
        })
    }
}

/// A set of addresses, as the ascending starts and ends of its runs.
#[derive(Clone, Copy, Debug)]
pub struct Edges(pub Row);

impl Edges {
    /// Sets the bits of `bytes` at these addresses.
    pub const fn set_in(mut self, bytes: &mut [u8]) {
        while let Some([start, end]) = self.0.take() {
            fill_bits(bytes, start as usize, end as usize, true);
        }
    }

    /// The runs of `range` that are in the set.
    #[inline]
    pub fn inside(self, range: Range<u32>) -> impl Iterator<Item = Range<u32>> + Clone {
        self.cut(range).filter_map(|(run, is_inside)| is_inside.then_some(run))
    }

    /// The runs of `range` that are not.
    #[inline]
    pub fn outside(self, range: Range<u32>) -> impl Iterator<Item = Range<u32>> + Clone {
        self.cut(range).filter_map(|(run, is_inside)| (!is_inside).then_some(run))
    }

    /// `range`, cut at each edge. Each run comes with whether it is in the set.
    #[inline]
    fn cut(self, mut range: Range<u32>) -> impl Iterator<Item = (Range<u32>, bool)> + Clone {
        let mut passed = self.0.count_below(range.start.saturating_add(1));
        iter::from_fn(move || {
            if range.is_empty() {
                return None;
            }
            let edge = if passed < self.0.len { self.0.get(passed) } else { u32::MAX };
            let run = range.start..edge.min(range.end);
            let is_inside = passed % 2 == 1;
            range.start = run.end;
            passed += 1;
            Some((run, is_inside))
        })
    }
}

impl BehaviourTable {
    #[inline(always)]
    const fn rule(&self, reg: u16) -> usize {
        self.rules.of(reg) as usize
    }

    /// The addresses that are 1 at reset.
    #[inline]
    pub const fn ones(&self) -> Edges {
        Edges(self.ones.row(0))
    }

    /// The addresses that no write changes.
    #[inline]
    pub const fn locked(&self) -> Edges {
        Edges(self.locked.row(0))
    }

    /// The addresses that are constant.
    #[inline]
    pub const fn constant(&self) -> Edges {
        Edges(self.constant.row(0))
    }

    /// Whether `reg` is a tuple.
    #[inline(always)]
    pub const fn is_tuple(&self, reg: u16) -> bool {
        self.tuples.get(self.rule(reg)) != 0
    }

    /// Whether `reg` is a `reg`, and no part of another.
    #[inline]
    pub const fn is_outermost(&self, reg: u16) -> bool {
        !self.is_tuple(reg) && self.holders.get(self.rule(reg)) == 0
    }

    /// The whole register that has all the bits of `reg`, if there is one.
    #[inline(always)]
    pub const fn whole(&self, reg: u16) -> u16 {
        match self.wholes.of(reg).checked_sub(1) {
            Some(distance) => reg.wrapping_add(distance as u16),
            None => NONE,
        }
    }

    /// The further addresses that a write of `reg` does not change.
    #[inline]
    pub const fn read_only(&self, reg: u16) -> Edges {
        Edges(self.read_only.row(self.rule(reg)))
    }

    /// What a write of `reg` does to the bits above it.
    #[inline]
    pub const fn write(&self, reg: u16) -> u32 {
        self.writes.get(self.rule(reg))
    }

    /// The register that holds those bits, and the position of the lowest, if there are any.
    #[inline]
    pub const fn above(&self, reg: u16) -> Option<(u16, u32)> {
        let rule = self.rule(reg);
        match self.starts.get(rule) {
            0 => None,
            start => Some((reg.wrapping_add(self.holders.get(rule) as u16), start)),
        }
    }
}

/// Sets the bits `start..end` of `target` to `bit`.
#[inline]
pub const fn fill_bits(target: &mut [u8], mut start: usize, end: usize, bit: bool) {
    let filler = if bit { u8::MAX } else { 0 };
    while start < end {
        if start.is_multiple_of(8) && end - start >= 8 {
            let mut at = start / 8;
            while at < end / 8 {
                target[at] = filler;
                at += 1;
            }
            start = 8 * at;
        } else {
            let mask = 1 << (start % 8);
            target[start / 8] = target[start / 8] & !mask | filler & mask;
            start += 1;
        }
    }
}
