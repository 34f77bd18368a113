use super::{Environment, Error};
use crate::calls::Convention;
use crate::{Register, RegisterClass, RegisterFile, UnitSet, behaviour, existence};
use ::regalloc2::{MachineEnv, PReg, PRegSet, RegClass};
use alloc::vec;
use alloc::vec::Vec;

const KINDS: [RegClass; 3] = [RegClass::Int, RegClass::Float, RegClass::Vector];

/// Chooses what an [`Environment`] holds.
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder<F: RegisterFile> {
    mode: F::Mode,
    classes: [Option<F::Class>; 3],
    scratch: [Option<F::Reg>; 3],
    reserved: UnitSet<F>,
    avoided: UnitSet<F>,
}

/// One of regalloc2's classes.
struct Bank<F: RegisterFile> {
    kind: RegClass,
    class: F::Class,
    /// The registers that regalloc2 writes to: those it allocates, then the scratch register.
    used: Vec<F::Reg>,
}

impl<F: RegisterFile> Builder<F> {
    pub(super) fn new(mode: F::Mode) -> Self {
        let reserved = UnitSet::EMPTY;
        let avoided = UnitSet::EMPTY;
        Self { mode, classes: [None; 3], scratch: [None; 3], reserved, avoided }
    }

    /// Allocates values of `kind` from the order of `class`, in place of any class given before.
    /// regalloc2 keeps no order among them.
    pub fn class(mut self, kind: RegClass, class: F::Class) -> Self {
        self.classes[kind as usize] = Some(class);
        self
    }

    /// Allocates nothing that overlaps one of `regs`. Nor is a register allocated that the mode
    /// lacks, or that has bits which cannot be written.
    pub fn reserve(mut self, regs: impl Into<UnitSet<F>>) -> Self {
        self.reserved |= regs.into();
        self
    }

    /// Allocates what overlaps one of `regs` only when nothing else is free. These are usually the
    /// callee-saved registers.
    pub fn avoid(mut self, regs: impl Into<UnitSet<F>>) -> Self {
        self.avoided |= regs.into();
        self
    }

    /// Reserves what `convention` never allocates, and avoids what it saves.
    pub fn convention(self, convention: &Convention<F>) -> Self {
        self.reserve(convention.reserved_units()).avoid(convention.saved)
    }

    /// Keeps `reg`, a member of the class of `kind`, for regalloc2 to break cycles of moves with.
    /// It may be reserved. Without one, regalloc2 finds a free register or spills.
    pub fn scratch(mut self, kind: RegClass, reg: F::Reg) -> Self {
        self.scratch[kind as usize] = Some(reg);
        self
    }

    /// Checks the choice, and numbers the registers.
    ///
    /// # Errors
    ///
    /// If regalloc2 cannot represent it.
    pub fn build(&self) -> Result<Environment<F>, Error<F>> {
        let banks = KINDS.iter().filter_map(|kind| self.bank(*kind).transpose());
        let banks = banks.collect::<Result<Vec<_>, _>>()?;
        if banks.is_empty() {
            return Err(Error::NoClass);
        }
        let used = banks.iter().flat_map(|bank| &bank.used).copied();
        for (at, reg) in used.clone().enumerate() {
            if let Some(earlier) = used.clone().take(at).find(|earlier| earlier.overlaps(reg)) {
                return Err(Error::Overlap(earlier, reg));
            }
        }
        let mut taken: UnitSet<F> = used.collect();

        let mut machine_env = MachineEnv {
            preferred_regs_by_class: [PRegSet::empty(); 3],
            non_preferred_regs_by_class: [PRegSet::empty(); 3],
            scratch_by_class: [None; 3],
            fixed_stack_slots: Vec::new(),
        };
        let mut regs = vec![None; PReg::NUM_INDEX];
        let mut pregs = Vec::new();
        for bank in &banks {
            let at = bank.kind as usize;
            for (reg, number) in self.number(bank, &mut taken) {
                let preg = PReg::new(number, bank.kind);
                regs[preg.index()] = Some(reg);
                pregs.push((reg, preg));
                if self.scratch[at] == Some(reg) {
                    machine_env.scratch_by_class[at] = Some(preg);
                } else if bank.used.contains(&reg) && self.avoided.overlaps(reg) {
                    machine_env.non_preferred_regs_by_class[at].add(preg);
                } else if bank.used.contains(&reg) {
                    machine_env.preferred_regs_by_class[at].add(preg);
                }
            }
        }
        pregs.sort_unstable();
        Ok(Environment { machine_env, mode: self.mode, regs, pregs })
    }

    /// The class of `kind`, if one was given, checked by itself.
    fn bank(&self, kind: RegClass) -> Result<Option<Bank<F>>, Error<F>> {
        let class = self.classes[kind as usize];
        let scratch = self.scratch[kind as usize];
        if let Some(reg) = scratch
            && (!self.can_hold_a_value(reg) || !class.is_some_and(|class| class.contains(reg)))
        {
            return Err(Error::UnfitScratch(kind, reg));
        }
        let Some(class) = class else { return Ok(None) };
        if !class.is_allocatable() {
            return Err(Error::NotAllocatable(class));
        }
        if class.copy_cost().is_none() {
            return Err(Error::NotCopyable(class));
        }
        let is_free = |reg: &F::Reg| {
            self.can_hold_a_value(*reg)
                && !self.reserved.overlaps(*reg)
                && !self.scratch.iter().flatten().any(|scratch| reg.overlaps(*scratch))
        };
        let mut used: Vec<_> = class.order_in(self.mode).iter().copied().filter(is_free).collect();
        if used.is_empty() {
            return Err(Error::NothingToAllocate(class));
        }
        used.extend(scratch);
        if used.len() > limit(kind) {
            return Err(Error::TooManyRegisters { class, count: used.len(), limit: limit(kind) });
        }
        Ok(Some(Bank { kind, class, used }))
    }

    /// Whether the mode has `reg`, and all of it keeps what is written to it.
    fn can_hold_a_value(&self, reg: F::Reg) -> bool {
        existence::exists_in(reg, self.mode) && behaviour::writable(reg).is_full()
    }

    /// Numbers the used registers of `bank`, and as many other members as fit and overlap nothing
    /// `taken`. Those are added to it.
    fn number(&self, bank: &Bank<F>, taken: &mut UnitSet<F>) -> Vec<(F::Reg, usize)> {
        let mut slots = vec![None; limit(bank.kind)];
        let mut members = bank.used.clone();
        for &reg in bank.class.members() {
            if members.len() < slots.len() && !taken.overlaps(reg) {
                members.push(reg);
                taken.insert(reg);
            }
        }
        let mut displaced = Vec::new();
        for reg in members {
            match reg.encoding_in(self.mode).and_then(|code| slots.get_mut(code as usize)) {
                Some(slot @ None) => *slot = Some(reg),
                _ => displaced.push(reg),
            }
        }
        for (slot, reg) in slots.iter_mut().filter(|slot| slot.is_none()).zip(displaced) {
            *slot = Some(reg);
        }
        slots.into_iter().enumerate().filter_map(|(number, reg)| Some((reg?, number))).collect()
    }
}

/// How many registers of `kind` a `PReg` can number.
fn limit(kind: RegClass) -> usize {
    PReg::MAX + usize::from(PReg::new(PReg::MAX, kind) != PReg::invalid())
}
