//! The tables that a `Mover` builds once from a target's instructions, and the [`Session`] through
//! which the planner reads them.

use super::transfer::has_gaps;
use crate::behaviour::{Above, is_tuple};
use crate::collections::space::Heap;
use crate::existence::exists_in;
use crate::moves::effects::{any_above, changes};
use crate::moves::plan::{Action, Client, Facts, Form, FormId, Piece};
use crate::moves::{Instruction, Place, Side, Source, Spare, Step};
use crate::queries::nesting::is_writable;
use crate::{Enumerated, Register, RegisterClass, RegisterFile, UnitSet};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::iter;
use core::ops::Range;

type Regs<F> = Vec<<F as RegisterFile>::Reg>;
/// By the [`sort`] of their destination and then of their source.
type Moves<F> = [[Vec<Form<F>>; 3]; 3];
type Holders<F> = (<F as RegisterFile>::Class, UnitSet<F>);

#[derive(Clone, Debug, Default)]
pub(super) struct Catalogue<F: RegisterFile> {
    pub mode: F::Mode,
    /// By id: the narrowest first, and otherwise as they were given.
    pub forms: Vec<Form<F>>,
    pub on_lanes: Vec<Instruction<F>>,
    pub addresses: Vec<Instruction<F>>,
    /// The last offset that an instruction reaches by itself.
    pub last_offset: u32,
    /// By id: what each reads implicitly.
    reads: Vec<Regs<F>>,
    /// The storage that any instruction reads implicitly.
    implicit: UnitSet<F>,
    pub has_setups: bool,
    /// The registers that an instruction can name, by their lowest bits and then their widths.
    pub named: Regs<F>,
    /// The moves that need no address, and all of them.
    pub direct: Moves<F>,
    pub all: Moves<F>,
    swaps: Vec<Form<F>>,
    widths: Vec<u32>,
    /// The classes that can hold a value on its way, as they were given, each with its storage.
    temporaries: Vec<Holders<F>>,
    /// By register id.
    entries: Vec<Entry>,
}

#[derive(Clone, Debug, Default)]
struct Entry {
    facts: Facts,
    /// The positions of the named registers that start where it does.
    kin: Range<usize>,
    /// The [`bit`] of each instruction that can write one of those, and that can read one.
    users: [u64; 2],
}

impl<F: RegisterFile> Catalogue<F> {
    pub fn new(instructions: impl IntoIterator<Item = Instruction<F>>, mode: F::Mode) -> Self {
        let mut new = Self { mode, ..Self::default() };
        let mut given = Vec::from_iter(instructions.into_iter().filter(|by| by.bits() > 0));
        new.on_lanes.extend(given.extract_if(.., |by| by.lanes().is_some()));
        new.addresses.extend(given.extract_if(.., |by| by.is_address()));
        let accesses = given.iter().filter(|by| by.has_slot());
        let reaches = accesses.filter(|by| !by.is_indirect()).map(|by| by.addressing.last_offset);
        new.last_offset = reaches.max().unwrap_or(0);
        let holders = given.iter().filter(|by| !by.is_swap() && !by.is_lossy());
        for class in holders.filter_map(|by| by.dst().class()) {
            if new.temporaries.iter().all(|(other, _)| *other != class) {
                new.temporaries.push((class, class.members().into()));
            }
        }
        given.sort_by_key(|by| (by.bits(), by.is_indirect()));
        for (id, by) in (0..).map(FormId).zip(given) {
            let is_spread = by.is_by_member(by.dst()) || by.is_by_member(by.src());
            let has_scalable_slot = by.has_scalable_slot();
            let form = Form { id, by, bits: by.bits(), is_spread, has_scalable_slot };
            let [dst, src] =
                [by.dst(), by.src()].map(|side| sort(side.class(), side == Side::Slot));
            if by.is_swap() {
                new.swaps.push(form);
            } else {
                new.all[dst][src].push(form);
                if !by.is_indirect() {
                    new.direct[dst][src].push(form);
                }
                new.widths.push(form.bits);
            }
            new.reads.push(by.reads(mode).collect());
            new.has_setups |= by.setup().is_some();
            new.forms.push(form);
        }
        new.widths.dedup();
        new.implicit = new.reads.iter().flatten().copied().collect();
        new.implicit.extend(new.addresses.iter().flat_map(|by| by.reads(mode)));
        new.describe_registers();
        new
    }

