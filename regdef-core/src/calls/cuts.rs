//! Looks inside a valid type, to find the pieces that a [`Cut`](super::Cut) makes of it.

use super::registers::BankId;
use super::{DataModel, Scalar, Type, TypeKind};

/// Some bytes of a value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) offset: u32,
    pub(super) bytes: u32,
}

impl Span {
    /// These bytes, `size` at a time.
    pub(super) fn chunks(self, size: u32) -> impl Iterator<Item = Self> {
        (0..self.bytes).step_by(size as usize).map(move |start| Self {
            offset: self.offset + start,
            bytes: size.min(self.bytes - start),
        })
    }
}

/// Some bytes that want a register of one bank.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub(super) bank: BankId,
    pub(super) span: Span,
}

/// A value in one or two parts, which may be of different banks.
pub(super) type Pair = [Option<Part>; 2];

/// A float or a vector, as far as a homogeneous aggregate tells them apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Element {
    kind: TypeKind,
    pub(super) bytes: u32,
}

/// The float or vector of which `ty` is wholly made, if there is one.
pub(super) fn element(types: &DataModel, ty: &Type<'_>) -> Option<Element> {
    match *ty {
        Type::Scalar(scalar) if !scalar.is_float() => None,
        Type::Scalar(_) | Type::Vector(..) => {
            Some(Element { kind: ty.kind(), bytes: types.of_part(ty).bytes })
        }
        Type::Array(inner, _) => element(types, inner),
        Type::Struct(members) | Type::Union(members) => {
            let mut elements = members.iter().map(|member| element(types, member));
            let first = elements.next()??;
            elements.all(|other| other == Some(first)).then_some(first)
        }
    }
}

/// What System V takes eight bytes for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Eightbyte {
    Padding,
    Integer,
    Sse,
    SseUp,
    X87,
    X87Up,
}

impl Eightbyte {
    /// The class of bytes that two members share, or `None` if they must stay in memory.
    fn merge(self, other: Self) -> Option<Self> {
        use Eightbyte::*;
        match (self, other) {
            _ if self == other => Some(self),
            (Padding, class) | (class, Padding) => Some(class),
            (Integer, _) | (_, Integer) => Some(Integer),
            (X87 | X87Up, _) | (_, X87 | X87Up) => None,
            _ => Some(Sse),
        }
    }
}

/// The parts of `ty`, which has `bytes`, under [`Cut::Eightbytes`](super::Cut::Eightbytes).
pub(super) fn eightbytes(types: &DataModel, ty: &Type<'_>, bytes: u32) -> Option<Pair> {
    use Eightbyte::*;
    if bytes > 16 {
        return None;
    }
    let whole = |bank, bytes| [Some(Part { bank, span: Span { offset: 0, bytes } }), None];
    let part = |class, offset: u32| {
        let bank = if class == Integer { BankId::Integers } else { BankId::Floats };
        (class != Padding)
            .then(|| Part { bank, span: Span { offset, bytes: 8.min(bytes - offset) } })
    };
    Some(match classify(types, ty, Span { offset: 0, bytes })? {
        [X87, X87Up] => whole(BankId::Extended, 10),
        [Sse, SseUp] => whole(BankId::Floats, 16),
        [low, high] => [part(low, 0), part(high, 8)],
    })
}

/// What `ty` makes of the two eightbytes of a value, in which it has `span`.
fn classify(types: &DataModel, ty: &Type<'_>, span: Span) -> Option<[Eightbyte; 2]> {
    use Eightbyte::*;
    let touching = |class| {
        let if_so = |touches| if touches { class } else { Padding };
        [if_so(span.offset < 8), if_so(span.offset + span.bytes > 8)]
    };
    match ty.kind() {
        TypeKind::Integer => Some(touching(Integer)),
        TypeKind::Float if *ty == Type::F80 => Some([X87, X87Up]),
        TypeKind::Float | TypeKind::Vector if span.bytes == 16 => Some([Sse, SseUp]),
        TypeKind::Float | TypeKind::Vector => Some(touching(Sse)),
        TypeKind::Aggregate => {
            let merged = types.members(ty).try_fold([Padding; 2], |[low, high], member| {
                let span = Span { offset: span.offset + member.offset, bytes: member.layout.bytes };
                let [its_low, its_high] = classify(types, member.ty, span)?;
                Some([low.merge(its_low)?, high.merge(its_high)?])
            })?;
            // The upper half of an `f80` can go nowhere without the lower.
            (merged[1] != X87Up || merged[0] == X87).then_some(merged)
        }
    }
}

/// The parts of `ty` under [`Cut::Fields`](super::Cut::Fields).
pub(super) fn fields(types: &DataModel, ty: &Type<'_>) -> Option<Pair> {
    let mut pair = [None; 2];
    flatten(types, ty, 0, &mut pair)?;
    pair.iter().flatten().any(|part| part.bank == BankId::Floats).then_some(pair)
}

fn flatten(types: &DataModel, ty: &Type<'_>, offset: u32, pair: &mut Pair) -> Option<()> {
    match *ty {
        Type::Scalar(Scalar::Ptr) | Type::Vector(..) | Type::Union(_) => None,
        Type::Scalar(scalar) => {
            let bank = if scalar.is_float() { BankId::Floats } else { BankId::Integers };
            let free = pair.iter_mut().find(|part| part.is_none())?;
            *free = Some(Part { bank, span: Span { offset, bytes: types.bytes(scalar) } });
            Some(())
        }
        Type::Struct(_) | Type::Array(..) => types
            .members(ty)
            .try_for_each(|member| flatten(types, member.ty, offset + member.offset, pair)),
    }
}
