//! The planner's entry for parallel copies among registers, slots and constants.

mod catalogue;
mod error;
mod far;
mod fields;
mod transfer;

pub use error::MoveError;
pub use fields::{Field, fields};
pub use transfer::Transfer;

use super::plan::{Client, Piece, Planner, Stuck, review};
use super::{Instruction, Side, Source, Spare, Step};
use crate::RegisterFile;
use crate::collections::space::{Heap, SmallList};
use alloc::vec::Vec;
use catalogue::{Catalogue, Session};
use fields::by_field;

/// Plans parallel copies from a target's [`Instruction`]s. This needs the feature `alloc`.
///
/// Making one looks at every register, so keep it.
#[derive(Clone, Debug)]
pub struct Mover<F: RegisterFile> {
    catalogue: Catalogue<F>,
}

impl<F: RegisterFile> Mover<F> {
    /// A planner that names only the registers that `mode` has. Of instructions that serve equally
    /// well, it takes the narrowest, and then the first.
    pub fn new(instructions: impl IntoIterator<Item = Instruction<F>>, mode: F::Mode) -> Self {
        Self { catalogue: Catalogue::new(instructions, mode) }
    }

    /// The mode that it plans for.
    pub fn mode(&self) -> F::Mode {
        self.catalogue.mode
    }

    /// Its instructions, the narrowest first, and then those that name a lane or give an address.
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction<F>> {
        let Catalogue { forms, on_lanes, addresses, .. } = &self.catalogue;
        forms.iter().map(|form| &form.by).chain(on_lanes).chain(addresses)
    }

    /// Plans `transfers` as if at once: every source is read before any destination is written, and
    /// so is what the steps [read](Instruction::reads) implicitly.
    ///
    /// # Errors
    ///
    /// If a transfer's two sides do not fit, two destinations overlap, or no plan is found.
    pub fn plan(
        &self,
        transfers: &[Transfer<F>],
        spare: &Spare<F>,
    ) -> Result<Vec<Step<F>>, MoveError<F>> {
        let mut steps = Vec::new();
        self.plan_into(transfers, spare, &mut steps).map(|()| steps)
    }

    /// Adds the steps of [`plan`](Self::plan) to `steps`. A few moves with no cycle are planned with
    /// no other allocation.
    ///
    /// # Errors
    ///
    /// As `plan` does. Nothing is added then.
    #[inline]
    pub fn plan_into(
        &self,
        transfers: &[Transfer<F>],
        spare: &Spare<F>,
        steps: &mut Vec<Step<F>>,
    ) -> Result<(), MoveError<F>> {
        let (catalogue, start) = (&self.catalogue, steps.len());
        let moves = &catalogue.direct;
        let session = &mut Session { catalogue, moves, spare, steps, overwritten: Vec::new() };
        match transfers {
            [only] if only.spread_over().is_none() => session.plan(&[only.piece(0)?])?,
            _ if transfers.iter().all(|transfer| transfer.spread_over().is_none()) => {
                session.plan_all(transfers)?
            }
            _ => session.plan_fields(transfers)?,
        }
        // A scratch register holds no known value. If a step reads one implicitly, its setup goes
        // first.
        let is_unset =
            |setup: &Step<F>| setup.dst.reg().is_some_and(|reg| spare.scratch.overlaps(reg));
        while catalogue.has_setups
            && let mut setups = steps[start..].iter().filter_map(|step| step.by.setup())
            && let Some(setup) =
                setups.find(|setup| is_unset(setup) && !steps[start..].contains(setup))
        {
            steps.insert(start, setup);
        }
        Ok(())
    }
}

impl<F: RegisterFile> Session<'_, F> {
    fn plan_all(&mut self, transfers: &[Transfer<F>]) -> Result<(), MoveError<F>> {
        let mut request = SmallList::<Heap, _>::new(Piece::blank());
        for (at, transfer) in transfers.iter().enumerate() {
            request.push(transfer.piece(at)?);
        }
        let clash = review(&mut request).map_err(|pair| pair.map(|at| transfers[at].dst));
        clash.map_err(|[first, second]| MoveError::DoubleWrite { first, second })?;
        self.plan(&request)
    }

    /// Plans values that lie in each member of a tuple: whole if instructions take them so, and else
    /// member by member.
    #[cold]
    fn plan_fields(&mut self, transfers: &[Transfer<F>]) -> Result<(), MoveError<F>> {
        let has_own_moves = self.catalogue.forms.iter().any(|form| form.is_spread);
        if has_own_moves && self.plan_all(transfers).is_ok() {
            return Ok(());
        }
        let fields = transfers.iter().map(|whole| whole.piece(0).and_then(|_| by_field(*whole)));
        self.plan_all(&fields.collect::<Result<Vec<_>, _>>()?.concat())
    }

    #[inline(always)]
    fn plan(&mut self, request: &[Piece<F>]) -> Result<(), MoveError<F>> {
        if self.make_plainly(request) {
            return Ok(());
        }
        if self.needs_addresses(request) {
            return self.plan_far(request);
        }
        Planner::new(self, request).run().or_else(|stuck| self.search(request, stuck))
    }

    /// Tries everything for a request on which the planner is `stuck`.
    #[cold]
    fn search(&mut self, request: &[Piece<F>], stuck: Stuck<F>) -> Result<(), MoveError<F>> {
        let Catalogue { forms, named, addresses, .. } = self.catalogue;
        // Some instructions reach less far than others, and the spare stack may be far.
        let far = (!addresses.is_empty()).then(|| self.plan_far(request));
        if far == Some(Ok(())) || Planner::new(self, request).search(forms, named).is_some() {
            return Ok(());
        }
        far.unwrap_or_else(|| Err(self.explain(request, stuck)))
    }

    #[cold]
    fn explain(&mut self, request: &[Piece<F>], stuck: Stuck<F>) -> MoveError<F> {
        let Catalogue { forms, addresses, .. } = self.catalogue;
        let copy @ Piece { dst, src, .. } = request[stuck.piece.origin as usize];
        if stuck.is_cycle {
            return MoveError::Cycle { dst, src };
        }
        let mut has_route =
            |must_extend| Planner::new(self, request).could_deliver(&Piece { must_extend, ..copy });
        if let Some(dst) = dst.reg().filter(|_| has_route(false) && !has_route(copy.must_extend)) {
            return MoveError::NotExtended { dst, src };
        }
        let too_far = |operand, side: fn(&Instruction<F>) -> Side<F>| {
            let Source::Slot(slot) = operand else { return None };
            let users = forms.iter().filter(|form| side(&form.by) == Side::Slot);
            let usable = users.filter(|form| !form.by.is_indirect() || !addresses.is_empty());
            let last = usable.map(|form| form.by.addressing.last_offset).max()?;
            (slot.offset > last).then_some(MoveError::OutOfReach { slot, last })
        };
        let stored = too_far(dst.into(), Instruction::dst);
        stored.or(too_far(src, Instruction::src)).unwrap_or(MoveError::NoRoute { dst, src })
    }
}
