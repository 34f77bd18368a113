//! What the allocator is told of a machine.

use crate::wave::{LaneMoves, Wave};
use alloc::vec::Vec;
use regdef::calls::{Convention, FramePointer, Stack};
use regdef::moves::{Mover, Step};
use regdef::roles::Role;
use regdef::{Enumerated, RegisterClass, RegisterFile, UnitSet};

/// The registers that may be allocated, and the instructions that move them.
///
/// A value gets a register of its class's allocation order that the mode has, that keeps all that
/// is written to it, that some move reaches, and that overlaps nothing reserved.
#[derive(Clone, Debug)]
#[must_use]
pub struct Machine<F: RegisterFile> {
    mover: Mover<F>,
    reserved: UnitSet<F>,
    /// What a function must save if it changes it.
    pub(crate) saved: UnitSet<F>,
    /// That part of it which is reserved and in no class, such as the control bits of `MXCSR`.
    controls: UnitSet<F>,
    pub(crate) frame_pointer: Option<F::Reg>,
    pub(crate) zero: Option<F::Reg>,
    /// The shape of the stack. No slot is aligned more than the stack is.
    pub(crate) stack: Stack,
    /// What only the loads and stores read implicitly: they find the slots through it.
    pub(crate) bases: UnitSet<F>,
    /// The setups of its instructions, each once.
    pub(crate) setups: Vec<Step<F>>,
    /// What a caller may leave with any value.
    pub(crate) unset_at_entry: UnitSet<F>,
    pub(crate) wave: Option<Wave<F>>,
    /// The storage that costs a wave, for each occupancy from the highest.
    pub(crate) levels: Vec<UnitSet<F>>,
}

impl<F: RegisterFile> Machine<F> {
    /// A machine with the moves and the mode of `mover`. Only the registers that have the
    /// [`Role`]s of stack pointer and program counter are reserved, and those that its instructions
    /// [read](regdef::moves::Instruction::reads) implicitly.
    pub fn new(mover: Mover<F>) -> Self {
        let [mut for_slots, mut for_others] = [UnitSet::EMPTY; 2];
        let mut setups = Vec::new();
        for by in mover.instructions() {
            let read = if by.has_slot() { &mut for_slots } else { &mut for_others };
            read.extend(by.reads(mover.mode()));
            setups.extend(by.setup().filter(|setup| !setups.contains(setup)));
        }
        let roles = [Role::StackPointer, Role::ProgramCounter].into_iter();
        let mut reserved = for_slots | for_others;
        reserved.extend(roles.filter_map(|role| role.reg_in::<F::Reg>(mover.mode())));
        Self {
            bases: for_slots - for_others,
            setups,
            wave: Wave::of(&mover),
            levels: Vec::new(),
            unset_at_entry: UnitSet::EMPTY,
            mover,
            reserved,
            saved: UnitSet::EMPTY,
            controls: UnitSet::EMPTY,
            frame_pointer: None,
            zero: None,
            stack: Stack::new(1, 16),
        }
    }

    /// The same machine, for functions that follow `convention`. What that reserves is reserved,
    /// what it has a callee save is taken last, and no slot is aligned more than the stack is,
    /// or lies in a callee's shadow space.
    ///
    /// On a stack that grows up, a function that calls has moved the stack pointer past its slots. So
    /// there the frame pointer is reserved too, and such a function's steps name it instead.
    pub fn with_convention(self, convention: &Convention<F>) -> Self {
        let saved = UnitSet::from(convention.saved);
        let (stack, unset_at_entry) = (convention.stack, convention.clobbers(self.mode()));
        let mut reserved = convention.reserved_units();
        reserved
            .extend(Role::FramePointer.reg_in::<F::Reg>(self.mode()).filter(|_| stack.grows_up));
        let is_control = |reg: &F::Reg| {
            reserved.covers(*reg)
                && !F::Class::all()
                    .iter()
                    .any(|class| class.is_allocatable() && class.contains(*reg))
        };
        let controls = convention.saved.iter().copied().filter(is_control).collect();
        Self { saved, controls, stack, unset_at_entry, ..self.with_reserved(reserved) }
    }

