//! Cuts a valid type member by member, for [`Cut::Members`](super::Cut::Members).

use super::cuts::Span;
use super::layout::Member;
use super::{DataModel, Type};
use core::cmp::Reverse;
use core::ops::Range;

/// Whether `ty` is one scalar or vector, however wrapped.
pub(super) fn is_sole(ty: &Type<'_>) -> bool {
    match *ty {
        Type::Scalar(_) | Type::Vector(..) => true,
        Type::Struct([inner]) | Type::Union([inner]) | Type::Array(inner, 1) => is_sole(inner),
        _ => false,
    }
}

/// Whether `ty` has none of the [forms](super::Form) for which this cut has no rule.
pub(super) fn is_plain(ty: &Type<'_>) -> bool {
    match *ty {
        Type::Scalar(_) | Type::Vector(..) | Type::Complex(_) => true,
        Type::Array(element, _) => is_plain(element),
        Type::Struct(members) | Type::Union(members) => {
            !members.is_empty() && members.iter().all(is_plain)
        }
        _ => false,
    }
}

/// Cuts a [plain](is_plain) type for registers of `word` bytes.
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
    pub(super) fn walk(self, ty: &Type<'_>, offset: u32, visit: &mut dyn FnMut(Span)) {
        let bytes = self.types.of_part(ty).bytes;
        match *ty {
            Type::Scalar(_) | Type::Vector(..) => {
                Span { offset, bytes }.chunks(self.stride(ty)).for_each(visit);
            }
            Type::Union(_) => {
                let chief = self.chief(ty);
                self.walk(&chief.ty, offset, visit);
                pad(offset + chief.layout.bytes..offset + bytes, 1, visit);
            }
            _ => {
                let mut end = offset;
                for member in self.types.members(ty) {
                    let start = offset + member.offset;
                    pad(end..start, self.implied_align(&member.ty), visit);
                    self.walk(&member.ty, start, visit);
                    end = start + member.layout.bytes;
                }
                pad(end..offset + bytes, self.implied_align(ty).min(2 * self.word), visit);
            }
        }
    }

    /// Whether `ty` holds a union that has a member where its chief has a gap between pieces.
    pub(super) fn loses_bytes(self, ty: &Type<'_>) -> bool {
        match *ty {
            Type::Array(element, _) => self.loses_bytes(element),
            Type::Struct(members) => members.iter().any(|member| self.loses_bytes(member)),
            Type::Union(_) => {
                let chief = self.chief(ty);
                let mut gap = 0;
                self.walk(&chief.ty, 0, &mut |span| {
                    gap += if span.offset == gap { span.bytes } else { 0 };
                });
                let reaches_gap =
                    |member: Member<'_>| member.ty != chief.ty && member.layout.bytes > gap;
                self.loses_bytes(&chief.ty)
                    || gap < chief.layout.bytes && self.types.members(ty).any(reaches_gap)
            }
            _ => false,
        }
    }

    /// The member that stands for a union: the first of the most aligned and then largest.
    fn chief<'t>(self, union: &Type<'t>) -> Member<'t> {
        let rank =
            |member: &Member<'_>| Reverse((self.implied_align(&member.ty), member.layout.bytes));
        self.types.members(union).min_by_key(rank).expect("a valid union should have a member")
    }

    /// The alignment for which padding before `ty` goes without saying. No scalar's is above two
    /// words, and nor is that of a struct's end.
    fn implied_align(self, ty: &Type<'_>) -> u32 {
        match *ty {
            Type::Vector(..) => self.types.of_part(ty).align,
            Type::Array(element, _) => self.implied_align(element),
            Type::Struct(members) | Type::Union(members) => {
                members.iter().map(|member| self.implied_align(member)).fold(1, u32::max)
            }
            _ => self.types.of_part(ty).align.min(2 * self.word),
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

/// Visits each byte of `padding`, unless `align` explains it.
fn pad(padding: Range<u32>, align: u32, visit: &mut dyn FnMut(Span)) {
    if padding.start.next_multiple_of(align) != padding.end {
        for offset in padding {
            visit(Span { offset, bytes: 1 });
        }
    }
}
