//! Bytes of the stack, of a fixed size or of one that scales with the vector length.

use core::fmt;

/// Bytes of the stack. A value's lowest byte lies at the lowest offset.
///
/// Scalable registers are stored in a frame's *scalable area*, which grows with the
/// [scale](crate::machine::Scale). There, `offset` and `bytes` are those of the least scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Slot {
    /// The distance of the first from the stack pointer.
    pub offset: u32,
    /// How many there are.
    pub bytes: u32,
    /// How much of `offset` is multiplied by the scale.
    pub scaled_offset: u32,
    /// Whether `bytes` is.
    pub is_scalable: bool,
}

impl Slot {
    /// `bytes` bytes from `offset` on.
    #[inline]
    pub const fn new(offset: u32, bytes: u32) -> Self {
        Self { offset, bytes, scaled_offset: 0, is_scalable: false }
    }

    /// `bytes` times the scale from `offset` on: a scalable area. [`part`](Self::part) gives its slots.
    #[inline]
    pub const fn scalable(offset: u32, bytes: u32) -> Self {
        Self { is_scalable: true, ..Self::new(offset, bytes) }
    }

    /// `bytes` of its bytes from `offset` on, if it has them. In a scalable slot both numbers scale.
    #[inline]
    pub const fn part(self, offset: u32, bytes: u32) -> Option<Self> {
        let Some(start) = self.offset.checked_add(offset) else { return None };
        let scaled_offset = self.scaled_offset + if self.is_scalable { offset } else { 0 };
        let part = Self { offset: start, bytes, scaled_offset, ..self };
        if part.end() <= self.end() { Some(part) } else { None }
    }

    /// The bytes that it has at every scale, which are its first.
    #[inline]
    #[must_use]
    #[doc(hidden)]
    pub const fn unscaled(self) -> Self {
        Self { is_scalable: false, ..self }
    }

    /// How much of its offset is the same at every scale.
    #[inline]
    #[doc(hidden)]
    pub const fn fixed_offset(self) -> u32 {
        self.offset.saturating_sub(self.scaled_offset)
    }

    /// The offset that follows the last byte.
    #[inline]
    pub const fn end(self) -> u64 {
        self.offset as u64 + self.bytes as u64
    }

    /// Whether the two have a byte in common.
    #[inline]
    pub const fn overlaps(self, other: Self) -> bool {
        let start = if self.offset > other.offset { self.offset } else { other.offset };
        (start as u64) < self.end() && (start as u64) < other.end()
    }
}

/// Writes `stack[8..16]`, or in a scalable area `stack[32 + 16 * scale..][..16 * scale]`.
impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { offset, bytes, scaled_offset, is_scalable } = *self;
        if scaled_offset == 0 && !is_scalable {
            return write!(f, "stack[{offset}..{}]", self.end());
        }
        let (fixed, unit) = (self.fixed_offset(), if is_scalable { " * scale" } else { "" });
        write!(f, "stack[{fixed} + {scaled_offset} * scale..][..{bytes}{unit}]")
    }
}
