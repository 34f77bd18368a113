//! Takes out what a block cannot say, and keeps every overlap.
//!
//! That is two things: [`artificial`] registers, and direct [`parts`] that share storage.

mod artificial;
mod parts;

use super::error::Result;
use super::target::Target;
use crate::notes::Notes;
use artificial::Absorbed;
use std::collections::HashSet;

pub fn simplify(target: &mut Target, notes: &mut Notes) -> Result<()> {
    artificial::keep_operands(target, notes);
    let mut absorbed = Absorbed::new(target);
    // Both steps may put a part's parts in its place, so those must be final.
    for reg in target.parts_first.clone() {
        absorbed.absorb_parts_of(reg, target);
        parts::separate(target, reg, notes)?;
    }
    absorbed.keep_overlaps_as_aliases(target);
    artificial::remove(target, notes);
    assert_simple(target);
    Ok(())
}

fn assert_simple(target: &Target) {
    let mut earlier = HashSet::new();
    for &id in &target.parts_first {
        let reg = &target.regs[id];
        let name = &reg.name;
        assert!(!reg.hints.is_artificial, "{name} is artificial");
        assert!(reg.part_regs().all(|part| earlier.contains(&part)), "{name} precedes a part");
        assert!(reg.aliases.iter().all(|alias| *alias < id), "{name} lists a later alias");
        let in_parts: usize = reg.part_regs().map(|part| target.closure(part).len()).sum();
        assert_eq!(target.closure(id).len(), 1 + in_parts, "the parts of {name} share a register");
        earlier.insert(id);
    }
    assert_eq!(earlier.len(), target.regs.len(), "the order lacks a register");
}
