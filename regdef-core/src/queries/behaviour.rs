//! What registers hold at reset, and what a write does.
//!
//! These are facts about the machine. A [`State`](crate::State) is plain storage, and a
//! [`Machine`](crate::machine::Machine) obeys them.
//!
//! ```
//! use regdef::behaviour::{self, Write};
//!
//! regdef::register_file! {
//!     struct Cpu;
//!     index low { bits = 32, offset = 0 }
//!     reg W { bits = 32, write = zero }
//!     reg X { bits = 64, parts(low = W), reset = 0x1_0000_0002, writable = !3 }
//! }
//!
//! assert_eq!(behaviour::reset(Reg::W).to_u128(), Some(2));
//! assert_eq!(format!("{:#x}", behaviour::writable(Reg::W)), "0xfffffffc");
//! assert_eq!(behaviour::write(Reg::W), Write::Zero);
//! let above = behaviour::above(Reg::W).unwrap();
//! assert_eq!((above.holder, above.start), (Reg::X, 32));
//! ```

use crate::Register;
use crate::queries::internals::Tables;
use crate::tables::HasTables;
use crate::views::Stretches;
use core::ops::Range;
use core::{fmt, iter};

/// The value of `reg` after a reset. For a `constant` register, it is the value for ever.
#[inline]
pub fn reset<R: Register>(reg: R) -> Pattern<R> {
    Pattern { reg, of: Fact::Reset }
}

/// Whether a machine multiplies the [`reset`] value of `reg` by its
/// [scale](crate::machine::Scale), as for a register that tells the vector length.
#[inline]
pub fn is_times_scale<R: Register>(reg: R) -> bool {
    Tables::<R::File>::behaviour().scaled.row(0).search(reg.id().into()).is_some()
}

/// The bits of `reg` that a write of it changes.
#[inline]
pub fn writable<R: Register>(reg: R) -> Pattern<R> {
    Pattern { reg, of: Fact::Writable }
}

/// What a write of `reg` does to the bits [`above`] it. For a tuple, ask about each member.
#[inline]
pub fn write<R: Register>(reg: R) -> Write {
    Write::ALL[Tables::<R::File>::behaviour().write(reg.id()) as usize]
}

/// Whether `reg` was declared as a `tuple`. A write of it is a write of each member, and a class
/// that is narrower than it keeps bits in each member.
#[inline]
pub fn is_tuple<R: Register>(reg: R) -> bool {
    Tables::<R::File>::behaviour().is_tuple(reg.id())
}

/// The bits above `reg` that its [`write()`] changes. There are none if that is [`Write::Keep`].
#[inline]
pub fn above<R: Register>(reg: R) -> Option<Above<R>> {
    let (holder, start) =
        Tables::<R::File>::behaviour().above(reg.id()).filter(|_| write(reg) != Write::Keep)?;
    Some(Above { holder: R::from_id(holder)?, start })
}

#[doc(inline)]
pub use crate::tables::Write;

/// The bits above a register: see [`above`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Above<R> {
    /// The widest `reg` that holds the register through declared parts.
    pub holder: R,
    /// The position there of the lowest. They run to its end, and on through its hidden bits.
    pub start: u32,
}

#[derive(Clone, Copy)]
enum Fact {
    Reset,
    Writable,
}

/// A 0 or 1 for each bit of one register, however wide: see [`reset`] and [`writable`].
#[derive(Clone, Copy)]
pub struct Pattern<R> {
    reg: R,
    of: Fact,
}

impl<R: Register> Pattern<R> {
    /// The positions of the ones, as ascending runs that do not touch.
    pub fn runs(self) -> impl Iterator<Item = Range<u32>> + Clone {
        let mut pieces = self.pieces().peekable();
        iter::from_fn(move || {
            let mut run = pieces.next()?;
            while let Some(next) = pieces.next_if(|next| next.start == run.end) {
                run.end = next.end;
            }
            Some(run)
        })
    }

    /// Likewise, but they may touch.
    fn pieces(self) -> impl Iterator<Item = Range<u32>> + Clone {
        let table = Tables::<R::File>::behaviour();
        Stretches::of(self.reg).flat_map(move |stretch| {
            let if_of = |is_wanted| if is_wanted { stretch.addresses() } else { 0..0 };
            let ones = table.ones().inside(if_of(matches!(self.of, Fact::Reset)));
            let unlocked = table.locked().outside(if_of(matches!(self.of, Fact::Writable)));
            let read_only = table.read_only(self.reg.id());
            let writable = unlocked.flat_map(move |run| read_only.outside(run));
            ones.chain(writable).map(move |run| stretch.positions_of(run))
        })
    }

    /// Whether the bit at `position` is 1.
    pub fn contains(self, position: u32) -> bool {
        self.pieces().any(|run| run.contains(&position))
    }

    /// Whether every bit is 0.
    pub fn is_empty(self) -> bool {
        self.pieces().next().is_none()
    }

    /// Whether every bit is 1.
    pub fn is_full(self) -> bool {
        self.runs().next() == Some(0..self.reg.bits())
    }

    /// The pattern as a number, unless it has a 1 past bit 127.
    pub fn to_u128(self) -> Option<u128> {
        self.pieces().try_fold(0, |number, run| {
            (run.end <= 128).then(|| number | u128::MAX >> (128 - run.len()) << run.start)
        })
    }

    /// The bytes that the register's bits take, the lowest first.
    pub fn bytes(self) -> impl DoubleEndedIterator<Item = u8> + ExactSizeIterator + Clone {
        (0..self.reg.bits().div_ceil(8)).map(move |at| {
            let below = |position: u32| !(u32::MAX << position.saturating_sub(8 * at).min(8)) as u8;
            self.pieces().fold(0, |byte, run| byte | below(run.end) & !below(run.start))
        })
    }
}

/// Writes the number, at any width. `#` puts `0x` before it.
impl<R: Register> fmt::LowerHex for Pattern<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(number) = self.to_u128() {
            return fmt::LowerHex::fmt(&number, f);
        }
        let mut bytes = self.bytes().rev().skip_while(|byte| *byte == 0);
        let prefix = if f.alternate() { "0x" } else { "" };
        write!(f, "{prefix}{:x}", bytes.next().unwrap_or(0))?;
        bytes.try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl<R: Register> fmt::Debug for Pattern<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:#x}")
    }
}
