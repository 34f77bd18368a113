//! Values of a class that is narrower than its tuples. Each member has some of their bits.

use super::{MoveError, Transfer};
use crate::behaviour::is_tuple;
use crate::moves::Source;
use crate::queries::nesting::offset_in;
use crate::{Register, RegisterFile};
use alloc::vec::Vec;

/// The bits of a value that lie together in one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Field<R> {
    /// They are its lowest.
    pub reg: R,
    /// How many they are.
    pub bits: u32,
    /// Where they start in a slot, in bytes. The fields lie there end to end, each from a new byte.
    pub offset: u32,
}

/// Where `reg` keeps a value of a class that has `bits` bits, the lowest first. Each member of a
/// tuple has its share, so x86's `VK16PAIR` has 16 bits in each mask. This needs the feature `alloc`.
pub fn fields<R: Register>(reg: R, bits: u32) -> Vec<Field<R>> {
    let mut members = Vec::from([reg]);
    while let Some(at) = members.iter().position(|member| is_tuple(*member)) {
        members.splice(at..=at, members[at].parts().map(|(_, member)| member));
    }
    members.sort_by_key(|member| offset_in(reg, *member));
    let mut end = 0;
    let field = |member: R| {
        let bits = (u64::from(bits) * u64::from(member.bits())).div_ceil(reg.bits().into()) as u32;
        end += bits.div_ceil(8);
        Field { reg: member, bits, offset: end - bits.div_ceil(8) }
    };
    members.into_iter().map(field).collect()
}

/// A transfer for each field of `whole`, or else itself.
pub(super) fn by_field<F: RegisterFile>(
    whole: Transfer<F>,
) -> Result<Vec<Transfer<F>>, MoveError<F>> {
    let Some(layout) = whole.spread_over().map(|(member, bits)| fields(member, bits)) else {
        return Ok([whole].into());
    };
    let part = |side: Source<F>, nth: usize| match (side, layout[nth]) {
        (Source::Reg(reg), _) if is_tuple(reg) => {
            let members = fields(reg, reg.bits());
            (members.len() == layout.len()).then(|| members[nth].reg.into())
        }
        (Source::Constant(all), Field { bits, .. }) => {
            let start = layout[..nth].iter().map(|field| field.bits).sum();
            Some(Source::Constant(all.unbounded_shr(start) & !u128::MAX.unbounded_shl(bits)))
        }
        (_, field) => side.place()?.part(field.offset, field.bits.div_ceil(8)).map(Source::from),
    };
    let transfer = |nth: usize| {
        let mut field = whole.with_bits(layout[nth].bits);
        (field.dst, field.src) = (part(whole.dst.into(), nth)?.place()?, part(whole.src, nth)?);
        Some(field)
    };
    let all = (0..layout.len()).map(transfer).collect::<Option<_>>();
    all.ok_or(MoveError::NoFields { dst: whole.dst, src: whole.src })
}
