/// How a [`Column`] stores each integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// One byte.
    One,
    /// Two bytes, little-endian.
    Two,
    /// Four bytes, little-endian.
    Four,
    /// Two aligned bytes in the target's order, so that the column is also a slice of an enum.
    Native,
}

/// A list of integers, in as few bytes each as the largest needs. Past its end it reads as zero.
///
/// Generated code builds columns in constants, so an inlined `get` is one check and one load.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// The packed integers.
    pub bytes: &'static [u8],
    /// How they are packed.
    pub width: Width,
}

/// The chunk of `bytes` at `at`, or zeros past their end.
#[inline(always)]
const fn chunk<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    let chunks = bytes.as_chunks().0;
    if at < chunks.len() { chunks[at] } else { [0; N] }
}

impl Column {
    /// The column that is all zeros.
    pub const EMPTY: Self = Self { bytes: &[], width: Width::One };

    /// The integer at `at`.
    #[inline(always)]
    pub const fn get(&self, at: usize) -> u32 {
        // Cutting chunks is slow in a debug build, so only the arm that needs them does it.
        match self.width {
            Width::One if at < self.bytes.len() => self.bytes[at] as u32,
            Width::One => 0,
            Width::Two => u16::from_le_bytes(chunk(self.bytes, at)) as u32,
            Width::Four => u32::from_le_bytes(chunk(self.bytes, at)),
            Width::Native => u16::from_ne_bytes(chunk(self.bytes, at)) as u32,
        }
    }

    /// The integer for the thing with this id.
    #[inline(always)]
    pub const fn of(&self, id: u16) -> u32 {
        self.get(id as usize)
    }

    /// The id for the thing with this id, in a column that holds each plus one, or zero for none.
    #[inline(always)]
    pub const fn optional(&self, id: u16) -> u16 {
        crate::optional(self.of(id))
    }

    /// The integer of a column that holds only one.
    #[inline(always)]
    pub const fn only(&self) -> u32 {
        self.get(0)
    }

    /// The 64-bit integer at `at`, in a column that holds each as its low and its high half.
    #[inline(always)]
    pub const fn wide(&self, at: usize) -> u64 {
        self.get(2 * at) as u64 | (self.get(2 * at + 1) as u64) << 32
    }
}
