//! Linear scan over values of mixed widths, with calls and spills. The same code allocates for ARM
//! and for AMDGPU, and a `State` then runs the result to check it. `regdef-alloc` is a real allocator.

use regdef::calls::{self, Convention, Needs, Scalar, Signature, Type};
use regdef::moves::{Mover, Place, Slot, Source, Spare, Transfer};
use regdef::prelude::*;
use regdef::{State, UnitSet};
use regdef_targets::{amdgpu, arm};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Value = usize;

/// All are live at once, and there is a call after every fifth.
const VALUES: usize = 40;
const SLOT_BYTES: usize = 16;

/// All that the allocator knows of a machine.
struct Target<F: RegisterFile> {
    /// What values are, in turn.
    kinds: [(F::Class, Type<'static>); 3],
    convention: Convention<F>,
    mover: Mover<F>,
    reserved: UnitSet<F>,
    scratch: F::Reg,
}

/// Allocates, and runs each instruction as soon as it is made.
struct Compiler<'a, F: RegisterFile> {
    target: &'a Target<F>,
    homes: Vec<Place<F>>,
    used: UnitSet<F>,
    state: State<F>,
    stack: [u8; VALUES * SLOT_BYTES],
}

impl<F: RegisterFile> Compiler<'_, F> {
    fn class(&self, value: Value) -> F::Class {
        self.target.kinds[value % 3].0
    }

    fn slot(&self, value: Value) -> Slot {
        Slot::new((value * SLOT_BYTES) as u32, self.class(value).bits() / 8)
    }

    fn bytes(&self, value: Value) -> Vec<u8> {
        (0..self.class(value).bits() as usize / 8).map(|at| (31 * value + at) as u8).collect()
    }

    fn residents(&self) -> Vec<(Value, F::Reg)> {
        let reg = |(value, home): (Value, &Place<F>)| Some((value, home.reg()?));
        self.homes.iter().enumerate().filter_map(reg).collect()
    }

    /// Gives the next value a register, by spilling the oldest values if it must.
    fn define(&mut self, value: Value) -> Result<()> {
        loop {
            let residents = self.residents();
            let taken = self.target.reserved | residents.iter().map(|(_, reg)| *reg).collect();
            if let Some(reg) = self.class(value).first_free_in(&taken, self.target.mover.mode()) {
                self.homes.push(reg.into());
                self.used.insert(reg);
                return Ok(self.state.write(reg, &self.bytes(value))?);
            }
            let &(oldest, _) = residents.first().ok_or("every register is reserved")?;
            self.copy(vec![], [oldest])?;
        }
    }

    /// Passes `values`, and in the same parallel copy spills what the call clobbers.
    fn call(&mut self, values: [Value; 3]) -> Result<()> {
        let convention = &self.target.convention;
        let mut pieces = Vec::new();
        let types = values.map(|value| self.target.kinds[value % 3].1);
        convention.place(&Signature::new(&types), |piece| pieces.push(piece))?;
        let mut transfers = Vec::new();
        let mut expected = Vec::new();
        for piece in pieces {
            let (calls::Passed::Argument(nth), calls::Place::Reg(reg)) = (piece.value, piece.place)
            else {
                return Err("three arguments should fit in registers".into());
            };
            let part = self.homes[values[nth]].part(piece.offset, piece.bytes).ok_or("no part")?;
            transfers.push(Transfer::new(reg, part));
            let bytes = &self.bytes(values[nth])[piece.offset as usize..][..piece.bytes as usize];
            expected.push((reg, bytes.to_vec()));
        }
        let clobbers = convention.clobbers(self.target.mover.mode());
        let doomed = self.residents().into_iter().filter(|(_, reg)| clobbers.overlaps(*reg));
        self.copy(transfers, doomed.map(|(value, _)| value))?;
        for (reg, bytes) in expected {
            assert_eq!(self.read(reg.into())?, bytes, "in {reg}");
        }
        let trashed = clobbers.covered_regs().into_iter().filter(|reg| reg.bits() <= 64);
        Ok(trashed.into_iter().try_for_each(|reg| self.state.set(reg, u128::MAX))?)
    }

