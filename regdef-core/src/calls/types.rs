//! C's types, as far as they decide where a value goes.

use super::TypeKind;
use core::fmt;

/// A number or a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scalar {
    /// A signed integer of 8 bits.
    I8,
    /// An unsigned integer of 8 bits, or a `bool`.
    U8,
    /// A signed integer of 16 bits.
    I16,
    /// An unsigned integer of 16 bits.
    U16,
    /// A signed integer of 32 bits.
    I32,
    /// An unsigned integer of 32 bits.
    U32,
    /// A signed integer of 64 bits.
    I64,
    /// An unsigned integer of 64 bits.
    U64,
    /// A signed integer of 128 bits.
    I128,
    /// An unsigned integer of 128 bits.
    U128,
    /// A pointer.
    Ptr,
    /// IEEE half precision.
    F16,
    /// IEEE single precision.
    F32,
    /// IEEE double precision.
    F64,
    /// The x87's extended precision: 10 bytes, padded to 16.
    F80,
    /// IEEE quadruple precision.
    F128,
    /// The upper half of an `f32`, known as bfloat16.
    Bf16,
}

impl Scalar {
    /// Every scalar.
    pub const ALL: &[Self] = {
        use Scalar::*;
        &[I8, U8, I16, U16, I32, U32, I64, U64, I128, U128, Ptr, F16, F32, F64, F80, F128, Bf16]
    };

    /// Whether it is a floating-point number.
    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64 | Self::F80 | Self::F128 | Self::Bf16)
    }

    #[inline]
    pub(super) const fn kind(self) -> TypeKind {
        if self.is_float() { TypeKind::Float } else { TypeKind::Integer }
    }

    #[inline]
    pub(super) const fn bit(self) -> u32 {
        1 << self as u32
    }

    /// Whether it is a signed integer.
    #[inline]
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64 | Self::I128)
    }
}

/// Writes `i32`, `u8`, `ptr` or `f64`.
impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::I8 => "i8",
            Self::U8 => "u8",
            Self::I16 => "i16",
            Self::U16 => "u16",
            Self::I32 => "i32",
            Self::U32 => "u32",
            Self::I64 => "i64",
            Self::U64 => "u64",
            Self::I128 => "i128",
            Self::U128 => "u128",
            Self::Ptr => "ptr",
            Self::F16 => "f16",
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::F80 => "f80",
            Self::F128 => "f128",
            Self::Bf16 => "bf16",
        })
    }
}

/// The type of an argument or a result. It is laid out as C lays it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type<'a> {
    /// A number or a pointer. Each has a constant, such as [`Type::I32`].
    Scalar(Scalar),
    /// A short vector with this many lanes.
    Vector(Scalar, u32),
    /// Members one after another. With none it has no size, as in GNU C, and is not passed at all.
    Struct(&'a [Type<'a>]),
    /// Members at one address.
    Union(&'a [Type<'a>]),
    /// This many elements. By itself, it is passed as a struct that holds it.
    Array(&'a Type<'a>, u32),
    /// A struct with no padding, whose alignment is 1.
    Packed(&'a [Type<'a>]),
    /// Around a struct or a union, that type with at least this alignment. Around anything else, a
    /// member that is declared with it.
    Aligned(&'a Type<'a>, u32),
    /// A member that is a bit-field of this integer and this width. It has a name unless that is 0.
    Bits(Scalar, u32),
    /// A complex number of two such floats.
    Complex(Scalar),
    /// An argument or a result that must have an address, as a C++ class with a copy constructor or a
    /// destructor of its own must.
    InMemory(&'a Type<'a>),
}

/// What a [`Type`] may be that a [`DataModel`](super::DataModel) may refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// A struct or a union of no size.
    Empty,
    /// [`Type::Packed`].
    Packed,
    /// [`Type::Aligned`].
    Aligned,
    /// [`Type::Bits`].
    BitField,
    /// The same, in a packed struct or in a union.
    PackedBitField,
    /// [`Type::Aligned`], anywhere in a packed struct.
    PackedAligned,
    /// [`Type::InMemory`].
    InMemory,
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Empty => "empty structs or unions",
            Self::Packed => "packed structs",
            Self::Aligned => "over-aligned types or members",
            Self::BitField => "bit-fields",
            Self::PackedBitField => "bit-fields in packed structs or in unions",
            Self::PackedAligned => "over-aligned types or members in packed structs",
            Self::InMemory => "values that must be in memory",
        })
    }
}

macro_rules! scalar_types {
    ($($name:ident $scalar:ident)*) => {
        $(
            #[doc = concat!("[`Scalar::", stringify!($scalar), "`].")]
            pub const $name: Self = Self::Scalar(Scalar::$scalar);
        )*
    };
}

