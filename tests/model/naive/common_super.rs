//! `common_super_class`, whose four arguments take long to try in full.

use super::{Coverage, Model, at};
use regdef::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

type Reg<F> = <F as RegisterFile>::Reg;

/// By a classed register and a part of it: where it holds a member that has this part at the index.
type Places<F> = BTreeMap<(Reg<F>, Reg<F>), BTreeSet<Option<<F as RegisterFile>::SubIdx>>>;

fn places<F: RegisterFile>(class: F::Class, idx: F::SubIdx) -> Places<F> {
    let mut found = Places::<F>::new();
    for &whole in F::Reg::all().iter().filter(|reg| reg.base_class().is_some()) {
        let subs = whole.sub_regs().map(|(outer, sub)| (Some(outer), sub));
        for (outer, member) in subs.chain([(None, whole)]) {
            if let Some(part) = member.sub_reg(idx)
                && class.contains(member)
                && outer.is_none_or(|outer| outer.compose(idx).is_some())
            {
                found.entry((whole, part)).or_default().insert(outer);
            }
        }
    }
    found
}

impl<F: RegisterFile> Model<F> {
    /// Asks about each two of the pairs of a class and an index that `coverage` takes in. A sample
    /// holds only pairs that have parts.
    pub fn check_common_super_classes(&self, coverage: Coverage) {
        let pairs =
            self.each::<F::Class>().flat_map(|class| self.each().map(move |idx| (class, idx)));
        let mut pairs: Vec<_> = pairs.collect();
        if let Coverage::Sample(count) = coverage {
            pairs.retain(|(class, idx)| class.sub_class_with(*idx).is_some());
            pairs = pairs.iter().copied().step_by(pairs.len() / count + 1).collect();
        }
        let pairs: Vec<_> =
            pairs.into_iter().map(|(class, idx)| (class, idx, places::<F>(class, idx))).collect();
        let widest_class = |reg: &F::Reg| {
            F::Class::all()
                .iter()
                .filter(|class| class.contains(*reg))
                .map(|class| class.bits())
                .max()
        };
        let widest_class: Vec<_> = F::Reg::all().iter().map(widest_class).collect();
        for (a, a_idx, a_places) in &pairs {
            for (b, b_idx, b_places) in &pairs {
                let meetings = b_places.keys().filter(|meeting| a_places.contains_key(meeting));
                let narrow_enough =
                    meetings.filter_map(|(whole, _)| widest_class[at(*whole)]).min();
                let found = a.common_super_class(*a_idx, *b, *b_idx);
                assert_eq!(
                    found.is_some(),
                    narrow_enough.is_some(),
                    "{a:?} at {a_idx:?}, and {b:?} at {b_idx:?}"
                );
                let Some(found) = found else { continue };
                assert!(Some(found.class.bits()) <= narrow_enough, "{found:?}");
                for &whole in found.class.members() {
                    let member = found.idx.map_or(Some(whole), |outer| whole.sub_reg(outer));
                    let meeting =
                        (whole, member.and_then(|member| member.sub_reg(*a_idx)).unwrap());
                    assert!(a_places[&meeting].contains(&found.idx), "{found:?}");
                    assert!(b_places[&meeting].contains(&found.other_idx), "{found:?}");
                }
            }
        }
    }
}
