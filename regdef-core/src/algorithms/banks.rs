//! What a back end asks when a value changes its width, or first needs a register.
//!
//! ```
//! use regdef::banks::{bank, class_for, in_class};
//!
//! regdef::register_file! {
//!     struct Cpu;
//!     index low { bits = 32, offset = 0 }
//!     reg W[0..4] { bits = 32 }
//!     reg X[0..4] { bits = 64, parts(low = W[n]) }
//!     reg F[0..4] { bits = 64 }
//!     class Word { regs = W, types(i32) }
//!     class Long { regs = X, types(i64) }
//!     class Float { regs = F, types(f64, i64) }
//! }
//!
//! assert_eq!(in_class(Reg::X2, Class::Word), Some(Reg::W2));
//! assert_eq!(in_class(Reg::W2, Class::Long), Some(Reg::X2));
//! assert_eq!(class_for::<Cpu>(ValueType::i64), Some(Class::Long));
//! assert!(bank(Reg::W0).contains(Reg::X3) && !bank(Reg::W0).contains(Reg::F0));
//! ```

use crate::queries::nesting::offset_in;
use crate::roles::Role;
use crate::{Enumerated, FileMode, RegSet, Register, RegisterClass, RegisterFile, UnitSet};
use core::cmp::Reverse;

/// The same register as a member of `class`: `reg` itself, or else the widest member that is its
/// low bits, or else a member whose low bits it is.
///
/// Bit 0 stays bit 0. So x86's `AH` has no `GR64`, and ARM's `S1` no `DPR`.
pub fn in_class<R: Register>(reg: R, class: <R::File as RegisterFile>::Class) -> Option<R> {
    if class.contains(reg) {
        return Some(reg);
    }
    let members = reg.aliases().filter(|alias| class.contains(*alias));
    let narrower = members.clone().filter(|member| offset_in(reg, *member) == Some(0));
    let wider = || members.clone().find(|member| offset_in(*member, reg) == Some(0));
    let widest = narrower.min_by_key(|member| Reverse(member.bits()));
    widest.or_else(|| class.starting_at(reg)).or_else(wider)
}

/// The registers that share a bank with `reg`, itself included.
///
/// Two registers do if they overlap, if they have one [`base_class`](Register::base_class), or if
/// the base class of one allocates it and holds the other. So do any that a chain of those links.
/// A later class that mixes banks, such as AMDGPU's `AV_32`, does not join them.
///
/// It looks at every register, so keep the answer.
pub fn bank<R: Register>(reg: R) -> RegSet<R::File> {
    let mut units = UnitSet::from([reg]);
    loop {
        let before = units;
        declared::<R::File>().for_each(|class| join(&mut units, class));
        for &other in R::all() {
            if units.overlaps(other) {
                units.insert(other);
            }
        }
        if units == before {
            return units.overlapping_regs();
        }
    }
}

/// Adds the registers that `class` links, if `units` has reached one of them.
fn join<F: RegisterFile>(units: &mut UnitSet<F>, class: F::Class) {
    let is_based_here = |reg: &F::Reg| reg.base_class() == Some(class);
    let mut orders = F::Mode::all().iter().flat_map(|mode| class.order_in(*mode));
    let links_all = class.is_allocatable() && orders.any(is_based_here);
    let linked = class.members().iter().copied().filter(|reg| links_all || is_based_here(reg));
    if linked.clone().any(|reg| units.overlaps(reg)) {
        units.extend(linked);
    }
}

/// For each [`bank`] that can hold a value of type `ty`, the first declared class that is
/// allocatable and lists the type.
///
/// It looks at every register, so keep the answer.
pub fn classes_for<F: RegisterFile>(ty: F::ValueType) -> impl Iterator<Item = F::Class> {
    candidates::<F>(ty).map(|candidate| candidate.class)
}

/// The usual class for a value of type `ty`.
///
/// Of [`classes_for`], one that lists the type first is preferred, then the largest, and then one
/// whose bank lacks the stack pointer. So RISC-V's `f32` gets `FPR32`, and not Zfinx's `GPRF32`.
pub fn class_for<F: RegisterFile>(ty: F::ValueType) -> Option<F::Class> {
    let rank = |Candidate { class, has_stack_pointer }: &Candidate<F>| {
        (class.types()[0] != ty, Reverse(class.members().len()), *has_stack_pointer)
    };
    candidates(ty).min_by_key(rank).map(|candidate| candidate.class)
}

struct Candidate<F: RegisterFile> {
    class: F::Class,
    /// Whether its bank has.
    has_stack_pointer: bool,
}

fn candidates<F: RegisterFile>(ty: F::ValueType) -> impl Iterator<Item = Candidate<F>> {
    let listing = declared::<F>().filter(move |it| it.is_allocatable() && it.types().contains(&ty));
    let mut served = RegSet::<F>::EMPTY;
    listing.filter_map(move |class| {
        let first = class.members().first().filter(|first| !served.contains(**first))?;
        let bank = bank(*first);
        served |= bank;
        let has_stack_pointer = Role::StackPointer.reg().is_some_and(|reg| bank.contains(reg));
        Some(Candidate { class, has_stack_pointer })
    })
}

fn declared<F: RegisterFile>() -> impl Iterator<Item = F::Class> {
    F::Class::all().iter().copied().filter(|class| !class.is_inferred())
}
