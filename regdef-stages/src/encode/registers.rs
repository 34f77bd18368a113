//! The tables that say what each register is, and where its bits are.

use super::{Cells, Model, cells, lists, paged, wide};
use crate::collections::{Distinct, Interner};
use crate::ids::{Id, IdVec, RegId};
use crate::registers::{Owner, Segment, aligned};
use regdef_tables::{RegisterTable, StorageTable};

/// What registers that are alike have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Profile {
    bits: u32,
    flags: u64,
    is_constant: bool,
    is_scalable: bool,
    has_hidden_bits: bool,
    is_big_endian: bool,
}

impl Model<'_> {
    pub(super) fn register_table(&self) -> RegisterTable<Cells> {
        let mut profiles = Distinct::default();
        let regs = self.registers.list.iter().zip(&self.registers.values);
        let profile_of = paged::plain(regs.map(|(reg, values)| {
            profiles.id(Profile {
                bits: reg.bits,
                flags: values.flags,
                is_constant: values.is_constant,
                is_scalable: reg.is_scalable,
                has_hidden_bits: reg.has_hidden_bits,
                is_big_endian: reg.is_big_endian,
            }) as u32
        }));
        let column = |cell: fn(&Profile) -> u32| profiles.list.iter().map(cell).collect();
        let mut costs = self.by_mode(|values| &values.cost);
        costs.columns.iter_mut().flatten().for_each(|cost| *cost = cost.or(Some(0)));
        RegisterTable {
            profiles: profile_of,
            bits: column(|profile| profile.bits),
            flags: profiles.list.iter().flat_map(|profile| wide(profile.flags)).collect(),
            constant: column(|profile| profile.is_constant.into()),
            scalable: column(|profile| profile.is_scalable.into()),
            hidden: column(|profile| profile.has_hidden_bits.into()),
            big_endian: column(|profile| profile.is_big_endian.into()),
            costs: paged::by_mode(&costs, &self.declarations.modes),
        }
    }

    pub(super) fn storage_table(&self) -> StorageTable<Cells> {
        let layout = &self.registers.layout;
        let mut layouts = Interner::new();
        let mut pairs = Vec::new();
        let mut addresses = Vec::new();
        let layout_of = paged::plain(layout.segments.iter().map(|segments| {
            let lowest = segments.iter().map(|segment| segment.address).min().unwrap_or(0);
            addresses.push(lowest);
            write_stretches(segments, lowest, &mut pairs);
            layouts.intern(&pairs) as u32
        }));
        let hidden = self.hidden_bits();
        StorageTable {
            hidden_lens: paged::plain(hidden.lens),
            hidden_starts: paged::plain(hidden.starts),
            hidden_bits: vec![hidden.totals[0]],
            squared: lists::shared([cells(
                self.registers.list.ids().filter(|id| self.is_squared(*id)),
            )]),
            squared_bits: vec![hidden.totals[1]],
            bits: vec![layout.state_bits],
            addresses: paged::plain(addresses),
            layout_of,
            layouts: lists::interned(layouts),
        }
    }

    fn is_squared(&self, id: RegId) -> bool {
        let reg = &self.registers.list[id];
        let Owner::Reg(item) = reg.owner else { return false };
        reg.has_hidden_bits
            && self.declarations.regs[item].def().is_ok_and(|def| def.squared.is_some())
    }

    /// A register that is declared `scalable` grows by all its bits with each step of scale. What
    /// its parts do not grow by is its own.
    fn hidden_bits(&self) -> HiddenBits {
        let regs = &self.registers.list;
        let count = if regs.iter().any(|reg| reg.is_scalable) { regs.len() } else { 0 };
        let mut hidden =
            HiddenBits { lens: vec![0; count], starts: vec![0; count], totals: [0; 2] };
        let mut growth = IdVec::filled(count, 0);
        for &id in self.registers.layout.parts_first.iter().take(count) {
            let reg = &regs[id];
            growth[id] = reg.parts.iter().map(|part| growth[part.reg]).sum::<u32>();
            if reg.has_hidden_bits {
                let len = reg.bits - growth[id];
                let total = &mut hidden.totals[usize::from(self.is_squared(id))];
                let start = aligned(*total, len);
                hidden.lens[id.position()] = len;
                hidden.starts[id.position()] = start;
                *total = (start + len).min(StorageTable::<Cells>::TOO_MANY);
                growth[id] = reg.bits;
            }
        }
        hidden
    }
}

/// The columns of that name in [`StorageTable`].
struct HiddenBits {
    lens: Cells,
    starts: Cells,
    /// Of those that grow with the scale, and with its square.
    totals: [u32; 2],
}

/// Writes `segments` as pairs of a distance from `base` and a length, joining those that touch.
fn write_stretches(segments: &[Segment], base: u32, pairs: &mut Cells) {
    pairs.clear();
    for segment in segments {
        let distance = segment.address - base;
        match pairs.as_mut_slice() {
            [.., start, len] if *start + *len == distance => *len += segment.len,
            _ => pairs.extend_from_slice(&[distance, segment.len]),
        }
    }
}
