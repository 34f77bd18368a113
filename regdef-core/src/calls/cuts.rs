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

/// The float or vector of which all the `bytes` of `ty` are made, if there is one.
pub(super) fn element(types: &DataModel, ty: &Type<'_>, bytes: u32) -> Option<Element> {
    match ty.unaligned() {
        Type::Bits(..) => None,
        Type::Scalar(scalar) if !scalar.is_float() => None,
        Type::Scalar(_) | Type::Vector(..) => Some(Element { kind: ty.kind(), bytes }),
        Type::Array(inner, count) => element(types, inner, bytes / count),
        bare => {
            let (mut first, mut filled) = (None, 0);
            for member in types.members(ty).filter(|member| member.layout.bytes > 0) {
                let its = element(types, &member.ty, member.layout.bytes)?;
                if *first.get_or_insert(its) != its {
                    return None;
                }
                let before = if matches!(bare, Type::Union(_)) { 0 } else { filled };
                filled = filled.max(before + member.layout.bytes);
            }
            first.filter(|_| filled == bytes)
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

/// The classes of a value of the most bytes that a register holds.
type Classes = [Eightbyte; 8];

/// The parts of `ty`, which has `bytes`, under [`Cut::Eightbytes`](super::Cut::Eightbytes).
/// `splits_f80` is [that of a `Passing`](super::Passing::splits_f80).
pub(super) fn eightbytes(
    types: &DataModel,
    ty: &Type<'_>,
    bytes: u32,
    fits_a_register: bool,
    splits_f80: bool,
) -> Option<Pair> {
    use Eightbyte::*;
    let part = |bank, offset, bytes| Some(Part { bank, span: Span { offset, bytes } });
    let half = |class, offset: u32| match class {
        Padding => None,
        Integer => part(BankId::Integers, offset, 8.min(bytes - offset)),
        _ => part(BankId::Floats, offset, 8.min(bytes - offset)),
    };
    if *ty == Type::Complex(Scalar::F80) {
        return Some([0, 16].map(|offset| part(BankId::Extended, offset, 10)));
    } else if bytes > 16 && !fits_a_register {
        return None;
    }
    let classes = classify(types, ty, Span { offset: 0, bytes }, splits_f80)?;
    match classes[..(bytes as usize).div_ceil(8).max(2)] {
        [X87, X87Up] => Some([part(BankId::Extended, 0, 10), None]),
        [Sse, ref rest @ ..] if rest.iter().all(|class| *class == SseUp) => {
            Some([part(BankId::Floats, 0, bytes), None])
        }
        [low, high] => Some([half(low, 0), half(high, 8)]),
        _ => None,
    }
}

/// What `ty` makes of the eightbytes of a value, in which it has `span`.
fn classify(types: &DataModel, ty: &Type<'_>, span: Span, splits_f80: bool) -> Option<Classes> {
    use Eightbyte::*;
    let mut classes = [Padding; 8];
    let touched =
        |span: Span| span.offset as usize / 8..(span.offset + span.bytes).div_ceil(8) as usize;
    let (first, rest) = match ty.kind() {
        TypeKind::Integer => (Integer, Integer),
        TypeKind::Float if *ty == Type::F80 => (X87, X87Up),
        TypeKind::Float | TypeKind::Vector => (Sse, SseUp),
        TypeKind::Aggregate => {
            for member in types.members(ty) {
                let span = Span { offset: span.offset + member.offset, bytes: member.layout.bytes };
                if !span.offset.is_multiple_of(member.layout.align) {
                    return None;
                }
                let its = classify(types, &member.ty, span, splits_f80)?;
                for at in touched(span) {
                    classes[at] = classes[at].merge(its[at])?;
                }
            }
            // The upper half of an `f80` can go nowhere without the lower.
            return (splits_f80 || classes[1] != X87Up || classes[0] == X87).then_some(classes);
        }
    };
    classes[touched(span)].fill(rest);
    classes[touched(span).start] = first;
    Some(classes)
}

/// The parts of `ty`, which has `bytes`, under [`Cut::Fields`](super::Cut::Fields).
pub(super) fn fields(types: &DataModel, ty: &Type<'_>, bytes: u32) -> Option<Pair> {
    let mut pair = [None; 2];
    flatten(types, ty, Span { offset: 0, bytes }, &mut pair)?;
    pair.iter().flatten().any(|part| part.bank == BankId::Floats).then_some(pair)
}

fn flatten(types: &DataModel, ty: &Type<'_>, span: Span, pair: &mut Pair) -> Option<()> {
    match ty.unaligned() {
        _ if span.bytes == 0 => Some(()),
        Type::Scalar(Scalar::Ptr) | Type::Vector(..) | Type::Union(_) => None,
        Type::Scalar(scalar) | Type::Bits(scalar, _) => {
            let bank = if scalar.is_float() { BankId::Floats } else { BankId::Integers };
            *pair.iter_mut().find(|part| part.is_none())? = Some(Part { bank, span });
            Some(())
        }
        _ => types.members(ty).try_for_each(|member| {
            let span = Span { offset: span.offset + member.offset, bytes: member.layout.bytes };
            flatten(types, &member.ty, span, pair)
        }),
    }
}
