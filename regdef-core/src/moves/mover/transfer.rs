//! A [`Transfer`] is one copy of a parallel copy. This checks it, and turns it into a [`Piece`] for
//! the planner.

use super::MoveError;
use crate::behaviour::is_tuple;
use crate::moves::effects::narrowed;
use crate::moves::plan::{Layout, Piece, Role};
use crate::moves::{Place, Source};
use crate::views::{Stretches, is_view};
use crate::{Register, RegisterClass, RegisterFile};

/// The most bytes that a slot can have.
pub(super) const LARGEST_SLOT: u32 = 1 << 16;

/// One copy of a parallel copy.
///
/// Its source register is taken to be as a write of it leaves it: boxed or extended, if the block
/// has a [`write`](crate::behaviour::write) for it. That is not so if the bits above it are a source too.
/// Its destination register ends up likewise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transfer<F: RegisterFile> {
    /// Where the value goes.
    pub dst: Place<F>,
    /// Where it comes from.
    pub src: Source<F>,
    width: Width<F>,
    is_extended: bool,
    must_extend: bool,
}

/// Which bits of a [`Transfer`] matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Width<F: RegisterFile> {
    /// All the bits matter, and so do those around the destination.
    Exact,
    /// These low bits, which are a whole value.
    Low(u32),
    /// Those that a value of this class has.
    Class(F::Class),
}

impl<F: RegisterFile> Transfer<F> {
    /// A copy of all of `src` to all of `dst`, which must be equally wide.
    ///
    /// Around `dst`, it changes only what [any write of it](crate::behaviour::above) does.
    #[inline]
    pub fn new(dst: impl Into<Place<F>>, src: impl Into<Source<F>>) -> Self {
        let (dst, src) = (dst.into(), src.into());
        Self { dst, src, width: Width::Exact, is_extended: true, must_extend: true }
    }

    /// The same copy, of a value that lies in the low `bits` bits of both.
    ///
    /// The rest of the destination is dead, and a plan may overwrite it. So are the bits around a
    /// register that no other allocatable register can reach: with `AX` the top of `RAX`, but
    /// with `AL` not `AH`.
    #[inline]
    #[must_use]
    pub const fn with_bits(self, bits: u32) -> Self {
        Self { width: Width::Low(bits), ..self }
    }

    /// The same copy, of a value of `class`: see [`with_bits`](Self::with_bits). Neither register need
    /// be a member. If the members are scalable, all of both is copied. If they are tuples that are
    /// wider than the class, the value is its [`fields`](super::fields).
    #[inline]
    #[must_use]
    pub fn with_class(self, class: F::Class) -> Self {
        Self { width: Width::Class(class), ..self }
    }

    /// The same copy, whose source is a part of a wider value, so that anything may lie above it.
    /// Even if it is in place, it then takes a step to box or extend it.
    #[inline]
    #[must_use]
    pub const fn truncating(self) -> Self {
        Self { is_extended: false, ..self }
    }

    /// The same copy, for which anything may lie above the source, and end up above the destination.
    #[inline]
    #[must_use]
    pub const fn unextended(self) -> Self {
        Self { is_extended: false, must_extend: false, ..self }
    }

    /// A member of its class, if that keeps bits in each member of a tuple.
    #[inline]
    pub(super) fn spread_over(&self) -> Option<(F::Reg, u32)> {
        let Width::Class(class) = self.width else { return None };
        let sides = [self.dst.reg(), self.src.reg()].into_iter().flatten();
        let member = sides.filter(|reg| class.contains(*reg)).max_by_key(|reg| reg.bits());
        let member = member.or(class.members().first().copied())?;
        (member.bits() > class.bits() && is_tuple(member)).then_some((member, class.bits()))
    }

    /// What it asks of the planner, once both of its sides are seen to fit the value.
    #[inline(always)]
    pub(super) fn piece(&self, origin: usize) -> Result<Piece<F>, MoveError<F>> {
        let Self { mut dst, mut src, width, is_extended, must_extend } = *self;
        let is_whole = |class: F::Class| {
            class
                .members()
                .first()
                .is_some_and(|reg| reg.is_scalable() && class.bits() >= reg.bits())
        };
        let is_spread = self.spread_over().is_some();
        let (low, layout) = match width {
            Width::Low(bits) => (Some(bits), Layout::Low),
            Width::Class(class) if is_spread => (Some(class.bits()), Layout::Spread),
            Width::Class(class) if !is_whole(class) => {
                dst = own_register(dst, src, class).map_or(dst, Place::Reg);
                (Some(class.bits()), Layout::Low)
            }
            _ if Source::from(dst).is_scalable() != src.is_scalable() => {
                return Err(MoveError::UnequalWidths { dst, src });
            }
            _ => (None, if src.is_scalable() { Layout::Scalable } else { Layout::Low }),
        };
        if let (Place::Slot(slot), Some(_)) = (&mut dst, low) {
            *slot = slot.unscaled();
        }
        if let (Source::Slot(slot), Some(_)) = (&mut src, low) {
            *slot = slot.unscaled();
        }
        let room = room_in(dst)?;
        let bits = low.unwrap_or_else(|| dst.reg().or(src.reg()).map_or(room, Register::bits));
        let check = |place: Place<F>, room: u32| {
            let exact = if place.reg().is_some() { bits } else { bits.next_multiple_of(8) };
            match low {
                Some(_) if room < bits => Err(MoveError::TooNarrow { place, bits }),
                None if room != exact => Err(MoveError::UnequalWidths { dst, src }),
                _ => Ok(()),
            }
        };
        check(dst, room)?;
        if let Some(place) = src.place() {
            check(place, room_in(place)?)?;
        }
        if let Source::Constant(constant) = src
            && constant.unbounded_shr(bits) != 0
        {
            return Err(MoveError::ConstantTooWide { constant, bits });
        }
        // The low bits of a tuple are no value of its members.
        let is_partial = layout == Layout::Low && room > bits && dst.reg().is_some_and(is_tuple);
        let (must_extend, origin) = (must_extend && !is_partial, origin as u32);
        let role = if width == Width::Exact { Role::Exact } else { Role::Value };
        Ok(Piece { layout, role, is_extended, must_extend, origin, ..Piece::new(dst, src, bits) })
    }
}

/// The member of `class` that is the low bits of `dst`, if a write of it extends the value. But if
/// the source is named by a wider register too, the value stays as it is there.
#[inline]
fn own_register<F: RegisterFile>(dst: Place<F>, src: Source<F>, class: F::Class) -> Option<F::Reg> {
    let own = |reg: F::Reg| narrowed(reg, class.bits()).filter(|own| class.contains(*own));
    own(dst.reg()?).filter(|_| src.reg().and_then(own).is_none())
}

#[inline(always)]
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

/// Whether `reg` is a view with bits that read as zero.
#[inline]
pub(super) fn has_gaps<R: Register>(reg: R) -> bool {
    is_view(reg) && Stretches::of(reg).map(|stretch| stretch.len).sum::<u32>() != reg.bits()
}
