//! Works out how wide each register is meant to be.
//!
//! TableGen gives a register no width. It shows only in the sizes of the classes that hold it and
//! of the indices that it lies at, and either may be missing or wrong. An index is believed first,
//! unless the register that holds the part there bears out the part's class.

use crate::ids::IdVec;
use crate::import::target::{Class, ClassId, RegId, Target};
use std::collections::HashSet;

/// What the classes and indices say about one register.
#[derive(Clone, Copy)]
pub struct Evidence {
    pub bits: Option<u64>,
    /// Whether `bits` is only its share of a register that holds it.
    pub is_share: bool,
    pub is_scalable: bool,
}

pub fn find(target: &Target) -> IdVec<RegId, Evidence> {
    let witnesses = Witnesses::gather(target);
    let mut evidence = target.regs.ids().map(|reg| witnesses.weigh(reg)).collect();
    share_out(target, &mut evidence);
    evidence
}

/// Everything that names a size for a register.
struct Witnesses<'a> {
    target: &'a Target,
    of: IdVec<RegId, Mentions>,
}

#[derive(Default)]
struct Mentions {
    /// The class that best tells its width.
    class: Option<ClassId>,
    /// Every size that its classes name, for themselves or for their first type.
    class_sizes: Vec<u64>,
    uses: Vec<Use>,
}

/// A register's use as a part, at an index whose size is known.
struct Use {
    index_size: u64,
    whole: RegId,
}

impl<'a> Witnesses<'a> {
    fn gather(target: &'a Target) -> Self {
        let mut of = target.regs.map(|_| Mentions::default());
        for id in least_telling_first(target) {
            let class = &target.classes[id];
            for &member in &class.members {
                of[member].class = Some(id);
                of[member].class_sizes.extend(class.sizes.bits);
                of[member].class_sizes.extend(class.first_type.bits);
            }
        }
        for (whole, reg) in target.regs.entries() {
            for part in &reg.parts {
                let size = target.indices[part.index].size;
                of[part.reg].uses.extend(size.map(|index_size| Use { index_size, whole }));
            }
        }
        Self { target, of }
    }

    fn class(&self, reg: RegId) -> Option<&Class> {
        Some(&self.target.classes[self.of[reg].class?])
    }

    fn class_bits(&self, reg: RegId) -> Option<u64> {
        self.class(reg)?.sizes.bits
    }

    fn weigh(&self, reg: RegId) -> Evidence {
        let Mentions { class_sizes, uses, .. } = &self.of[reg];
        let index_sizes = || uses.iter().map(|it| it.index_size);
        let agreed = index_sizes().filter(|size| class_sizes.contains(size)).max();
        // An index that serves two widths states only one.
        let class_wins = uses.iter().any(|it| self.bears_out_classes(it.whole, agreed.is_some()));
        let by_index = if class_wins { None } else { agreed.or(index_sizes().max()) };
        Evidence {
            bits: by_index.or(self.class_bits(reg)),
            is_share: false,
            is_scalable: self.class(reg).is_some_and(|class| class.first_type.is_scalable),
        }
    }

    /// Whether `whole` shows that its parts are as wide as their classes. If they fill it exactly,
    /// it does. That they merely fit counts only where no index agrees with a class.
    fn bears_out_classes(&self, whole: RegId, an_index_agrees: bool) -> bool {
        let reg = &self.target.regs[whole];
        let sum: Option<u64> = reg.part_regs().map(|part| self.class_bits(part)).sum();
        let Some(sum) = sum else { return false };
        let room = self.class_bits(whole);
        let is_filled = reg.parts.len() > 1 && room == Some(sum);
        is_filled || !an_index_agrees && room.is_none_or(|room| sum < room)
    }
}

/// How well a class tells the width of its members. Earlier fields count more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Credit {
    /// A class that holds a register beside its own part cannot have the size of both.
    is_unmixed: bool,
    is_allocatable: bool,
    bits: Option<u64>,
    is_scalable: bool,
}

/// The classes that have a size, by rising [`Credit`].
fn least_telling_first(target: &Target) -> Vec<ClassId> {
    let classes = &target.classes;
    let mut sized: Vec<_> = classes.ids().filter(|id| classes[*id].sizes.bits.is_some()).collect();
    sized.sort_by_cached_key(|id| {
        let class = &classes[*id];
        let members: HashSet<RegId> = class.members.iter().copied().collect();
        let mut parts = members.iter().flat_map(|member| target.regs[*member].part_regs());
        Credit {
            is_unmixed: !parts.any(|part| members.contains(&part)),
            is_allocatable: class.is_allocatable,
            bits: class.sizes.bits,
            is_scalable: class.first_type.is_scalable,
        }
    });
    sized
}

/// Divides what is left of each register among those of its parts of which nothing is known.
fn share_out(target: &Target, evidence: &mut IdVec<RegId, Evidence>) {
    for &whole in target.parts_first.iter().rev() {
        let parts = || target.regs[whole].part_regs();
        let known_bits: u64 = parts().filter_map(|part| evidence[part].bits).sum();
        let unknown: Vec<RegId> = parts().filter(|part| evidence[*part].bits.is_none()).collect();
        let left = evidence[whole].bits.and_then(|bits| bits.checked_sub(known_bits));
        let share = left.and_then(|left| left.checked_div(unknown.len() as u64));
        for part in unknown {
            evidence[part].bits = share.filter(|share| *share > 0);
            evidence[part].is_share = evidence[part].bits.is_some();
        }
    }
}
