//! Which types a machine has, and their sizes.

use super::{Scalar, Type, TypeError};

/// Every size and offset fits an `i32`, as a frame's offsets must.
pub(super) const MAX_BYTES: u32 = i32::MAX as u32;
/// Types are walked by recursion.
pub(super) const MAX_DEPTH: u32 = 64;
/// Members may share a type, so a few lines can describe more of them than any walk could visit.
pub(super) const MAX_MEMBERS: u32 = 1 << 16;

/// The size and alignment of a type, or of an area of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// The size.
    pub bytes: u32,
    /// The alignment in bytes: a power of two.
    pub align: u32,
}

impl Layout {
    /// Nothing.
    pub const EMPTY: Self = Self { bytes: 0, align: 1 };

    /// Grows by `part`, at the next offset that is aligned for it, and gives that offset. It is
    /// `None`, and nothing changes, if the whole would reach 2 GiB.
    #[inline]
    pub fn push(&mut self, part: Self) -> Option<u32> {
        let mask = part.align.saturating_sub(1);
        // A division would be the slowest step of placing an argument.
        let offset = match part.align & mask {
            0 => self.bytes.checked_add(mask)? & !mask,
            _ => self.bytes.checked_next_multiple_of(part.align)?,
        };
        self.bytes = offset.checked_add(part.bytes).filter(|end| *end <= MAX_BYTES)?;
        self.align = self.align.max(part.align);
        Some(offset)
    }

    /// With padding at the end, up to a multiple of the alignment.
    pub(super) fn padded(mut self) -> Option<Self> {
        self.push(Self { bytes: 0, align: self.align })?;
        Some(self)
    }
}

/// Which types a machine has, and their sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataModel {
    /// The size of a pointer.
    pub pointer_bytes: u32,
    /// The size of an address on the stack, as that of a value passed by reference is.
    pub address_bytes: u32,
    /// A scalar or a vector is aligned to its size, but to no more than this.
    pub max_align: u32,
    /// The scalars that the machine does not have.
    pub lacks: &'static [Scalar],
    /// The sizes that a vector may have.
    pub vector_bytes: &'static [u32],
    /// The fewest lanes that a vector may have.
    pub min_lanes: u32,
    #[doc(hidden)]
    pub __rest: (),
}

impl DataModel {
    /// A machine with no vectors, and with every scalar but `f80`.
    pub const fn new(pointer_bytes: u32, max_align: u32) -> Self {
        Self {
            pointer_bytes,
            address_bytes: pointer_bytes,
            max_align,
            lacks: &[Scalar::F80],
            vector_bytes: &[],
            min_lanes: 1,
            __rest: (),
        }
    }

    /// The size and alignment of `ty`.
    ///
    /// # Errors
    ///
    /// If it is or holds a type that the machine lacks, or that is empty or too large.
    #[inline]
    pub fn layout(&self, ty: &Type<'_>) -> Result<Layout, TypeError> {
        match *ty {
            Type::Scalar(scalar) => self.scalar(scalar),
            _ => self.nested(ty, 0, &mut 0),
        }
    }

    #[inline]
    fn scalar(&self, scalar: Scalar) -> Result<Layout, TypeError> {
        if self.lacks.contains(&scalar) {
            return Err(TypeError::Unsupported(Type::Scalar(scalar)));
        }
        Ok(self.natural(self.bytes(scalar)))
    }

    /// A bit for each scalar that it lacks, or whose size is not a power of two.
    #[inline]
    pub(super) fn unusual(&self) -> u32 {
        let odd = if self.pointer_bytes.is_power_of_two() { 0 } else { Scalar::Ptr.bit() };
        self.lacks.iter().fold(odd, |bits, scalar| bits | scalar.bit())
    }

    fn vector(&self, lane: Scalar, count: u32) -> Result<Layout, TypeError> {
        let bytes = self.bytes(lane).saturating_mul(count);
        let is_lane = lane != Scalar::Ptr && self.bytes(lane) <= 8 && !self.lacks.contains(&lane);
        if is_lane && count >= self.min_lanes && self.vector_bytes.contains(&bytes) {
            Ok(self.natural(bytes))
        } else {
            Err(TypeError::Unsupported(Type::Vector(lane, count)))
        }
    }

    fn nested(&self, ty: &Type<'_>, depth: u32, seen: &mut u32) -> Result<Layout, TypeError> {
        *seen += 1;
        if depth > MAX_DEPTH || *seen > MAX_MEMBERS {
            return Err(TypeError::TooComplex);
        }
        let mut whole = Layout::EMPTY;
        match *ty {
            Type::Scalar(scalar) => return self.scalar(scalar),
            Type::Vector(lane, count) => return self.vector(lane, count),
            Type::Struct([]) | Type::Union([]) | Type::Array(_, 0) => return Err(TypeError::Empty),
            Type::Struct(members) => {
                for member in members {
                    whole.push(self.nested(member, depth + 1, seen)?).ok_or(TypeError::TooLarge)?;
                }
            }
            Type::Union(members) => {
                for member in members {
                    let Layout { bytes, align } = self.nested(member, depth + 1, seen)?;
                    whole = Layout { bytes: whole.bytes.max(bytes), align: whole.align.max(align) };
                }
            }
            Type::Array(element, count) => {
                whole = self.nested(element, depth + 1, seen)?;
                whole.bytes = whole.bytes.saturating_mul(count);
            }
        }
        whole.padded().ok_or(TypeError::TooLarge)
    }

    #[inline]
    pub(super) fn bytes(&self, scalar: Scalar) -> u32 {
        use Scalar::*;
        // With a constant in every arm, this is a table and not a jump.
        let fixed = match scalar {
            I8 | U8 => 1,
            I16 | U16 | F16 => 2,
            I32 | U32 | F32 => 4,
            I64 | U64 | F64 => 8,
            I128 | U128 | F80 | F128 => 16,
            Ptr => 0,
        };
        fixed + u32::from(scalar == Ptr) * self.pointer_bytes
    }

    #[inline]
    pub(super) fn natural(&self, bytes: u32) -> Layout {
        Layout { bytes, align: bytes.next_power_of_two().min(self.max_align).max(1) }
    }

    /// The layout of a part of a type that [`layout`](Self::layout) has accepted.
    pub(super) fn of_part(&self, ty: &Type<'_>) -> Layout {
        self.layout(ty).expect("a part of a valid type should be valid")
    }

    /// The direct members or elements of a valid type, each with its offset.
    pub(super) fn members<'a>(&self, ty: &Type<'a>) -> impl Iterator<Item = Member<'a>> {
        let (types, repeats, overlap) = match *ty {
            Type::Scalar(_) | Type::Vector(..) => (&[][..], 0, false),
            Type::Struct(members) => (members, 1, false),
            Type::Union(members) => (members, 1, true),
            Type::Array(element, count) => (core::slice::from_ref(element), count, false),
        };
        let mut end = 0u32;
        (0..repeats).flat_map(move |_| types).map(move |ty| {
            let layout = self.of_part(ty);
            let offset = if overlap { 0 } else { end.next_multiple_of(layout.align) };
            end = offset + layout.bytes;
            Member { ty, offset, layout }
        })
    }
}

pub(super) struct Member<'a> {
    pub(super) ty: &'a Type<'a>,
    pub(super) offset: u32,
    pub(super) layout: Layout,
}
