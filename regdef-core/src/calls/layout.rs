//! Which types a machine has, and their sizes.

use super::records::Record;
use super::{Form, Scalar, Type, TypeError};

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

/// How bit-fields are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BitFields {
    /// Each takes the next bits, unless it would then cross a multiple of its type's size.
    SystemV,
    /// The same, and one of width 0 counts for the alignment of its struct.
    Arm,
    /// Neighbours whose types have one size share storage of that size, which nothing else uses.
    Microsoft,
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
    /// The forms that it has no rule for.
    pub refuses: &'static [Form],
    /// How it lays out bit-fields.
    pub bit_fields: BitFields,
    /// Whether a struct is passed at the alignment of its members, whatever its own is.
    pub passes_natural_align: bool,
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
            refuses: &[],
            bit_fields: BitFields::SystemV,
            passes_natural_align: false,
            __rest: (),
        }
    }

    /// The size and alignment of `ty`.
    ///
    /// # Errors
    ///
    /// If it is or holds a type that the machine lacks, that C does not have, or that is too large.
    #[inline]
    pub fn layout(&self, ty: &Type<'_>) -> Result<Layout, TypeError> {
        match *ty {
            Type::Scalar(scalar) => self.scalar(scalar),
            Type::InMemory(inner) => {
                self.allow(Form::InMemory).and_then(|()| self.nested(inner, 0, &mut 0))
            }
            _ => self.nested(ty, 0, &mut 0),
        }
    }

    /// The offset in bits of each member of a struct or a union, or of each element of an array.
    ///
    /// # Errors
    ///
    /// If `ty` has no [`layout`](Self::layout).
    pub fn bit_offsets(&self, ty: &Type<'_>) -> Result<impl Iterator<Item = u64>, TypeError> {
        self.layout(ty)?;
        let ty = if let Type::InMemory(inner) = ty { inner } else { ty };
        Ok(self.all_members(*ty).map(|(bit, ..)| bit))
    }

    fn allow(&self, form: Form) -> Result<(), TypeError> {
        if self.refuses.contains(&form) { Err(TypeError::Refused(form)) } else { Ok(()) }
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
        let whole = match *ty {
            Type::Scalar(scalar) => return self.scalar(scalar),
            Type::Vector(lane, count) => return self.vector(lane, count),
            Type::Complex(part) => {
                let half =
                    self.scalar(part).ok().filter(|_| part.is_float() && part != Scalar::Bf16);
                let half = half.ok_or(TypeError::Unsupported(Type::Complex(part)))?;
                Layout { bytes: 2 * half.bytes, ..half }
            }
            Type::Struct(members) | Type::Packed(members) | Type::Union(members) => {
                self.record(ty, members, depth, seen)?
            }
            Type::Array(_, 0) => return Err(TypeError::Empty),
            Type::Array(element, count) => {
                let one = self.nested(element, depth + 1, seen)?;
                Layout { bytes: one.bytes.saturating_mul(count), ..one }
            }
            Type::Aligned(inner, align) => {
                let own = self.aligned(inner, align, depth, seen)?;
                if !inner.is_record() {
                    return Err(TypeError::Misplaced(Form::Aligned));
                }
                Layout { align: own.align.max(align), ..own }
            }
            Type::Bits(..) => return Err(TypeError::Misplaced(Form::BitField)),
            Type::InMemory(_) => return Err(TypeError::Misplaced(Form::InMemory)),
        };
        whole.padded().ok_or(TypeError::TooLarge)
    }

    /// The layout of `inner`, if it can be given `align`.
    fn aligned(
        &self,
        inner: &Type<'_>,
        align: u32,
        depth: u32,
        seen: &mut u32,
    ) -> Result<Layout, TypeError> {
        self.allow(Form::Aligned)?;
        if !align.is_power_of_two() {
            return Err(TypeError::Alignment(align));
        }
        self.nested(inner, depth + 1, seen)
    }

    fn record(
        &self,
        ty: &Type<'_>,
        members: &[Type<'_>],
        depth: u32,
        seen: &mut u32,
    ) -> Result<Layout, TypeError> {
        let mut record = Record::new(ty, self.bit_fields);
        for member in members {
            let declared = match *member {
                Type::Bits(scalar, width) => {
                    *seen += 1;
                    self.bit_field(scalar, width, ty)?
                }
                // Only `nested` knows that a chain of alignments has an end.
                Type::Aligned(inner, align)
                    if !matches!(inner, Type::Aligned(..)) && !inner.is_record() =>
                {
                    self.aligned(inner, align, depth + 1, seen)?
                }
                _ => self.nested(member, depth + 1, seen)?,
            };
            record.push(member, declared);
        }
        if matches!(ty, Type::Packed(_)) {
            self.allow(Form::Packed)?;
            if ty.has_alignment() {
                self.allow(Form::PackedAligned)?;
            }
        }
        let layout = record.layout().ok_or(TypeError::TooLarge)?;
        if layout.bytes == 0 {
            self.allow(Form::Empty)?;
        }
        Ok(layout)
    }

    fn bit_field(
        &self,
        scalar: Scalar,
        width: u32,
        within: &Type<'_>,
    ) -> Result<Layout, TypeError> {
        self.allow(Form::BitField)?;
        if !matches!(within, Type::Struct(_)) {
            self.allow(Form::PackedBitField)?;
        }
        let is_integer = !scalar.is_float() && scalar != Scalar::Ptr;
        let layout =
            self.scalar(scalar).ok().filter(|layout| is_integer && width <= 8 * layout.bytes);
        layout.ok_or(TypeError::Unsupported(Type::Bits(scalar, width)))
    }

    #[inline]
    pub(super) fn bytes(&self, scalar: Scalar) -> u32 {
        use Scalar::*;
        // With a constant in every arm, this is a table and not a jump.
        let fixed = match scalar {
            I8 | U8 => 1,
            I16 | U16 | F16 | Bf16 => 2,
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
    #[inline]
    pub(super) fn of_part(&self, ty: &Type<'_>) -> Layout {
        self.layout(ty).expect("a part of a valid type should be valid")
    }

    /// The members or elements of a valid type that take any bits. Of an array that has no size, that
    /// is one element, whose alignment may count.
    pub(super) fn members<'a>(&self, ty: &Type<'a>) -> impl Iterator<Item = Member<'a>> {
        let is_hollow = matches!(ty, Type::Array(element, _) if self.of_part(element).bytes == 0);
        let all = self.all_members(*ty).take(if is_hollow { 1 } else { usize::MAX });
        all.filter_map(|(bit, ty, mut layout)| {
            if let Type::Bits(_, width) = ty {
                let bytes = (bit as u32 % 8 + width).div_ceil(8);
                layout = (width > 0).then_some(Layout { bytes, align: 1 })?;
            }
            Some(Member { ty, offset: (bit / 8) as u32, layout })
        })
    }

    /// The offset in bits of each, with its type and that type's layout. A member's own alignment is
    /// taken off.
    fn all_members<'a>(&self, whole: Type<'a>) -> impl Iterator<Item = (u64, Type<'a>, Layout)> {
        let whole = whole.unaligned();
        let count = match whole {
            Type::Struct(members) | Type::Packed(members) | Type::Union(members) => members.len(),
            Type::Array(_, count) => count as usize,
            Type::Complex(_) => 2,
            _ => 0,
        };
        let mut record = Record::new(&whole, self.bit_fields);
        (0..count).map(move |nth| {
            let member = match whole {
                Type::Struct(members) | Type::Packed(members) | Type::Union(members) => {
                    members[nth]
                }
                Type::Array(element, _) => *element,
                Type::Complex(part) => Type::Scalar(part),
                _ => unreachable!("it should have no members"),
            };
            let ty = if member.is_record() { member } else { member.unaligned() };
            let layout = match ty {
                Type::Bits(scalar, _) => self.natural(self.bytes(scalar)),
                _ => self.of_part(&ty),
            };
            (record.push(&member, layout), ty, layout)
        })
    }
}

/// For a bit-field, the offset and the layout are those of the bytes that it touches.
pub(super) struct Member<'a> {
    pub(super) ty: Type<'a>,
    pub(super) offset: u32,
    pub(super) layout: Layout,
}
