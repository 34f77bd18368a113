//! Looks inside a valid type, to find the pieces that a [`Cut`](super::Cut) makes of it.

use super::registers::BankId;
use super::{DataModel, Kind, Scalar, Type};
use core::cmp::Reverse;

/// Some bytes of a value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) offset: u32,
    pub(super) bytes: u32,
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
    kind: Kind,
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
        Kind::Integer => Some(touching(Integer)),
        Kind::Float if *ty == Type::F80 => Some([X87, X87Up]),
        Kind::Float | Kind::Vector if span.bytes == 16 => Some([Sse, SseUp]),
        Kind::Float | Kind::Vector => Some(touching(Sse)),
        Kind::Aggregate => {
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

/// Whether `ty` is one scalar or vector, however wrapped.
pub(super) fn is_sole(ty: &Type<'_>) -> bool {
    match *ty {
        Type::Scalar(_) | Type::Vector(..) => true,
        Type::Struct([inner]) | Type::Union([inner]) | Type::Array(inner, 1) => is_sole(inner),
        _ => false,
    }
}

/// Cuts values for [`Cut::Members`](super::Cut::Members), into registers of `word` bytes.
#[derive(Clone, Copy)]
pub(super) struct Members<'a> {
    pub(super) types: &'a DataModel,
    pub(super) word: u32,
}

impl Members<'_> {
    /// What `ty` spends of the budget.
    pub(super) fn cost(self, ty: &Type<'_>) -> u32 {
        match *ty {
            Type::Struct(members) | Type::Union(members) => {
                members.iter().map(|member| self.cost(member)).fold(0, u32::saturating_add)
            }
            _ => self.types.of_part(ty).bytes.div_ceil(self.stride(ty)),
        }
    }

    /// Visits the pieces of `ty`, which lies at `offset`.
    pub(super) fn walk(self, ty: &Type<'_>, offset: u32, visit: &mut impl FnMut(Span)) {
        let bytes = self.types.of_part(ty).bytes;
        match *ty {
            Type::Scalar(_) | Type::Vector(..) => {
                Span { offset, bytes }.chunks(self.stride(ty)).for_each(visit);
            }
            Type::Struct(_) | Type::Array(..) => {
                for member in self.types.members(ty) {
                    self.walk(member.ty, offset + member.offset, visit);
                }
            }
            Type::Union(_) => {
                let members = self.types.members(ty);
                let chief = members.min_by_key(|it| Reverse((it.layout.align, it.layout.bytes)));
                let chief = chief.expect("a valid union should have a member");
                self.walk(chief.ty, offset, visit);
                let rest = bytes - chief.layout.bytes;
                Span { offset: offset + chief.layout.bytes, bytes: rest }.chunks(1).for_each(visit);
            }
        }
    }

    /// How many bytes of `ty` one register takes.
    fn stride(self, ty: &Type<'_>) -> u32 {
        match *ty {
            Type::Vector(lane, _) if self.types.bytes(lane) != 2 => {
                self.types.bytes(lane).min(self.word)
            }
            _ => self.word,
        }
    }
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
