//! What indices map, how they compose, and lanes.

use super::{Model, at, has_hidden_bits, is_view};
use regdef::LaneMask;
use regdef::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

impl<F: RegisterFile> Model<F> {
    /// An index lists where the bits of its sub-register are in the whole.
    pub(super) fn check_maps(&self) {
        for reg in self.each::<F::Reg>() {
            let positions: BTreeMap<_, u32> =
                self.bits[at(reg)].iter().map(|(position, bit)| (bit, *position)).collect();
            for (idx, sub) in reg.sub_regs() {
                let map: Vec<(u32, u32)> =
                    self.bits[at(sub)].iter().map(|(from, bit)| (*from, positions[bit])).collect();
                assert!(
                    idx.ranges().flatten().eq(map.iter().map(|(_, to)| *to)),
                    "{idx:?} in {reg:?}"
                );
                let is_plain = (0..).zip(&map).all(|(nth, pair)| *pair == (nth, map[0].1 + nth));
                assert_eq!(idx.offset(), is_plain.then_some(map[0].1), "{idx:?} in {reg:?}");
                assert_eq!((idx.bits(), idx.is_scalable()), (sub.bits(), sub.is_scalable()));
            }
        }
        for idx in self.each::<F::SubIdx>() {
            let start = idx.ranges().next().unwrap().start;
            for (offset, bits) in
                [(start, idx.bits()), (start + 1, idx.bits()), (start, 2 * idx.bits())]
            {
                let first = F::SubIdx::all()
                    .iter()
                    .find(|other| (other.offset(), other.bits()) == (Some(offset), bits));
                assert_eq!(F::SubIdx::at(offset, bits), first.copied());
            }
        }
    }

    pub(super) fn check_composition(&self) {
        let mut seen: BTreeMap<_, BTreeSet<F::SubIdx>> = BTreeMap::new();
        for reg in F::Reg::all() {
            for (outer, sub) in reg.sub_regs() {
                for (inner, part) in sub.sub_regs() {
                    seen.entry((outer, inner))
                        .or_default()
                        .insert(reg.sub_reg_index(part).unwrap());
                }
            }
        }
        for outer in self.each::<F::SubIdx>() {
            for &inner in F::SubIdx::all() {
                let agreed = seen
                    .get(&(outer, inner))
                    .filter(|all| all.len() == 1)
                    .and_then(|all| all.first());
                assert_eq!(outer.compose(inner), agreed.copied(), "{outer:?} then {inner:?}");
                if let (Some(both), Some(first), Some(second)) =
                    (agreed, outer.offset(), inner.offset())
                {
                    assert_eq!(both.offset(), Some(first + second));
                }
            }
        }
    }

    pub(super) fn check_lanes(&self) {
        let positions = |reg: F::Reg| match is_view(reg) {
            true => Vec::from_iter(0..reg.bits()),
            false => self.bits[at(reg)].keys().copied().collect(),
        };
        let highest = F::Reg::all().iter().filter_map(|reg| positions(*reg).pop()).max();
        let widest = highest.map_or(0, |highest| highest + 1);
        let edges = F::SubIdx::all()
            .iter()
            .flat_map(|idx| idx.ranges())
            .flat_map(|range| [range.start, range.end]);
        let starts: Vec<u32> = edges
            .chain([0])
            .filter(|cut| *cut < widest)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        let check =
            |mask: LaneMask<F>, positions: &mut dyn Iterator<Item = u32>, is_scalable: bool| {
                let lanes = positions
                    .filter(|position| *position < widest)
                    .map(|position| starts.partition_point(|start| *start <= position) - 1);
                let shown = format!("{mask:?}");
                let (visible, hidden): (BTreeSet<usize>, _) = shown
                    .split(['{', ',', ' ', '}'])
                    .flat_map(str::parse::<usize>)
                    .partition(|lane| *lane < starts.len());
                assert_eq!(
                    (mask.count(), !hidden.is_empty()),
                    (visible.len() + hidden.len(), is_scalable)
                );
                assert_eq!(visible, lanes.collect());
            };
        for idx in self.each::<F::SubIdx>() {
            check(idx.lanes(), &mut idx.ranges().flatten(), idx.is_scalable());
        }
        for reg in self.each::<F::Reg>() {
            let lanes = reg.lanes();
            check(lanes, &mut positions(reg).into_iter(), reg.is_scalable());
            let subs: Vec<_> =
                reg.sub_regs().map(|(idx, sub)| (idx.lanes(), &self.storage[at(sub)])).collect();
            for (one, one_storage) in &subs {
                assert!(one.is_subset(&lanes), "{reg:?}");
                for (other, other_storage) in &subs {
                    assert_eq!(
                        one.intersects(other),
                        !one_storage.is_disjoint(other_storage),
                        "{reg:?}"
                    );
                }
            }
            if has_hidden_bits(reg) {
                assert_ne!(
                    reg.parts().fold(LaneMask::EMPTY, |all, (idx, _)| all | idx.lanes()),
                    lanes,
                    "{reg:?}"
                );
            }
        }
        for class in self.each::<F::Class>() {
            assert_eq!(
                class.lanes(),
                class.members().iter().fold(LaneMask::EMPTY, |all, reg| all | reg.lanes())
            );
        }
    }
}
