//! The memory that a program reads in before each trial, and writes out after it.

use regdef::calls::{DataModel, Scalar, Signature, Type};
use std::ops::Range;

/// Where it lies in the program. The other constants are offsets in it.
pub const BASE: usize = 0x1000_0000;

macro_rules! offsets {
    ($($(#[$doc:meta])* $name:ident = $offset:expr;)*) => {
        $($(#[$doc])* pub const $name: usize = $offset;)*
        /// For C and the assembler.
        pub const OFFSETS: &[(&str, usize)] = &[$((stringify!($name), $name)),*];
    };
}

pub const REGS_BYTES: usize = 1216;
/// No type is aligned to more.
pub const MAX_ALIGN: usize = 64;
const VALUES_BYTES: usize = 2560;

offsets! {
    // Words of 32 bits.
    /// The number of the function to call.
    CASE = 0;
    /// How much the probe writes as a result in memory.
    RESULT_BYTES = 4;
    /// Where it finds the address for that.
    RESULT_ADDRESS_AT = 8;
    /// Where it gives the address back, or 0.
    RETURNED_ADDRESS_AT = 12;
    /// The stack pointer of the probe's caller.
    PROBE_SP = 16;
    /// The number of a function to call in the place of the probe, or 0.
    PARTNER = 20;

    /// The registers as the function gets them.
    REGS_IN = 64;
    /// As it leaves them.
    REGS_OUT = REGS_IN + REGS_BYTES;
    /// As the probe gets them.
    REGS_SEEN = REGS_OUT + REGS_BYTES;
    /// As it leaves them, but for the bytes that it keeps.
    REGS_REPLY = REGS_SEEN + REGS_BYTES;
    /// Which bytes those are.
    REGS_KEPT = REGS_REPLY + REGS_BYTES;

    /// The result and then the arguments, as they are sent.
    SENT = REGS_KEPT + REGS_BYTES;
    /// As compiled code has received them. A narrow integer is widened too, 8 bytes further on.
    RECEIVED = SENT + VALUES_BYTES;
    /// Those that go by reference.
    COPIES = RECEIVED + VALUES_BYTES;

    STACK = COPIES + VALUES_BYTES;
    /// The stack pointer with which the function is called.
    SP = STACK + 6144;
    STACK_END = SP + 2560;
    /// The stack from `STACK` to `SP`, as the probe sees it.
    STACK_SEEN = STACK_END;
    END = STACK_SEEN + (SP - STACK);
}

/// A value's place among the values of a call.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub ty: Type<'a>,
    pub offset: usize,
    pub bytes: usize,
}

impl Slot<'_> {
    /// The integer of less than 64 bits that it is.
    pub fn narrow(&self) -> Option<Scalar> {
        let Type::Scalar(scalar) = self.ty else { return None };
        (!scalar.is_float() && scalar != Scalar::Ptr && self.bytes < 8).then_some(scalar)
    }
}

pub struct Slots<'a> {
    /// It is at offset 0.
    pub result: Option<Slot<'a>>,
    pub arguments: Vec<Slot<'a>>,
}

impl<'a> Slots<'a> {
    pub fn new(model: &DataModel, signature: &Signature<'a>) -> Self {
        let mut end = 0;
        let mut slot = |ty: &Type<'a>| {
            let bytes = model.layout(ty).unwrap().bytes as usize;
            let offset = end;
            end += bytes.next_multiple_of(MAX_ALIGN);
            assert!(end <= VALUES_BYTES);
            Slot { ty: *ty, offset, bytes }
        };
        let result = signature.result.as_ref().map(&mut slot);
        Self { result, arguments: signature.arguments().map(slot).collect() }
    }
}

/// The bits of the scalars, vectors and bit-fields in `ty`, which starts at bit `start`.
pub fn leaves(model: &DataModel, ty: Type<'_>, start: usize) -> Vec<Range<usize>> {
    let of_members = |members: &[Type<'_>]| {
        let offsets = model.bit_offsets(&ty).unwrap().zip(members);
        offsets.flat_map(|(bit, member)| leaves(model, *member, start + bit as usize)).collect()
    };
    let bits = match ty {
        Type::Struct(members) | Type::Packed(members) | Type::Union(members) => {
            return of_members(members);
        }
        Type::Array(element, count) => return of_members(&vec![*element; count as usize]),
        Type::Complex(part) => return of_members(&[Type::Scalar(part); 2]),
        Type::Aligned(inner, _) => return leaves(model, *inner, start),
        Type::Bits(_, width) => width,
        Type::F80 => 80,
        _ => 8 * model.layout(&ty).unwrap().bytes,
    };
    Vec::from_iter(std::iter::once(start..start + bits as usize))
}
