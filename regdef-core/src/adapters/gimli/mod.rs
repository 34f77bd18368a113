//! Converts registers to and from [gimli]'s, and finds those that have no DWARF number in
//! those that have one. With the feature `alloc`, it also writes unwind rules as call frame instructions.
//!
//! ```
//! use regdef::adapters::gimli::{from_gimli, pieces, to_gimli};
//!
//! regdef::register_file! {
//!     struct Fpu;
//!     index s[0..2] { bits = 32, offset = 32 * n }
//!     index d[0..2] { bits = 64, offset = 64 * n }
//!     reg S[0..4] { bits = 32 }
//!     reg D[0..2] { parts(s0 = S[2 * n], s1 = S[2 * n + 1]), dwarf = 256 + n }
//!     reg Q { parts(d0 = D0, d1 = D1) }
//! }
//!
//! let (d0, d1) = (gimli::Register(256), gimli::Register(257));
//! assert_eq!(to_gimli(Reg::D1, Mode::DEFAULT), Ok(d1));
//! assert_eq!(from_gimli(d1, Mode::DEFAULT), Some(Reg::D1));
//!
//! let location = |reg| {
//!     let pieces = pieces(reg, Mode::DEFAULT).unwrap();
//!     pieces.map(|piece| (piece.register, piece.offset, piece.bits)).collect::<Vec<_>>()
//! };
//! assert_eq!(location(Reg::S3), [(Some(d1), 32, 32)]);
//! assert_eq!(location(Reg::Q), [(Some(d0), 0, 64), (Some(d1), 0, 64)]);
//! ```

#[cfg(feature = "alloc")]
mod cfi;

#[cfg(feature = "alloc")]
pub use cfi::{call_frame_instruction, common_information_entry};

use crate::queries::nesting::share_bits;
use crate::views::{Stretches, View};
use crate::{Register, RegisterFile};
use core::cmp::Reverse;
use core::fmt;
use core::iter::FusedIterator;
use core::ops::Range;

type ModeOf<R> = <<R as Register>::File as RegisterFile>::Mode;

/// Why DWARF cannot describe a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Error<R> {
    /// It has no number in the mode. For [`pieces`], neither has any register that holds a bit of
    /// it.
    NoNumber(R),
    /// This register's number does not fit gimli's 16 bits.
    TooLarge(R, u32),
    /// It is scalable and has no number, and a piece has a fixed size.
    Scalable(R),
    /// The file's `roles` name no stack pointer, or neither a return address nor a program counter.
    NoRole,
    /// The stack grows up, so its frames have no unwind rules.
    GrowsUp,
}

impl<R: fmt::Debug> fmt::Display for Error<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoNumber(reg) => write!(f, "`{reg:?}` has no DWARF number"),
            Self::TooLarge(reg, number) => {
                write!(f, "the DWARF number of `{reg:?}`, {number}, does not fit gimli's 16 bits")
            }
            Self::GrowsUp => f.write_str("a stack that grows up has no unwind rules"),
            Self::NoRole => f.write_str(
                "an unwinder needs the `roles` of stack pointer, and of return address or program counter",
            ),
            Self::Scalable(reg) => {
                write!(
                    f,
                    "`{reg:?}` has no DWARF number, and is scalable, so it has no fixed pieces"
                )
            }
        }
    }
}

impl<R: fmt::Debug> core::error::Error for Error<R> {}

/// The DWARF number of `reg` in `mode`.
///
/// # Errors
///
/// If it has none, or one above 65,535.
pub fn to_gimli<R: Register>(reg: R, mode: ModeOf<R>) -> Result<::gimli::Register, Error<R>> {
    let number = reg.dwarf_in(mode).ok_or(Error::NoNumber(reg))?;
    u16::try_from(number).map(::gimli::Register).map_err(|_| Error::TooLarge(reg, number))
}

/// The widest register with this DWARF number in `mode`.
pub fn from_gimli<R: Register>(register: ::gimli::Register, mode: ModeOf<R>) -> Option<R> {
    R::from_dwarf_in(register.0.into(), mode)
}

/// Where the bits of `reg` are to a debugger, the lowest first.
///
/// A register with a number is one piece. Any other is made of the longest pieces that registers
/// with numbers hold; of two that hold the same piece, the narrower is taken. A piece with no
/// register stands for bits that none holds, or that a view reads as zero.
///
/// Where a number stands for one copy of a register in each lane of a wave, as an AMDGPU VGPR's
/// does, the pieces are those of lane 0. Add `32 * lane` to each offset for another.
///
/// # Errors
///
/// If no register with a number that gimli can hold has a bit of `reg`, or if `reg` is scalable and
/// has no number.
pub fn pieces<R: Register>(reg: R, mode: ModeOf<R>) -> Result<Pieces<R>, Error<R>> {
    let pieces = Pieces { reg, mode, position: 0 };
    match to_gimli(reg, mode) {
        Ok(_) => Ok(pieces),
        Err(Error::NoNumber(_)) if reg.is_scalable() => Err(Error::Scalable(reg)),
        Err(error) if reg.is_scalable() => Err(error),
        Err(_) if pieces.clone().any(|piece| piece.register.is_some()) => Ok(pieces),
        Err(error) => {
            let sharing = reg.aliases().filter(|other| share_bits(reg, *other));
            let others = sharing.filter_map(|other| to_gimli(other, mode).err());
            let mut errors = [error].into_iter().chain(others);
            Err(errors.find(|error| matches!(error, Error::TooLarge(..))).unwrap_or(error))
        }
    }
}

