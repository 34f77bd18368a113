//! What is worked out once about a target's instructions and the registers that they take.

use super::cells::{Cell, Grain, side_effects};
use crate::algorithms::nesting::{holds, is_writable};
use crate::existence::exists_in;
use crate::moves::Instruction;
use crate::views::Stretches;
use crate::{Enumerated, Register, RegisterClass, RegisterFile};
use alloc::vec;
use alloc::vec::Vec;

#[derive(Clone, Debug)]
pub(super) struct Catalogue<F: RegisterFile> {
    pub mode: F::Mode,
    /// The narrowest first, and otherwise as they were given.
    pub entries: Vec<Entry<F>>,
    /// The classes that can hold a value on its way, as they were given.
    pub temporaries: Vec<F::Class>,
    pub grain: Grain,
    /// Each register that an instruction can name, after the address of its lowest bit. Sorted.
    starts: Vec<(u32, F::Reg)>,
    /// By register id.
    traits: Vec<Traits>,
    /// By register id: whether an allocator could keep a value there.
    allocatable: Vec<bool>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry<F: RegisterFile> {
    pub by: Instruction<F>,
    pub bits: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Traits {
    /// An instruction takes it, and the mode has it.
    pub is_named: bool,
    /// A write changes at least some of it.
    pub is_variable: bool,
    /// All of it keeps what is written to it.
    pub is_faithful: bool,
    /// A write changes nothing but it and the bits above it.
    pub is_plain: bool,
    /// One instruction could take it together with another register.
    pub has_neighbour: bool,
}

impl<F: RegisterFile> Catalogue<F> {
    pub fn new(instructions: impl IntoIterator<Item = Instruction<F>>, mode: F::Mode) -> Self {
        let mut entries =
            Vec::from_iter(instructions.into_iter().map(|by| Entry { by, bits: by.bits() }));
        entries.retain(|entry| entry.bits > 0);
        let mut grain = Grain::COARSEST;
        let mut temporaries = Vec::new();
        let mut traits = vec![Traits::default(); F::Reg::count()];
        let mut starts = Vec::new();
        for Entry { by, bits } in &entries {
            grain.fit_bits(*bits);
            let holder = by.dst().class().filter(|_| !by.is_swap() && !by.is_lossy);
            temporaries.extend(holder.filter(|class| !temporaries.contains(class)));
            by.spoils()
                .iter()
                .flat_map(|class| class.members())
                .for_each(|reg| grain.fit_reg(*reg));
            let classes = by.dst().class().into_iter().chain(by.src().class());
            for &reg in classes.flat_map(|class| class.members()) {
                let traits = &mut traits[usize::from(reg.id())];
                if !traits.is_named && exists_in(reg, mode) && !has_gaps(reg) {
                    *traits = Traits::of(reg);
                    grain.fit_reg(reg);
                    starts.extend(reg.storage().next().map(|range| (range.start, reg)));
                }
            }
        }
        starts.sort_unstable();
        starts.iter().for_each(|(_, reg)| mark_neighbours(*reg, &mut traits));
        entries.sort_by_key(|entry| entry.bits);

        let mut allocatable = vec![false; F::Reg::count()];
        let declared = F::Class::all().iter().filter(|class| !class.is_inferred());
        for reg in declared.filter(|class| class.is_allocatable()).flat_map(|it| it.members()) {
            allocatable[usize::from(reg.id())] = true;
        }
        Self { mode, entries, temporaries, grain, starts, traits, allocatable }
    }

    #[inline]
    pub fn traits(&self, reg: F::Reg) -> Traits {
        self.traits[usize::from(reg.id())]
    }

    pub fn is_allocatable(&self, reg: F::Reg) -> bool {
        self.allocatable[usize::from(reg.id())]
    }

    /// The registers that an instruction can name.
    pub fn regs(&self) -> impl Iterator<Item = F::Reg> {
        self.starts.iter().map(|(_, reg)| *reg)
    }

    /// Those of them whose lowest cell is `cell`.
    pub fn starting_at(&self, cell: Cell) -> impl Iterator<Item = F::Reg> {
        let first = match cell {
            Cell::Storage(address) => self.starts.partition_point(|(start, _)| *start < address),
            _ => self.starts.len(),
        };
        let here = self.starts[first..].iter().take_while(move |it| Cell::Storage(it.0) == cell);
        here.map(|(_, reg)| *reg)
    }
}

impl Traits {
    fn of<R: Register>(reg: R) -> Self {
        let mut is_plain = !reg.is_scalable();
        side_effects(reg, &mut |other, _| is_plain &= holds(other, reg));
        Self {
            is_named: true,
            is_variable: !reg.is_constant(),
            is_faithful: is_writable(reg),
            is_plain,
            has_neighbour: false,
        }
    }
}

fn mark_neighbours<R: Register>(whole: R, traits: &mut [Traits]) {
    let subs = whole.sub_regs().map(|(_, sub)| sub);
    let named = Vec::from_iter(subs.filter(|sub| traits[usize::from(sub.id())].is_named));
    for &sub in &named {
        traits[usize::from(sub.id())].has_neighbour |= named.iter().any(|it| !it.overlaps(sub));
    }
}

/// Whether `reg` is a view with bits that read as zero.
pub(super) fn has_gaps<R: Register>(reg: R) -> bool {
    Stretches::of(reg).map(|stretch| stretch.len).sum::<u32>() != reg.bits()
}
