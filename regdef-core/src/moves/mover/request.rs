//! Checks a parallel copy, and says cell by cell what it wants and what may be overwritten.

use super::catalogue::{Catalogue, has_gaps};
use super::cells::{Cell, CellMap, Grain, has_declared_alias};
use super::{MoveError, Spare, Transfer, Width};
use crate::moves::{Place, Source};
use crate::queries::nesting::share_bits;
use crate::{Register, RegisterFile, UnitSet};
use alloc::vec::Vec;
use core::ops::Range;

/// Cells are listed one by one, so a slot's size is bounded.
pub(super) const LARGEST_SLOT: u32 = 1 << 16;

/// A position among the wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct WantId(pub u32);

/// A position among the values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ValueId(pub u32);

/// A cell of a destination, and what it is to hold.
#[derive(Clone, Copy)]
pub(super) struct Want {
    pub dst: Cell,
    pub value: ValueId,
    /// The position of the transfer that asks for it.
    pub transfer: usize,
}

/// What a cell of a source had at the start.
#[derive(Clone, Copy)]
pub(super) struct Value {
    /// Where it is to be read.
    pub at: Cell,
    /// How many wants have yet to read it.
    pub readers: u32,
    /// One of those that ever did.
    pub reader: WantId,
    /// A finished destination that has it too.
    pub copy: Option<Cell>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    /// The request does not name it.
    #[default]
    Outside,
    /// It is in a source, and no destination.
    Source,
    /// It goes with a destination, and may end up with anything.
    Dead,
    /// It is to be written, or holds a value that is on its way.
    Pending,
    /// It has what it is to have.
    Done,
}

#[derive(Clone, Copy, Default)]
pub(super) struct State {
    pub role: Role,
    pub holds: Option<ValueId>,
    /// The want that writes it, or for a dead cell one of the same transfer.
    pub writer: Option<WantId>,
    /// The position of the transfer whose destination has it or changes it.
    transfer: u32,
}

impl State {
    pub fn only(role: Role) -> Self {
        Self { role, ..Self::default() }
    }
}

pub(super) struct Request<'a, F: RegisterFile> {
    pub catalogue: &'a Catalogue<F>,
    pub transfers: &'a [Transfer<F>],
    pub spare: &'a Spare<F>,
    /// The scratch registers that are in no operand.
    pub scratch: UnitSet<F>,
    /// The operands that have a declared alias.
    aliased: Vec<F::Reg>,
    pub grain: Grain,
    /// Each transfer's, lowest first, with neighbouring destinations side by side.
    pub wants: Vec<Want>,
    pub values: Vec<Value>,
    pub states: CellMap<State>,
}

/// The cells of one transfer.
struct Rows {
    transfer: usize,
    dsts: Vec<Cell>,
    srcs: Vec<Cell>,
    /// How many of each are copied.
    len: usize,
}

impl<'a, F: RegisterFile> Request<'a, F> {
    pub fn new(
        catalogue: &'a Catalogue<F>,
        transfers: &'a [Transfer<F>],
        spare: &'a Spare<F>,
    ) -> Result<Self, MoveError<F>> {
        let mut grain = catalogue.grain;
        let mut scratch = spare.scratch;
        let mut aliased = Vec::new();
        for transfer in transfers {
            grain.fit_bits(bits_of(transfer)?);
            for operand in [transfer.dst.into(), transfer.src] {
                grain.fit(operand);
                if let Source::Reg(reg) = operand {
                    scratch.remove(reg);
                    aliased.extend(has_declared_alias(reg).then_some(reg));
                }
            }
        }
        let all = (0..transfers.len()).map(|at| Rows::of(transfers, at, grain));
        let mut all = all.collect::<Result<Vec<_>, _>>()?;
        all.sort_by_key(|rows| rows.dsts.first().copied());

        let len = all.iter().map(|rows| rows.len).sum();
        let mut request = Self {
            catalogue,
            transfers,
            spare,
            scratch,
            aliased,
            grain,
            wants: Vec::with_capacity(len),
            values: Vec::with_capacity(len),
            states: CellMap::with_capacity(2 * len),
        };
        all.iter().try_for_each(|rows| request.add(rows))?;
        request.link_aliases()?;
        for cell in all.iter().flat_map(|rows| &rows.srcs).filter(|cell| !cell.is_constant()) {
            let state = request.states.get_mut(*cell);
            if state.role == Role::Outside {
                state.role = Role::Source;
            }
        }
        Ok(request)
    }