    fn copy(
        &mut self,
        mut all: Vec<Transfer<F>>,
        spilled: impl IntoIterator<Item = Value>,
    ) -> Result<()> {
        for value in spilled {
            all.push(Transfer::new(self.slot(value), self.homes[value]));
            self.homes[value] = self.slot(value).into();
        }
        for step in
            self.target.mover.plan(&all, &Spare::NONE.with_scratch([self.target.scratch]))?
        {
            let old = self.read(step.dst.into())?;
            self.write(step.dst, &self.read(step.src)?)?;
            if let (true, Source::Reg(other)) = (step.by.is_swap(), step.src) {
                self.write(other.into(), &old)?;
            }
        }
        Ok(())
    }

    fn read(&self, src: Source<F>) -> Result<Vec<u8>> {
        Ok(match src {
            Source::Reg(reg) => {
                self.state.get(reg)?.to_le_bytes()[..reg.bits() as usize / 8].into()
            }
            Source::Slot(slot) => self.stack[slot.offset as usize..slot.end() as usize].into(),
            Source::Constant(_) => return Err("no constant was asked for".into()),
        })
    }

    fn write(&mut self, dst: Place<F>, bytes: &[u8]) -> Result<()> {
        match dst {
            Place::Reg(reg) => self.state.write(reg, bytes)?,
            Place::Slot(slot) => {
                self.stack[slot.offset as usize..][..bytes.len()].copy_from_slice(bytes)
            }
        }
        Ok(())
    }
}

fn compile_and_run<F: RegisterFile>(target: &Target<F>) -> Result<()> {
    let stack = [0; VALUES * SLOT_BYTES];
    let mut compiler =
        Compiler { target, homes: vec![], used: UnitSet::EMPTY, state: State::new(), stack };
    for value in 0..VALUES {
        compiler.define(value)?;
        if value % 5 == 4 {
            compiler.call([value, value - 3, value / 2])?;
        }
    }
    for (value, home) in compiler.homes.iter().enumerate() {
        assert_eq!(compiler.read((*home).into())?, compiler.bytes(value), "in {home}");
    }

    let mut needs = Needs::new(compiler.used);
    needs.calls = true;
    needs.slots = calls::Layout { bytes: stack.len() as u32, align: 4 };
    let frame = target.convention.frame(&needs, target.mover.mode())?;
    let saves = Vec::from_iter(frame.saves().map(|save| save.reg.to_string())).join(", ");
    println!(
        "{:?}: every value right; a frame of {} bytes saves {saves}",
        F::default(),
        frame.bytes
    );
    Ok(())
}

fn main() -> Result<()> {
    const QUAD: Type<'_> = Type::Vector(Scalar::F32, 4);
    use arm::Class::{DPR_VFP2, QPR, SPR};
    compile_and_run(&Target::<arm::Arm> {
        kinds: [(SPR, Type::F32), (DPR_VFP2, Type::F64), (QPR, QUAD)],
        convention: arm::abi::AAPCS_VFP,
        mover: Mover::new(arm::moves::all(arm::Mode::DEFAULT), arm::Mode::DEFAULT),
        reserved: [arm::Reg::Q15].into(),
        scratch: arm::Reg::Q15,
    })?;

    // A budget of 48 vector registers.
    use amdgpu::Class::{VGPR_32, VReg_64_Align2, VReg_128_Align2};
    let gfx90a: amdgpu::Subtarget = "gfx90a".parse()?;
    compile_and_run(&Target::<amdgpu::Amdgpu> {
        kinds: [(VGPR_32, Type::F32), (VReg_64_Align2, Type::F64), (VReg_128_Align2, QUAD)],
        convention: amdgpu::abi::FUNCTION_GFX90A,
        mover: Mover::new(amdgpu::moves::all(gfx90a), gfx90a.mode()),
        reserved: VGPR_32.members()[48..].into(),
        scratch: amdgpu::Reg::VGPR48,
    })
}
