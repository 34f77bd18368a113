//! What is worked out once about a target's instructions and the registers that they take.

use super::MoveError;
use super::cells::{Cell, Grain, side_effects};
use crate::existence::exists_in;
use crate::moves::{Instruction, Place, Side, Source};
use crate::queries::nesting::{holds, is_writable};
use crate::views::Stretches;
use crate::{Enumerated, Register, RegisterClass, RegisterFile};
use alloc::vec;
use alloc::vec::Vec;

#[derive(Clone, Debug)]
pub(super) struct Catalogue<F: RegisterFile> {
    pub mode: F::Mode,
    /// The narrowest first, and otherwise as they were given.
    pub entries: Vec<Entry<F>>,
    /// Those that are no swaps, by the sort of their destination and then of their source.
    by_sorts: [[Vec<Entry<F>>; Sort::COUNT]; Sort::COUNT],
    pub has_swaps: bool,
    /// The classes that can hold a value on its way, as they were given.
    pub temporaries: Vec<F::Class>,
    pub grain: Grain,
    /// Each register that an instruction can name, after the address of its lowest bit. Sorted.
    starts: Vec<(u32, F::Reg)>,
    /// By register id.
    traits: Vec<Traits<F::Reg>>,
    /// By register id: whether an allocator could keep a value there.
    allocatable: Vec<bool>,
}

#[derive(Clone, Copy)]
enum Sort {
    Reg,
    Slot,
    Constant,
}

impl Sort {
    const COUNT: usize = 3;

    #[inline]
    fn of<F: RegisterFile>(operand: Source<F>) -> Self {
        match operand {
            Source::Reg(_) => Self::Reg,
            Source::Slot(_) => Self::Slot,
            Source::Constant(_) => Self::Constant,
        }
    }

    fn of_side<F: RegisterFile>(side: Side<F>) -> Self {
        match side {
            Side::Reg(_) => Self::Reg,
            Side::Slot => Self::Slot,
            Side::Constant => Self::Constant,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry<F: RegisterFile> {
    pub by: Instruction<F>,
    pub bits: u32,
    /// Whether no allocatable register can be live in what it spoils beside its destination.
    pub spoils_only_dead_bits: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Traits<R> {
    /// An instruction takes it, and the mode has it.
    pub is_named: bool,
    /// A write changes at least some of it.
    pub is_variable: bool,
    /// All of it keeps what is written to it.
    pub is_faithful: bool,
    /// The register that has all that a write changes, unless it is scalable or there is none.
    pub extent: Option<R>,
    /// One instruction could take it together with another register.
    pub has_neighbour: bool,
}

impl<F: RegisterFile> Catalogue<F> {
    pub fn new(instructions: impl IntoIterator<Item = Instruction<F>>, mode: F::Mode) -> Self {
        let mut allocatable = vec![false; F::Reg::count()];
        let declared = F::Class::all().iter().filter(|class| !class.is_inferred());
        for reg in declared.filter(|class| class.is_allocatable()).flat_map(|it| it.members()) {
            allocatable[usize::from(reg.id())] = true;
        }
        let mut entries =
            Vec::from_iter(instructions.into_iter().map(|by| Entry::of(by, &allocatable)));
        entries.retain(|entry| entry.bits > 0);
        let mut grain = Grain::COARSEST;
        let mut temporaries = Vec::new();
        let mut traits = vec![Traits::UNNAMED; F::Reg::count()];
        let mut starts = Vec::new();
        for Entry { by, bits, .. } in &entries {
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

        let mut by_sorts = [const { [const { Vec::new() }; Sort::COUNT] }; Sort::COUNT];
        for entry in entries.iter().filter(|entry| !entry.by.is_swap()) {
            let dst = Sort::of_side(entry.by.dst());
            by_sorts[dst as usize][Sort::of_side(entry.by.src()) as usize].push(*entry);
        }
        let has_swaps = entries.iter().any(|entry| entry.by.is_swap());
        Self { mode, entries, by_sorts, has_swaps, temporaries, grain, starts, traits, allocatable }
    }

    /// The error for a transfer that no instructions carry out.
    pub fn no_route(&self, dst: Place<F>, src: Source<F>) -> MoveError<F> {
        let too_far = |operand, side: fn(&Instruction<F>) -> Side<F>| {
            let Source::Slot(slot) = operand else { return None };
            let users = self.entries.iter().filter(|entry| side(&entry.by) == Side::Slot);
            let last = users.map(|entry| entry.by.last_offset).max()?;
            (slot.offset > last).then_some(MoveError::OutOfReach { slot, last })
        };
        let stored = too_far(dst.into(), Instruction::dst);
        stored.or(too_far(src, Instruction::src)).unwrap_or(MoveError::NoRoute { dst, src })
    }

    /// The entries that move from the sort of `src` to the sort of `dst`.
    #[inline]
    pub fn serving(&self, dst: Place<F>, src: Source<F>) -> &[Entry<F>] {
        &self.by_sorts[Sort::of(dst.into()) as usize][Sort::of(src) as usize]
    }

    #[inline]
    pub fn traits(&self, reg: F::Reg) -> Traits<F::Reg> {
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

impl<F: RegisterFile> Entry<F> {
    fn of(by: Instruction<F>, allocatable: &[bool]) -> Self {
        let has_rival = |reg: F::Reg| {
            let wider = by.spoils().and_then(|class| class.starting_at(reg));
            let mut aliases = wider.into_iter().flat_map(|wider| wider.aliases());
            aliases.any(|it| !it.overlaps(reg) && allocatable[usize::from(it.id())])
        };
        let mut written = by.dst().class().into_iter().flat_map(|class| class.members());
        let spoils_only_dead_bits = by.spoils().is_none() || !written.any(|reg| has_rival(*reg));
        Self { by, bits: by.bits(), spoils_only_dead_bits }
    }
}

impl<R: Register> Traits<R> {
    const UNNAMED: Self = Self {
        is_named: false,
        is_variable: false,
        is_faithful: false,
        extent: None,
        has_neighbour: false,
    };

    fn of(reg: R) -> Self {
        let mut extent = Some(reg).filter(|reg| !reg.is_scalable());
        side_effects(reg, &mut |other, _| extent = extent.and(holds(other, reg).then_some(other)));
        Self {
            is_named: true,
            is_variable: !reg.is_constant(),
            is_faithful: is_writable(reg),
            extent,
            has_neighbour: false,
        }
    }
}

fn mark_neighbours<R: Register>(whole: R, traits: &mut [Traits<R>]) {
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