    fn add(&mut self, rows: &Rows) -> Result<(), MoveError<F>> {
        let Rows { transfer, len, .. } = *rows;
        let first = WantId(self.wants.len() as u32);
        let is_in_place = rows.dsts[..len] == rows.srcs[..len];
        for (&dst, &src) in rows.dsts[..len].iter().zip(&rows.srcs) {
            if is_in_place {
                self.claim(dst, Role::Done, None, transfer)?;
                continue;
            }
            let want = WantId(self.wants.len() as u32);
            self.claim(dst, Role::Pending, Some(want), transfer)?;
            let value = self.read(src, want);
            self.wants.push(Want { dst, value, transfer });
        }
        let writer = (!is_in_place).then_some(first);
        let spoiled = match self.transfers[transfer].dst {
            // What is in place is not written at all.
            Place::Reg(reg) if writer.is_some() => self.grain.spoiled_by(reg),
            _ => Vec::new(),
        };
        let mut dead = rows.dsts[len..].iter().chain(&spoiled);
        dead.try_for_each(|cell| self.claim(*cell, Role::Dead, writer, transfer))
    }

    /// Has each destination wait for the sources that it is a declared alias of.
    fn link_aliases(&mut self) -> Result<(), MoveError<F>> {
        if self.aliased.is_empty() {
            return Ok(());
        }
        for (at, transfer) in self.transfers.iter().enumerate() {
            let second = transfer.dst;
            let clash = |first: &Place<F>| {
                first.reg().zip(second.reg()).is_some_and(|(a, b)| are_declared_aliases(a, b))
            };
            if let Some(first) = self.transfers[..at].iter().map(|it| it.dst).find(clash) {
                return Err(MoveError::DoubleWrite { first, second });
            }
            let want =
                self.wants.iter().position(|want| want.transfer == at).map(|it| WantId(it as u32));
            for cell in Vec::from_iter(self.aliased_by(second)) {
                let state = self.states.get_mut(cell);
                state.writer = state.writer.or(want);
            }
        }
        Ok(())
    }

    fn claim(
        &mut self,
        cell: Cell,
        role: Role,
        writer: Option<WantId>,
        transfer: usize,
    ) -> Result<(), MoveError<F>> {
        let state = self.states.get_mut(cell);
        if state.role != Role::Outside && (state.role, role) != (Role::Dead, Role::Dead) {
            let first = self.transfers[state.transfer as usize].dst;
            return Err(MoveError::DoubleWrite { first, second: self.transfers[transfer].dst });
        }
        *state = State { role, writer, transfer: transfer as u32, holds: state.holds };
        Ok(())
    }

    /// Counts `reader` among those of the value in `cell`.
    pub fn read(&mut self, cell: Cell, reader: WantId) -> ValueId {
        let new = ValueId(self.values.len() as u32);
        let value = match cell {
            Cell::Constant(_) => new,
            _ => *self.states.get_mut(cell).holds.get_or_insert(new),
        };
        if value == new {
            self.values.push(Value { at: cell, readers: 0, reader, copy: None });
        }
        self.values[value.0 as usize].readers += 1;
        value
    }

    pub fn value(&self, id: ValueId) -> &Value {
        &self.values[id.0 as usize]
    }

    pub fn dsts(&self, wants: Range<usize>) -> Vec<Cell> {
        self.wants[wants].iter().map(|want| want.dst).collect()
    }

    pub fn srcs(&self, wants: Range<usize>) -> Vec<Cell> {
        self.wants[wants].iter().map(|want| self.value(want.value).at).collect()
    }

    /// The cells of the operands that are declared aliases of `written`. A write takes their value,
    /// so they must be read first, but it leaves their parts alone.
    pub fn aliased_by(&self, written: Place<F>) -> impl Iterator<Item = Cell> {
        let is_alias =
            move |it: &&F::Reg| written.reg().is_some_and(|reg| are_declared_aliases(reg, **it));
        self.aliased.iter().filter(is_alias).flat_map(|alias| self.grain.of_reg(*alias))
    }

