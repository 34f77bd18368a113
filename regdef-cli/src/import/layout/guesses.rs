//! Notes each width and each scalability that the records do not settle.

use super::Layout;
use super::outlines::GUESSED_BITS;
use super::widths::Evidence;
use crate::ids::IdVec;
use crate::import::target::{RegId, Target, joined_name};
use crate::notes::Notes;

/// What the classes and wholes of one register say of it.
#[derive(Default)]
struct Testimony {
    has_class: bool,
    /// A class with a value type holds it, or what it lies in, or all that it is made of.
    is_typed: bool,
    /// One of its classes has no member with parts.
    has_plain_class: bool,
    has_scalable_class: bool,
    /// One of its classes has a size or first type of its width.
    has_fitting_class: bool,
    is_part: bool,
}

pub fn note(
    target: &Target,
    layout: &Layout,
    evidence: &IdVec<RegId, Evidence>,
    notes: &mut Notes,
) {
    let unknown = format!("no class or index gives a width, so {GUESSED_BITS} bits is a guess for");
    for (id, testimony) in testimonies(target, layout).entries() {
        let reg = &target.regs[id];
        let outline = &layout.outlines[id];
        let is_list = reg.hints.is_covered || reg.name == joined_name(&target.regs, &reg.parts);
        let is_alone = reg.parts.is_empty() && !testimony.is_part;
        let doubts = [
            (evidence[id].bits.is_none() && reg.parts.is_empty(), &*unknown),
            (
                evidence[id].bits.is_none() && !is_list,
                "no class or index gives a width, so that of the parts is a guess for",
            ),
            (
                evidence[id].is_share && outline.has_own_storage,
                "only the whole has a width, so an equal share of it is a guess for",
            ),
            (
                testimony.has_class && !testimony.has_plain_class && is_alone,
                "only a class of unlike registers gives a width, so it is a guess for",
            ),
            (
                testimony.has_class && !testimony.has_fitting_class && outline.has_own_storage,
                "the classes disagree with an index or the parts, so the width is a guess for",
            ),
            (
                testimony.has_class && !testimony.is_typed && reg.hints.made_by.is_none(),
                "no class has a value type, so the width, and whether it scales, is a guess for",
            ),
        ];
        if let Some((_, cause)) = doubts.into_iter().find(|(holds, _)| *holds) {
            notes.add(cause, &reg.name);
        }
        if testimony.has_scalable_class && !outline.is_scalable {
            notes.add("a class holds scalable vectors, but the width is fixed in", &reg.name);
        } else if outline.has_hidden_bits && !testimony.has_scalable_class {
            let cause = "an artificial part or an alias shows bits past the width, so `scalable` \
                         is a guess for";
            notes.add(cause, &reg.name);
        }
    }
}

fn testimonies(target: &Target, layout: &Layout) -> IdVec<RegId, Testimony> {
    let mut of = target.regs.map(|_| Testimony::default());
    for class in target.classes.iter().filter(|class| class.sizes.bits.is_some()) {
        let is_plain = class.members.iter().all(|member| target.regs[*member].parts.is_empty());
        for &member in &class.members {
            let bits = Some(layout.outlines[member].bits);
            let testimony = &mut of[member];
            testimony.has_class = true;
            testimony.is_typed |= !class.first_type.is_untyped;
            testimony.has_plain_class |= is_plain;
            testimony.has_scalable_class |= class.first_type.is_scalable;
            testimony.has_fitting_class |=
                [class.sizes.bits, class.first_type.bits].contains(&bits);
        }
    }
    for &whole in target.parts_first.iter().rev() {
        for part in target.regs[whole].part_regs() {
            of[part].is_part = true;
            of[part].is_typed |= of[whole].is_typed;
        }
    }
    for &whole in target.parts_first.iter().filter(|id| !layout.outlines[**id].has_own_storage) {
        of[whole].is_typed |= target.regs[whole].part_regs().all(|part| of[part].is_typed);
    }
    of
}