    /// The same machine, for functions that keep `reg` as their frame pointer. It is reserved and
    /// always [used](crate::Allocation::used), so the frame saves it if the convention asks.
    ///
    /// The loads and stores may go through it, unless the convention has it point at a frame record.
    pub fn with_frame_pointer(self, reg: F::Reg) -> Self {
        Self { frame_pointer: Some(reg), ..self.with_reserved([reg]) }
    }

    /// The same machine, on which `reg` always reads as zero. A use of the constant 0 gets it, or a
    /// part of it, if its class and its constraint allow.
    pub fn with_zero(self, reg: F::Reg) -> Self {
        Self { zero: Some(reg), ..self.with_reserved([reg]) }
    }

    /// The same machine, on which `regs` are reserved too.
    pub fn with_reserved(self, regs: impl Into<UnitSet<F>>) -> Self {
        Self { reserved: self.reserved | regs.into(), ..self }
    }

    /// The same machine, on which all but the first `count` members of `class` are reserved too.
    pub fn with_budget(self, class: F::Class, count: usize) -> Self {
        let (kept, rest) = class.members().split_at(count.min(class.members().len()));
        self.with_reserved(UnitSet::from(rest) - UnitSet::from(kept))
    }

    /// The same machine, on which a function does better the fewer registers it takes, as a GPU then
    /// runs more waves. Each of `levels` is the storage that would cost it one occupancy, from the
    /// highest down. It takes some of that only to avoid a spill.
    pub fn with_occupancy(self, levels: impl IntoIterator<Item = UnitSet<F>>) -> Self {
        let mut levels = Vec::from_iter(levels);
        levels.dedup();
        Self { levels, ..self }
    }

    /// What a function must save because an instruction has `clobbers`. A call leaves the controls
    /// alone, though its clobbers may have been made as all but a list of callee-saved registers.
    pub(crate) fn to_save_for(
        &self,
        clobbers: &UnitSet<F>,
        allocatable: &UnitSet<F>,
    ) -> UnitSet<F> {
        let to_save = *clobbers & self.saved;
        let is_call = || (self.unset_at_entry & *allocatable).is_subset(clobbers);
        if to_save.intersects(&self.controls) && is_call() {
            to_save - self.controls
        } else {
            to_save
        }
    }

    /// What a function that has `used` does with the register that has the role of frame pointer.
    pub(crate) fn use_of_frame_pointer(&self, used: &UnitSet<F>) -> FramePointer {
        match Role::FramePointer.reg_in::<F::Reg>(self.mode()) {
            Some(reg) if self.frame_pointer == Some(reg) => FramePointer::Kept,
            Some(reg) if used.overlaps(reg) && !self.reserved.covers(reg) => {
                FramePointer::Allocated
            }
            _ => FramePointer::Optional,
        }
    }

    pub(crate) fn mask(&self) -> Option<&UnitSet<F>> {
        self.wave.as_ref().map(|wave| &wave.mask)
    }

    pub(crate) fn lanes(&self) -> Option<LaneMoves<F>> {
        self.wave.as_ref()?.lanes
    }

    /// Whether an instruction with `clobbers` is taken for a call. One that writes the mask, and no
    /// vector register, is not.
    pub(crate) fn is_call(&self, clobbers: &UnitSet<F>) -> bool {
        let Some(wave) = &self.wave else { return true };
        !clobbers.intersects(&wave.mask) || clobbers.intersects(&wave.vector)
    }

    /// The planner of its moves.
    pub fn mover(&self) -> &Mover<F> {
        &self.mover
    }

    /// The mode that it allocates for.
    pub fn mode(&self) -> F::Mode {
        self.mover.mode()
    }

    /// The storage that only a [fixed](crate::Operand::fixed) operand gets.
    pub fn reserved(&self) -> &UnitSet<F> {
        &self.reserved
    }
}