    /// The destination register of a transfer, if the bits around it are dead.
    pub fn owner(&self, transfer: usize) -> Option<F::Reg> {
        match self.transfers[transfer] {
            Transfer { width: Width::Exact, .. } | Transfer { dst: Place::Slot(_), .. } => None,
            Transfer { dst: Place::Reg(reg), .. } => Some(reg),
        }
    }

    pub fn is_spare_stack(&self, cell: Cell) -> bool {
        let Cell::Stack { offset, .. } = cell else { return false };
        let last = offset.saturating_add((self.grain.bits() - 1) / 8);
        self.spare.stack.contains(&offset)
            && self.spare.stack.contains(&last)
            && self.states.get(cell).role == Role::Outside
    }

    /// Whether every unit of `reg` is scratch.
    pub fn is_scratch(&self, reg: F::Reg) -> bool {
        reg.units().all(|unit| self.scratch.contains(unit))
    }
}

impl Rows {
    fn of<F: RegisterFile>(
        transfers: &[Transfer<F>],
        at: usize,
        grain: Grain,
    ) -> Result<Self, MoveError<F>> {
        let transfer = &transfers[at];
        let bits = bits_of(transfer)?;
        let cells = |operand| match operand {
            Source::<F>::Reg(reg) => grain.of_reg(reg),
            Source::Slot(slot) => grain.of_slot(slot),
            Source::Constant(constant) => grain.of_constant(constant, bits),
        };
        let mut dsts = cells(transfer.dst.into());
        let mut srcs = cells(transfer.src);
        if let Width::Low(_) = transfer.width {
            dsts.sort_by_key(|cell| cell.is_hidden());
            srcs.sort_by_key(|cell| cell.is_hidden());
            return Ok(Self { transfer: at, dsts, srcs, len: grain.count(bits) });
        }
        let hidden = |cells: &[Cell]| {
            Vec::from_iter((0..cells.len()).filter(|position| cells[*position].is_hidden()))
        };
        if hidden(&dsts) != hidden(&srcs) {
            return Err(MoveError::UnequalWidths { dst: transfer.dst, src: transfer.src });
        }
        let len = grain.count(bits) + hidden(&dsts).len();
        Ok(Self { transfer: at, dsts, srcs, len })
    }
}

fn are_declared_aliases<R: Register>(one: R, other: R) -> bool {
    one.overlaps(other) && !share_bits(one, other)
}

/// How many visible bits `transfer` copies, once both of its sides are seen to have them.
fn bits_of<F: RegisterFile>(transfer: &Transfer<F>) -> Result<u32, MoveError<F>> {
    let Transfer { dst, src, width } = *transfer;
    let origin = match src {
        Source::Reg(reg) => Some(Place::Reg(reg)),
        Source::Slot(slot) => Some(Place::Slot(slot)),
        Source::Constant(_) => None,
    };
    let bits = match (width, dst, src) {
        (Width::Low(bits), ..) => bits,
        (_, Place::Slot(_), Source::Reg(reg)) => reg.bits(),
        _ => room_in(dst)?,
    };
    for place in [Some(dst), origin].into_iter().flatten() {
        let room = room_in(place)?;
        let is_exact = match place {
            Place::Reg(_) => room == bits,
            Place::Slot(slot) => slot.bytes == bits.div_ceil(8),
        };
        match width {
            Width::Low(_) if room < bits => return Err(MoveError::TooNarrow { place, bits }),
            Width::Low(_) => {}
            _ if !is_exact => return Err(MoveError::UnequalWidths { dst, src }),
            _ => {}
        }
    }
    match src {
        Source::Constant(constant) if constant.unbounded_shr(bits) != 0 => {
            Err(MoveError::ConstantTooWide { constant, bits })
        }
        _ => Ok(bits),
    }
}

fn room_in<F: RegisterFile>(place: Place<F>) -> Result<u32, MoveError<F>> {
    match place {
        Place::Reg(reg) if has_gaps(reg) => Err(MoveError::Gaps(reg)),
        Place::Reg(reg) => Ok(reg.bits()),
        Place::Slot(slot) if slot.bytes > LARGEST_SLOT || slot.end() >> 32 != 0 => {
            Err(MoveError::SlotTooLarge(slot))
        }
        Place::Slot(slot) => Ok(8 * slot.bytes),
    }
}