    fn describe_registers(&mut self) {
        let Self { mode, forms, implicit, named, entries, .. } = self;
        let at = |reg: F::Reg| usize::from(reg.id());
        entries.resize(F::Reg::count(), Entry::default());
        // The kin and the users of the registers that start at each address.
        let mut groups = BTreeMap::<_, Entry>::new();
        for form in &*forms {
            for (side, class) in [form.by.dst().class(), form.by.src().class()].iter().enumerate() {
                let members = class.iter().flat_map(|class| class.members());
                for &reg in members.filter(|reg| exists_in(**reg, *mode) && !has_gaps(**reg)) {
                    entries[at(reg)].facts.is_named = true;
                    groups.entry(lowest_bit(reg)).or_default().users[side] |= bit(form);
                }
            }
        }
        named.extend(F::Reg::all().iter().filter(|reg| entries[at(**reg)].facts.is_named));
        named.sort_by_cached_key(|reg| (lowest_bit(*reg), reg.bits()));
        for (nth, &reg) in named.iter().enumerate() {
            let kin = &mut groups.entry(lowest_bit(reg)).or_default().kin;
            *kin = if kin.end == 0 { nth } else { kin.start }..nth + 1;
            if reg.parts().len() > 1 {
                for (_, sub) in reg.sub_regs() {
                    entries[at(sub)].facts.has_neighbour = true;
                }
            }
        }
        let classes =
            F::Class::all().iter().filter(|class| !class.is_inferred() && class.is_allocatable());
        for &reg in classes.flat_map(|class| class.members()) {
            entries[at(reg)].facts.is_allocatable = true;
        }
        for (&reg, Entry { facts, kin, users }) in F::Reg::all().iter().zip(entries) {
            let group = groups.get(&lowest_bit(reg)).cloned().unwrap_or_default();
            (*kin, *users) = (group.kin, group.users);
            // One that holds a value on its way is named, or is the low part of one that is.
            let is_needed = facts.is_named || !is_tuple(reg) && kin.end > 0;
            facts.is_writable = is_needed && is_writable(reg);
            let mut is_read = |_, above: Above<F::Reg>| implicit.overlaps(above.holder);
            facts.is_late = implicit.overlaps(reg) || any_above(reg, &mut is_read);
        }
    }

    #[inline]
    fn entry(&self, reg: F::Reg) -> &Entry {
        &self.entries[usize::from(reg.id())]
    }
}

/// 0 for a register, 1 for a slot, and 2 for a constant.
#[inline]
fn sort<T>(reg: Option<T>, is_slot: bool) -> usize {
    if reg.is_some() { 0 } else { 2 - usize::from(is_slot) }
}

/// The bit that stands for `form`, and for every 64th after it.
#[inline]
fn bit<F: RegisterFile>(form: &Form<F>) -> u64 {
    1 << (form.id.0 % 64)
}

fn lowest_bit<R: Register>(reg: R) -> Option<u32> {
    reg.storage().next().map(|range| range.start)
}

/// A mover at work on one plan.
pub(super) struct Session<'a, F: RegisterFile> {
    pub catalogue: &'a Catalogue<F>,
    pub moves: &'a Moves<F>,
    pub spare: &'a Spare<F>,
    pub steps: &'a mut Vec<Step<F>>,
    /// Each late register that has been written, with the position of the step that wrote it.
    pub overwritten: Vec<(usize, F::Reg)>,
}

