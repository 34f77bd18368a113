//! The memory that a program reads in before each trial, and writes out after it.

use regdef::calls::{DataModel, Layout, Scalar, Signature, Type};

/// Where it lies in the program. The other constants are offsets in it.
pub const BASE: usize = 0x1000_0000;

macro_rules! offsets {
    ($($(#[$doc:meta])* $name:ident = $offset:expr;)*) => {
        $($(#[$doc])* pub const $name: usize = $offset;)*
        /// For C and the assembler.
        pub const OFFSETS: &[(&str, usize)] = &[$((stringify!($name), $name)),*];
    };
}

pub const REGS_BYTES: usize = 768;
const VALUES_BYTES: usize = 1536;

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
    SP = STACK + 4096;
    STACK_END = SP + 2048;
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
            end += bytes.next_multiple_of(16);
            assert!(end <= VALUES_BYTES);
            Slot { ty: *ty, offset, bytes }
        };
        let result = signature.result.as_ref().map(&mut slot);
        Self { result, arguments: signature.arguments().map(slot).collect() }
    }
}

/// The scalars and vectors in `ty`, each with its offset.
pub fn leaves<'a>(model: &DataModel, ty: Type<'a>, offset: usize) -> Vec<Slot<'a>> {
    let mut whole = Layout::EMPTY;
    let mut next = |member: &Type<'a>| {
        let within = whole.push(model.layout(member).unwrap()).unwrap();
        leaves(model, *member, offset + within as usize)
    };
    match ty {
        Type::Struct(members) => members.iter().flat_map(next).collect(),
        Type::Array(element, count) => (0..count).flat_map(|_| next(element)).collect(),
        Type::Union(members) => members.iter().flat_map(|it| leaves(model, *it, offset)).collect(),
        Type::F80 => vec![Slot { ty, offset, bytes: 10 }],
        _ => vec![Slot { ty, offset, bytes: model.layout(&ty).unwrap().bytes as usize }],
    }
}
