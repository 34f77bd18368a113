//! Chooses the pairs to write as `Aliases`.
//!
//! Whatever holds an aliased register overlaps its alias. LLVM sees that only through `SubRegs`,
//! not through the sub-registers that it infers. So if `X` aliases `R1_R2`, then `R0_R1_R2`, whose
//! parts are single registers, must alias `X` itself.
//!
//! A view becomes a register of its own. It aliases each register that has one of its bits, unless
//! a part of that has one too, and so hands the overlap on.

use super::covered::{spans_parts, storage};
use regdef_compiler::Compiled;
use regdef_compiler::runtime::Reg;
use regdef_core::views::View;
use regdef_core::{Enumerated, Register};
use std::collections::HashSet;

/// The declared pairs, then those that LLVM would miss, then those of views. Each is listed once.
pub fn pairs(compiled: &Compiled) -> Vec<[Reg; 2]> {
    let declared = compiled.alias_pairs();
    let mut pairs = declared.clone();
    for [one, other] in declared {
        let others = carriers(other);
        for a in carriers(one) {
            // Registers that share bits overlap without an alias.
            let apart =
                others.iter().filter(|b| storage(a, compiled).is_disjoint(&storage(**b, compiled)));
            pairs.extend(apart.map(|b| [a, *b]));
        }
    }
    for &view in Reg::all().iter().filter(|reg| View::of(**reg).is_some()) {
        let inherits = |reg: &Reg| reg.parts().any(|(_, part)| part.overlaps(view));
        pairs.extend(view.aliases().filter(|reg| !inherits(reg)).map(|reg| [view, reg]));
    }
    let mut seen = HashSet::new();
    pairs.retain(|&[a, b]| seen.insert([a.min(b), a.max(b)]));
    pairs
}

/// `reg`, and the registers that hold it though none of their parts does.
fn carriers(reg: Reg) -> Vec<Reg> {
    let holders = reg.aliases().filter(|other| other.has_sub_reg(reg));
    [reg].into_iter().chain(holders.filter(|whole| spans_parts(*whole, reg))).collect()
}
