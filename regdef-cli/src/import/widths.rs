//! Works out how wide each register is meant to be.
//!
//! TableGen gives a register no width. It shows only in the sizes of the classes that hold it and
//! of the indices that it lies at, and either may be missing or wrong.

use super::target::{Class, RegId, Target};
use std::collections::HashSet;

/// What the classes and indices say about one register.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    pub bits: Option<u64>,
    pub is_scalable: bool,
}

pub fn find(target: &Target) -> Vec<Evidence> {
    let regs = &target.regs;
    let (classes, sizes) = by_classes(target);
    let class_bits = |reg: RegId| classes[reg].and_then(|class| class.bits);

    // The sizes of the indices that each register lies at, each with the whole.
    let mut uses = vec![Vec::new(); regs.len()];
    for (whole, reg) in regs.iter().enumerate() {
        for part in &reg.parts {
            uses[part.reg].extend(target.indices[part.index].size.map(|size| (size, whole)));
        }
    }
    // What the parts of each register add up to, if they are as wide as their classes.
    let sums: Vec<Option<u64>> =
        regs.iter().map(|reg| reg.parts.iter().map(|part| class_bits(part.reg)).sum()).collect();

    let weigh = |reg: RegId| {
        let at_indices = || uses[reg].iter().map(|(size, _)| *size);
        let agreed = at_indices().filter(|size| sizes[reg].contains(size)).max();
        // An index that serves two widths states only one. The class is right if the whole agrees.
        let bears_out_class = |&(_, whole): &(u64, RegId)| match (sums[whole], class_bits(whole)) {
            (Some(sum), Some(room)) if regs[whole].parts.len() > 1 && sum == room => true,
            (Some(sum), room) => agreed.is_none() && room.is_none_or(|room| sum < room),
            (None, _) => false,
        };
        let by_index =
            agreed.or(at_indices().max()).filter(|_| !uses[reg].iter().any(bears_out_class));
        Evidence {
            bits: by_index.or(class_bits(reg)),
            is_scalable: classes[reg].is_some_and(|class| class.is_scalable),
        }
    };
    let mut evidence: Vec<Evidence> = (0..regs.len()).map(weigh).collect();
    share_out(target, &mut evidence);
    evidence
}

/// For each register, the class that best tells its width, and every size that its classes name.
fn by_classes(target: &Target) -> (Vec<Option<&Class>>, Vec<Vec<u64>>) {
    let mut classes: Vec<&Class> = target.classes.iter().filter(|it| it.bits.is_some()).collect();
    // A class that holds a register beside its own part cannot have the size of both.
    let is_mixed = |class: &Class| {
        let members: HashSet<RegId> = class.members.iter().copied().collect();
        let mut parts = members.iter().flat_map(|member| &target.regs[*member].parts);
        parts.any(|part| members.contains(&part.reg))
    };
    classes.sort_by_cached_key(|it| (!is_mixed(it), it.is_allocatable, it.bits, it.is_scalable));
    let (mut best, mut sizes) =
        (vec![None; target.regs.len()], vec![Vec::new(); target.regs.len()]);
    for class in classes {
        for &member in &class.members {
            best[member] = Some(class);
            sizes[member].extend(class.bits.into_iter().chain(class.type_bits));
        }
    }
    (best, sizes)
}

/// Divides what is left of a register among those of its parts of which nothing is known.
fn share_out(target: &Target, evidence: &mut [Evidence]) {
    for &whole in target.parts_first.iter().rev() {
        let parts = &target.regs[whole].parts;
        let known: Vec<u64> = parts.iter().filter_map(|part| evidence[part.reg].bits).collect();
        let left = evidence[whole].bits.and_then(|bits| bits.checked_sub(known.iter().sum()));
        let share = left.and_then(|left| left.checked_div((parts.len() - known.len()) as u64));
        for part in parts {
            let bits = &mut evidence[part.reg].bits;
            *bits = bits.or(share.filter(|share| *share > 0));
        }
    }
}