/// Some bits of a register: `DW_OP_regx register; DW_OP_bit_piece bits offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Piece {
    /// The register that holds them. If none does, the piece has an empty location.
    pub register: Option<::gimli::Register>,
    /// The position of the lowest in `register`.
    pub offset: u32,
    /// How many there are. For a scalable register, the minimum.
    pub bits: u32,
}

/// The pieces of a register: see [`pieces`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Pieces<R: Register> {
    reg: R,
    mode: ModeOf<R>,
    /// The first bit of `reg` that no piece has covered yet.
    position: u32,
}

impl<R: Register> Pieces<R> {
    /// The number of `reg`, and the register in which offsets from that number are counted.
    fn holder(&self, reg: R) -> Option<(::gimli::Register, R)> {
        let number = to_gimli(reg, self.mode).ok()?;
        let owner = View::of(reg).map(|view| view.owner());
        let holds = |widest: &R| widest.has_sub_reg(reg) || Some(*widest) == owner;
        let widest = from_gimli::<R>(number, self.mode).filter(holds);
        Some((number, widest.unwrap_or(reg)))
    }

    /// Those of the registers that may hold a piece. In one with several scalable parts, no offset
    /// is fixed.
    fn holders(&self) -> impl Iterator<Item = (::gimli::Register, R)> {
        let has_fixed_offsets =
            |holder: R| holder.parts().len() < 2 || !holder.parts().any(|it| it.1.is_scalable());
        let holders = self.reg.aliases().filter_map(|other| self.holder(other));
        holders.filter(move |(_, holder)| has_fixed_offsets(*holder))
    }

    /// The longest piece that starts here and lies in `holder`.
    fn piece_in(&self, (number, holder): (::gimli::Register, R)) -> Option<Piece> {
        if holder == self.reg && self.position == 0 {
            return Some(Piece { register: Some(number), offset: 0, bits: holder.bits() });
        }
        let offset = position_of(holder, stretch(self.reg, self.position)?.start)?;
        let mut bits = 0;
        while let Some(ours) = stretch(self.reg, self.position + bits)
            && let Some(theirs) = stretch(holder, offset + bits)
            && ours.start == theirs.start
        {
            bits += ours.end.min(theirs.end) - ours.start;
        }
        Some(Piece { register: Some(number), offset, bits })
    }

    /// The bits from here up to the next that some register holds.
    fn gap(&self) -> Piece {
        let held = self.holders().flat_map(|(_, holder)| holder.storage());
        let starts = held.flat_map(|held| {
            let shared = self.reg.storage().filter(move |ours| ours.start < held.end);
            shared.filter_map(move |ours| position_of(self.reg, ours.start.max(held.start)))
        });
        let end = starts.filter(|start| *start > self.position).min().unwrap_or(self.reg.bits());
        Piece { register: None, offset: 0, bits: end - self.position }
    }
}

impl<R: Register> Iterator for Pieces<R> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        if self.position >= self.reg.bits() {
            return None;
        }
        let own = self.holder(self.reg).and_then(|holder| self.piece_in(holder));
        let piece = own.unwrap_or_else(|| {
            let held = self.holders().filter_map(|it| Some((self.piece_in(it)?, it.1.bits())));
            let best = held.min_by_key(|(piece, width)| (Reverse(piece.bits), *width));
            best.map_or_else(|| self.gap(), |(piece, _)| piece)
        });
        self.position += piece.bits;
        Some(piece)
    }
}

impl<R: Register> FusedIterator for Pieces<R> {}

/// The addresses of the bits of `reg` from `position` on, as far as they are neighbours.
fn stretch<R: Register>(reg: R, position: u32) -> Option<Range<u32>> {
    Stretches::of(reg).find_map(|stretch| {
        let skipped = position.checked_sub(stretch.position).filter(|it| *it < stretch.len)?;
        Some(stretch.address + skipped..stretch.addresses().end)
    })
}

/// The position in `reg` of the bit at `address`.
fn position_of<R: Register>(reg: R, address: u32) -> Option<u32> {
    let stretch = Stretches::of(reg).find(|stretch| stretch.addresses().contains(&address))?;
    Some(stretch.position + (address - stretch.address))
}