impl Type<'_> {
    scalar_types! {
        I8 I8  U8 U8  I16 I16  U16 U16  I32 I32  U32 U32  I64 I64  U64 U64  I128 I128  U128 U128
        PTR Ptr  F16 F16  F32 F32  F64 F64  F80 F80  F128 F128  BF16 Bf16
    }

    /// What a [`Rule`](super::Rule) takes it for.
    #[inline]
    pub const fn kind(&self) -> TypeKind {
        match self {
            Self::Scalar(scalar) | Self::Bits(scalar, _) => scalar.kind(),
            Self::Vector(..) => TypeKind::Vector,
            _ => TypeKind::Aggregate,
        }
    }

    /// The type without the alignments around it.
    #[inline]
    pub(super) fn unaligned(mut self) -> Self {
        while let Self::Aligned(inner, _) = self {
            self = *inner;
        }
        self
    }

    /// Whether a valid type is or holds one with an alignment of its own.
    pub(super) fn has_alignment(&self) -> bool {
        match *self {
            Self::Aligned(..) => true,
            Self::Array(element, _) => element.has_alignment(),
            Self::Struct(members) | Self::Packed(members) | Self::Union(members) => {
                members.iter().any(Self::has_alignment)
            }
            _ => false,
        }
    }

    /// Whether a valid type is a struct or a union, of any alignment.
    #[inline]
    pub(super) fn is_record(self) -> bool {
        matches!(self.unaligned(), Self::Struct(_) | Self::Packed(_) | Self::Union(_))
    }
}

/// Writes `i32`, `f32x4`, `{i8, ptr}`, `union {i32, f32}`, `[u8; 3]`, `packed {i8, i16}`,
/// `align 16 {i64}`, `u32:3`, `complex f64` or `memory {ptr}`.
impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => write!(f, "{scalar}"),
            Self::Vector(lane, count) => write!(f, "{lane}x{count}"),
            Self::Struct(members) => write!(f, "{{{}}}", Listed(members)),
            Self::Union(members) => write!(f, "union {{{}}}", Listed(members)),
            Self::Array(element, count) => write!(f, "[{element}; {count}]"),
            Self::Packed(members) => write!(f, "packed {{{}}}", Listed(members)),
            Self::Aligned(inner, align) => write!(f, "align {align} {inner}"),
            Self::Bits(scalar, width) => write!(f, "{scalar}:{width}"),
            Self::Complex(scalar) => write!(f, "complex {scalar}"),
            Self::InMemory(inner) => write!(f, "memory {inner}"),
        }
    }
}

struct Listed<'a>(&'a [Type<'a>]);

impl fmt::Display for Listed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, rest)) = self.0.split_first() else { return Ok(()) };
        write!(f, "{first}")?;
        rest.iter().try_for_each(|ty| write!(f, ", {ty}"))
    }
}

/// The types of one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Signature<'a> {
    /// The arguments that the function names.
    pub named: &'a [Type<'a>],
    /// If the function is variadic, what this call passes for its `...`.
    pub unnamed: Option<&'a [Type<'a>]>,
    /// The result, if there is one.
    pub result: Option<Type<'a>>,
}

impl<'a> Signature<'a> {
    /// A function of these arguments, with no result.
    #[inline]
    pub const fn new(named: &'a [Type<'a>]) -> Self {
        Self { named, unnamed: None, result: None }
    }

    /// This signature with a result.
    #[inline]
    #[must_use]
    pub const fn returning(self, result: Type<'a>) -> Self {
        Self { result: Some(result), ..self }
    }

    /// This signature as a variadic one, called with `unnamed` after the named arguments.
    ///
    /// They are placed as they are given. C promotes first: `f32` to `f64`, and narrow integers to
    /// `int`.
    #[inline]
    #[must_use]
    pub const fn variadic(self, unnamed: &'a [Type<'a>]) -> Self {
        Self { unnamed: Some(unnamed), ..self }
    }

    /// The named arguments and then the unnamed, as [`Passed`](super::Passed) numbers them.
    #[inline]
    pub fn arguments(&self) -> impl Iterator<Item = &'a Type<'a>> + Clone + use<'a> {
        self.named.iter().chain(self.unnamed.unwrap_or_default())
    }
}

/// Writes `ptr, ..., f64 -> i32`.
impl fmt::Display for Signature<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Listed(self.named))?;
        if let Some(unnamed) = self.unnamed {
            f.write_str(if self.named.is_empty() { "..." } else { ", ..." })?;
            for ty in unnamed {
                write!(f, ", {ty}")?;
            }
        }
        let space = if self.named.is_empty() && self.unnamed.is_none() { "" } else { " " };
        self.result.map_or(Ok(()), |result| write!(f, "{space}-> {result}"))
    }
}
