//! What each thing is called in TableGen.

use super::scope::Scope;
use crate::ids::IdVec;
use regdef_compiler::runtime::{Class, Reg, Set, SubIdx};
use regdef_core::Enumerated;
use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

pub struct Names {
    pub regs: IdVec<Reg, String>,
    pub indices: HashMap<SubIdx, String>,
    pub classes: HashMap<Class, String>,
    pub sets: HashMap<Set, String>,
    /// The `Target` record, and the namespace of the others.
    pub target: String,
    /// The `InstrInfo` record, which a target must have.
    pub instructions: String,
    /// It holds all of the above.
    pub scope: Scope,
}

impl Names {
    /// Names every register and set, and the given indices and classes. Earlier ones win a clash.
    pub fn new(file: &str, indices: &[SubIdx], classes: &[Class]) -> Self {
        let own = own_names(Reg::all())
            .chain(own_names(indices))
            .chain(own_names(classes))
            .chain(own_names(Set::all()));
        let mut scope = Scope::new(own);
        let regs = own_names(Reg::all()).map(|name| scope.keep(&name)).collect();
        let indices = keep_all(indices, &mut scope);
        let target = scope.invent(file);
        let classes = keep_all(classes, &mut scope);
        let sets = keep_all(Set::all(), &mut scope);
        let instructions = scope.invent(&format!("{target}InstrInfo"));
        Self { regs, indices, classes, sets, target, instructions, scope }
    }

    /// `R0, R1`.
    pub fn listed(&self, regs: &[Reg]) -> String {
        regs.iter().map(|reg| &*self.regs[*reg]).collect::<Vec<_>>().join(", ")
    }

    /// `(add R0, R1)`.
    pub fn dag(&self, regs: &[Reg]) -> String {
        if regs.is_empty() { "(add)".into() } else { format!("(add {})", self.listed(regs)) }
    }
}

/// The names that `items` have in the block.
fn own_names(items: &[impl Debug]) -> impl Iterator<Item = String> {
    items.iter().map(|item| format!("{item:?}"))
}

fn keep_all<T: Copy + Debug + Eq + Hash>(items: &[T], scope: &mut Scope) -> HashMap<T, String> {
    items.iter().copied().zip(own_names(items).map(|name| scope.keep(&name))).collect()
}
