//! Finds a way for a piece that no one instruction makes: in parts, through temporaries, or with
//! the help of a borrowed register.

use super::piece::{Layout, Piece, ones};
use super::select::extended;
use super::tile::Parts;
use super::{Action, Client, Pieces, Planner, Room};
use crate::behaviour::{self, Above, Write};
use crate::collections::space::SmallList;
use crate::moves::effects::{changes, footprint, has_above, narrowed};
use crate::moves::{Place, Slot, Source};
use crate::queries::nesting::{has_declared_alias, holds, same_width};
use crate::{Register, RegisterFile};
use core::cmp::Reverse;

/// How deep stops on the way may nest. Two give a constant its way through a general register and
/// the stack into a vector register.
const DEEPEST: u32 = 2;

/// The depth of a route that may also borrow a register.
pub(super) const BORROWING: u32 = DEEPEST + 1;

/// What is left of a piece at a stop, and the mark at which its steps start.
type SecondLeg<F> = (Piece<F>, usize);
type Regs<F, C> = SmallList<<C as Client<F>>::Space, Option<<F as RegisterFile>::Reg>>;
pub(super) type Test<P, F> = fn(&P, &Piece<F>) -> bool;

impl<F: RegisterFile, C: Client<F>> Planner<'_, F, C> {
    /// Makes `piece`, and tells whether it could. If not, it adds no steps.
    #[inline(always)]
    pub(super) fn deliver(&mut self, piece: &Piece<F>) -> bool {
        match piece.by.filter(|_| !self.has_late) {
            Some(by) => self.client.emit(Action { dst: piece.dst, src: piece.src, by }),
            None => return self.route(piece, BORROWING, true),
        }
        true
    }

    pub fn could_deliver(&mut self, piece: &Piece<F>) -> bool {
        self.trial(|planner| planner.deliver(piece)).is_some()
    }

    /// Makes `piece` through temporaries that nest at most `deepest` deep, and no deeper than they
    /// must. Tells whether it could.
    pub(super) fn route(&mut self, piece: &Piece<F>, deepest: u32, may_cut: bool) -> bool {
        let has_register = piece.has_register();
        let attempt = |planner: &mut Self, depth| match depth {
            0 => may_cut && planner.in_parts(piece, 0),
            BORROWING => planner.by_borrowing(piece),
            // Between slots, one register at a time will do if any will.
            DEEPEST if !has_register => false,
            _ => {
                planner.by_registers(piece, depth - 1)
                    || may_cut && planner.in_parts(piece, depth)
                    || planner.with_its_extension(piece, depth)
                    || has_register && planner.through_stack(piece, depth - 1).is_some()
            }
        };
        self.step(piece) || !C::IS_DIRECT && (0..=deepest).any(|depth| attempt(self, depth))
    }

    fn in_parts(&mut self, piece: &Piece<F>, depth: u32) -> bool {
        if !piece.has_register() {
            return self.or_undo(|planner| planner.in_chunks(piece, depth));
        }
        let mut parts = Pieces::<F, C>::new(*piece);
        let kind = if depth == 0 { Parts::Narrower } else { Parts::Routed(depth) };
        let make = |planner: &mut Self, part: &Piece<F>| planner.route(part, depth, false);
        self.tile(piece, kind, &mut parts)
            && self.make_in_order(&parts, !piece.is_changed_by(piece.dst), make)
    }

    /// Fills a slot from another or from a constant, with the widest instructions that reach. If
    /// the two slots overlap, it starts at the end that is free.
    fn in_chunks(&mut self, piece: &Piece<F>, depth: u32) -> bool {
        let mut whole = Piece { bits: piece.bits.next_multiple_of(8), ..*piece };
        let mut is_downward = false;
        if let (Place::Slot(dst), Source::Slot(src)) = (piece.dst, piece.src)
            && dst.overlaps(src)
        {
            is_downward = dst.offset > src.offset;
            // Its dead bytes may still be read.
            whole.dst = Slot { bytes: whole.bits / 8, ..dst }.into();
        }
        let mut left = whole.bits;
        while left > 0 {
            let widths = self.client.widths().rev().map(|bits| bits.min(left) & !7);
            let made = widths.filter(|bits| *bits > 0).find(|bits| {
                let start = if is_downward { left - bits } else { whole.bits - left };
                let chunk = whole.part(start, start + bits, [None; 2]);
                chunk.is_some_and(|chunk| self.route(&chunk, depth, false))
            });
            let Some(bits) = made else { return false };
            left -= bits;
        }
        true
    }

    fn by_registers(&mut self, piece: &Piece<F>, depth: u32) -> bool {
        // A value can be extended once it is there.
        let there = Piece { must_extend: false, by: None, ..*piece };
        let in_place = piece.reading(piece.dst.into(), false);
        let has_rule = piece.must_extend && piece.dst.reg().and_then(behaviour::above).is_some();
        if has_rule
            && self.or_undo(|planner| planner.route(&there, depth, true) && planner.step(&in_place))
        {
            return true;
        }
        let regs = self.free_regs(piece);
        regs.iter().flatten().any(|&reg| self.through(piece, reg.into(), depth).is_some())
    }

    /// Moves the value and the bits above it together, into a wider register. That boxes a half
    /// where only singles can be loaded.
    fn with_its_extension(&mut self, piece: &Piece<F>, depth: u32) -> bool {
        let Some(dst) = piece.dst.reg().filter(|_| piece.must_extend) else { return false };
        let Some(Above { holder, .. }) = behaviour::above(dst) else { return false };
        let rule = behaviour::write(dst);
        let goes_on = |reg| reg == holder || holds(holder, reg) && behaviour::write(reg) == rule;
        let is_wider = |reg: &F::Reg| (dst.bits() + 1..=128).contains(&reg.bits()) && goes_on(*reg);
        self.client.starting_with(dst).filter(is_wider).any(|wider| {
            let bits = wider.bits();
            let whole = |src| Piece { dst: wider.into(), bits, ..piece.reading(src, false) };
            if let Source::Constant(value) = piece.src {
                let value = Source::Constant(extended(value, piece, bits));
                return self.route(&whole(value), depth, false);
            }
            let is_known = rule != Write::Sign && (dst.bits() | bits).is_multiple_of(8);
            let Some(slot) = self.free_slot(bits / 8, false).filter(|_| is_known) else {
                return false;
            };
            let low = Slot::new(slot.offset, dst.bits() / 8);
            let high = Slot::new(low.offset + low.bytes, slot.bytes - low.bytes);
            let fill = Source::Constant(if rule == Write::Ones { ones(8 * high.bytes) } else { 0 });
            let fill = Piece::new(high.into(), fill, 8 * high.bytes);
            let legs = [piece.stopping_in(low.into(), false), fill, whole(slot.into())];
            self.holding(slot.into(), |planner| {
                legs.iter().all(|leg| planner.route(leg, depth - 1, true))
            })
        })
    }

    /// Makes `piece` by way of `stop`.
    fn through(&mut self, piece: &Piece<F>, stop: Place<F>, depth: u32) -> Option<SecondLeg<F>> {
        // The second leg may need a boxed source, or be unable to extend.
        let may_help = |reg: F::Reg| {
            has_above(reg) && (behaviour::write(reg) != Write::Zero || piece.dst.reg().is_some())
        };
        let ways = if stop.reg().is_some_and(may_help) { &[false, true][..] } else { &[false] };
        ways.iter().find_map(|&is_extended| {
            let (onward, mut mark) = (piece.reading(stop.into(), is_extended), 0);
            let is_made = self.holding(stop, |planner| {
                let is_there = planner.route(&piece.stopping_in(stop, is_extended), depth, true);
                mark = planner.client.mark();
                is_there && planner.route(&onward, depth, true)
            });
            is_made.then_some((onward, mark))
        })
    }

    /// Makes `piece` by way of the spare stack. A narrow value may have only wider loads and
    /// stores, so a wider slot is tried too.
    fn through_stack(&mut self, piece: &Piece<F>, depth: u32) -> Option<SecondLeg<F>> {
        let is_scalable = piece.layout == Layout::Scalable;
        let widest = self.client.widths().next_back().filter(|bits| *bits > piece.bits);
        let mut rooms = [Some(piece.bits), widest.filter(|_| !is_scalable)].into_iter().flatten();
        rooms.find_map(|bits| {
            self.through(piece, self.free_slot(bits.div_ceil(8), is_scalable)?.into(), depth)
        })
    }

    /// Moves the source of `piece` to a temporary, and gives the piece that is left, which `is_fit`.
    /// The temporary is not yet [reserved](Self::reserve).
    pub(super) fn park_in(&mut self, piece: &Piece<F>, is_fit: Test<Self, F>) -> Option<Piece<F>> {
        let (start, regs) = (self.client.mark(), self.free_regs(piece));
        let stops = |depth| regs.iter().copied().chain([None]).map(move |reg| (reg, depth));
        let tries = stops(0).chain(stops(1)).chain(stops(BORROWING).rev());
        tries.filter(|(_, depth)| !C::IS_DIRECT || *depth == 0).find_map(|(reg, depth)| {
            let leg = match reg {
                Some(reg) => self.through(piece, reg.into(), depth),
                None => self.through_stack(piece, depth),
            };
            let leg = leg.filter(|(onward, _)| is_fit(self, onward));
            self.client.undo(leg.map_or(start, |(_, mark)| mark));
            leg.map(|(onward, _)| Piece { is_parked: true, ..onward })
        })
    }

    /// Stores a register that `piece` has no part in, makes `piece` with its help, and loads it again.
    fn by_borrowing(&mut self, piece: &Piece<F>) -> bool {
        let (scratch, is_scalable) = (self.room().scratch, piece.layout == Layout::Scalable);
        let lent = self.client.spare().borrowable | scratch;
        let regs = self.choose(piece, false, |reg| {
            let mut operands = [piece.dst.reg(), piece.src.reg()].into_iter().flatten();
            lent.covers(reg)
                && reg.is_scalable() == is_scalable
                && !(has_above(reg) || has_declared_alias(reg))
                && !(self.client.facts(reg).is_late || operands.any(|other| changes(other, reg)))
        });
        regs.iter().flatten().any(|&reg| {
            let Some(slot) = self.free_slot(reg.bits().div_ceil(8), is_scalable) else {
                return false;
            };
            let layout = if is_scalable { Layout::Scalable } else { Layout::Low };
            let store = Piece { layout, ..Piece::new(slot.into(), reg.into(), reg.bits()) };
            let load = store.reading(slot.into(), false).stopping_in(reg.into(), false);
            let is_made = self.holding(slot.into(), |planner| {
                let is_stored = planner.route(&store.stopping_in(store.dst, false), 0, true);
                let room = planner.room_mut();
                room.is_borrowing = true;
                room.scratch.insert(reg);
                room.taken.remove(reg);
                is_stored
                    && planner.route(piece, DEEPEST, true)
                    && planner.holding(reg.into(), |planner| planner.route(&load, 0, true))
            });
            let room = self.room_mut();
            (room.scratch, room.is_borrowing) = (scratch, false);
            is_made
        })
    }

    /// The free registers that could hold the value of `piece`.
    pub(super) fn free_regs(&self, piece: &Piece<F>) -> Regs<F, C> {
        let room = self.room();
        if room.scratch.is_subset(&room.taken) {
            return SmallList::new(None);
        }
        let whole = piece.src.reg().filter(|_| C::IS_DIRECT || piece.layout == Layout::Scalable);
        let fits = |reg: F::Reg| match whole {
            Some(src) => same_width(reg, src),
            None if piece.layout == Layout::Scalable => {
                reg.is_scalable() && reg.bits() == piece.bits
            }
            None => reg.bits() >= piece.bits,
        };
        let harms = |reg| has_above(reg) && room.taken.intersects(&(footprint(reg) & room.scratch));
        let is_free = |reg| !room.taken.overlaps(reg) && fits(reg) && !harms(reg);
        self.choose(piece, whole.is_none(), is_free)
    }

    /// A register of each kind that `is_fit`. Those that take the most of `piece` come first, and of
    /// those the narrowest. If it may be `cut`, it is the part from whose top the value is extended.
    fn choose(&self, piece: &Piece<F>, cut: bool, is_fit: impl Fn(F::Reg) -> bool) -> Regs<F, C> {
        let rank = |reg: F::Reg| (Reverse(reg.bits().min(piece.bits)), reg.bits());
        let mut regs = Regs::<F, C>::new(None);
        self.client.offer_temporaries(piece, |reg| {
            let is_taken = is_fit(reg) && self.client.facts(reg).is_writable;
            let reg = if is_taken && cut { narrowed(reg, piece.bits).unwrap_or(reg) } else { reg };
            if is_taken && !regs.contains(&Some(reg)) {
                let at = regs.partition_point(|other| other.map(rank) <= Some(rank(reg)));
                regs.push(Some(reg));
                regs[at..].rotate_right(1);
            }
            is_taken
        });
        regs
    }

    /// The first aligned `bytes` of the spare stack that are free.
    fn free_slot(&self, bytes: u32, is_scalable: bool) -> Option<Slot> {
        let Room { stack, slots_end, .. } = self.room();
        let is_named = |slot: Slot| {
            let is_in = |side| matches!(side, Source::<F>::Slot(its) if its.overlaps(slot));
            self.request.iter().any(|copy| is_in(copy.src) || is_in(copy.dst.into()))
        };
        let mut slots = stack.slots(bytes, is_scalable);
        slots.find(|slot| u64::from(slot.offset) >= *slots_end || !is_named(*slot))
    }

    /// Takes `temporary` out of what is free.
    pub(super) fn reserve(&mut self, temporary: Source<F>) {
        let room = self.room_mut();
        match temporary {
            Source::Reg(reg) => room.taken |= footprint(reg),
            Source::Slot(slot) => room.stack.take(slot),
            Source::Constant(_) => {}
        }
    }

    /// Does `work` while `temporary` is reserved, and takes its steps back unless it succeeds.
    fn holding(&mut self, temporary: Place<F>, work: impl FnOnce(&mut Self) -> bool) -> bool {
        let before = (self.room().taken, self.room().stack);
        self.reserve(temporary.into());
        let is_made = self.or_undo(work);
        let room = self.room_mut();
        (room.taken, room.stack) = before;
        is_made
    }
}