impl<F: RegisterFile> Session<'_, F> {
    /// Whether what `form` reads implicitly is still as it was.
    #[inline]
    fn serves(&self, form: &Form<F>) -> bool {
        let is_lost = |read: &F::Reg| self.overwritten.iter().any(|(_, reg)| changes(*reg, *read));
        self.overwritten.is_empty() || !self.reads(form).iter().any(is_lost)
    }
}

impl<'a, F: RegisterFile> Client<F> for Session<'a, F> {
    const IS_DIRECT: bool = false;
    type Space = Heap;

    #[inline(always)]
    fn moves(&self, dst: Place<F>, src: Source<F>) -> impl Iterator<Item = impl Borrow<Form<F>>> {
        let sort_of = |side: Source<F>| sort(side.reg(), matches!(side, Source::Slot(_)));
        let users =
            |reg: Option<_>, side| reg.map_or(!0, |reg| self.catalogue.entry(reg).users[side]);
        let users: u64 = users(dst.reg(), 0usize) & users(src.reg(), 1);
        let mut forms = self.moves[sort_of(dst.into())][sort_of(src)].iter();
        iter::from_fn(move || forms.find(|form| users & bit(form) != 0 && self.serves(form)))
    }

    fn swaps(&self, a: F::Reg, b: F::Reg) -> impl Iterator<Item = Form<F>> + use<'a, F> {
        let users = self.catalogue.entry(a).users[0] & self.catalogue.entry(b).users[1];
        let swaps = self.catalogue.swaps.iter().copied();
        let lost = Vec::from_iter(swaps.clone().filter(|it| !self.serves(it)).map(|it| it.id));
        swaps.filter(move |form| users & bit(form) != 0 && !lost.contains(&form.id))
    }

    #[inline]
    fn widths(&self) -> impl DoubleEndedIterator<Item = u32> + use<'a, F> {
        self.catalogue.widths.iter().copied()
    }

    fn has_swaps(&self) -> bool {
        !self.catalogue.swaps.is_empty()
    }

    fn offer_temporaries(&self, _: &Piece<F>, mut is_taken: impl FnMut(F::Reg) -> bool) {
        let lent = self.spare.scratch | self.spare.borrowable;
        for (class, _) in
            self.catalogue.temporaries.iter().filter(|(_, units)| units.intersects(&lent))
        {
            for &reg in class.members() {
                if self.facts(reg).is_named && is_taken(reg) {
                    break;
                }
            }
        }
    }

    fn spare(&self) -> Spare<F> {
        Spare { scratch: self.spare.scratch - self.catalogue.implicit, ..self.spare.clone() }
    }

    #[inline]
    fn facts(&self, reg: F::Reg) -> Facts {
        self.catalogue.entry(reg).facts
    }

    fn starting_with(&self, reg: F::Reg) -> impl Iterator<Item = F::Reg> + use<'a, F> {
        self.catalogue.named[self.catalogue.entry(reg).kin.clone()].iter().copied()
    }

    fn reads(&self, form: &Form<F>) -> &[F::Reg] {
        &self.catalogue.reads[form.id.0 as usize]
    }

    #[inline(always)]
    fn emit(&mut self, Action { dst, src, by }: Action<F>) {
        let by = &self.catalogue.forms[by.0 as usize].by;
        for written in [dst.reg(), src.reg().filter(|_| by.is_swap())].into_iter().flatten() {
            if self.facts(written).is_late {
                self.overwritten.push((self.steps.len(), written));
            }
        }
        self.steps.push(Step::new(dst, src, *by));
    }

    #[inline]
    fn mark(&self) -> usize {
        self.steps.len()
    }

    fn undo(&mut self, mark: usize) {
        self.steps.truncate(mark);
        self.overwritten.retain(|(at, _)| *at < mark);
    }

    fn is_lossy_since(&self, mark: usize) -> bool {
        self.steps[mark..].iter().any(|step| step.by.is_lossy())
    }
}
