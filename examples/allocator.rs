//! Linear scan over values of mixed widths, with calls and spills. The same code allocates for ARM
//! and for AMDGPU, and a `State` then runs the result to check it.

use regdef::prelude::*;
use regdef::{Copier, Move, Pressure, RegSet, State, Step, UnitSet, split};
use regdef_targets::{amdgpu, arm};
use std::collections::{BTreeMap, HashMap};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Value = usize;

/// All that the allocator knows of a machine.
struct Target<F: RegisterFile> {
    /// The classes that values take in turn.
    classes: Vec<F::Class>,
    /// What one instruction can move, store or load.
    movable: Vec<F::Class>,
    arguments: UnitSet<F>,
    preserved: UnitSet<F>,
    reserved: UnitSet<F>,
    /// One of the reserved registers.
    scratch: F::Reg,
}

impl<F: RegisterFile> Target<F> {
    fn class(&self, value: Value) -> F::Class {
        self.classes[value % self.classes.len()]
    }
}

/// An instruction before allocation.
#[derive(PartialEq)]
enum Op {
    Define(Value),
    Use(Value),
    Call,
    Pass([Value; 2]),
}

/// An instruction after it. An address is a spill slot and an offset.
enum Inst<R> {
    Define(R, Value),
    Use(R, Value),
    Call,
    Move { dst: R, src: R },
    Store(R, (Value, u32)),
    Load(R, (Value, u32)),
}

struct Allocator<'a, F: RegisterFile> {
    target: &'a Target<F>,
    /// The current instruction, and those after it.
    rest: &'a [Op],
    /// What a call may change.
    clobbered: UnitSet<F>,
    homes: BTreeMap<Value, F::Reg>,
    code: Vec<Inst<F::Reg>>,
}

impl<F: RegisterFile> Allocator<'_, F> {
    fn run(mut self) -> Result<Vec<Inst<F::Reg>>> {
        while let [op, rest @ ..] = self.rest {
            match *op {
                Op::Define(value) => {
                    let reg = self.assign(value)?;
                    self.code.push(Inst::Define(reg, value));
                }
                Op::Use(value) => {
                    let reg = self.fetch(value)?;
                    self.code.push(Inst::Use(reg, value));
                }
                Op::Pass(values) => self.pass(values)?,
                Op::Call => self.code.push(Inst::Call),
            }
            self.rest = rest;
            self.homes.retain(|value, _| next_use(rest, *value).is_some());
        }
        Ok(self.code)
    }

    /// Finds `value` a register, by spilling the values that are needed last if it must.
    fn assign(&mut self, value: Value) -> Result<F::Reg> {
        let class = self.target.class(value);
        let until_use = &self.rest[..next_use(self.rest, value).unwrap_or(0)];
        loop {
            let taken = self.target.reserved | self.homes.values().copied().collect();
            let safe = class
                .first_free(&(taken | self.clobbered))
                .filter(|_| until_use.contains(&Op::Call));
            if let Some(reg) = safe.or_else(|| class.first_free(&taken)) {
                self.homes.insert(value, reg);
                return Ok(reg);
            }
            let victim = self.homes.keys().max_by_key(|value| next_use(self.rest, **value));
            self.spill(*victim.ok_or("every register is reserved")?)?;
        }
    }

    fn spill(&mut self, value: Value) -> Result<()> {
        let reg = self.homes.remove(&value).ok_or("the value has no register")?;
        let pieces = split(reg, &self.target.movable)?;
        self.code.extend(pieces.map(|piece| Inst::Store(piece.reg, (value, piece.offset))));
        Ok(())
    }

    /// The register of `value`, which is reloaded if it was spilled.
    fn fetch(&mut self, value: Value) -> Result<F::Reg> {
        if let Some(reg) = self.homes.get(&value) {
            return Ok(*reg);
        }
        // The new register may split differently from the old, but the slot's layout is the same.
        let reg = self.assign(value)?;
        let pieces = split(reg, &self.target.movable)?;
        self.code.extend(pieces.map(|piece| Inst::Load(piece.reg, (value, piece.offset))));
        Ok(reg)
    }

    /// Spills what the coming call clobbers, and puts `values` in the argument registers.
    fn pass(&mut self, values: [Value; 2]) -> Result<()> {
        let target = self.target;
        let mut copies = Vec::new();
        let mut taken = !target.arguments | target.reserved;
        for value in values {
            let dst = target.class(value).first_free(&taken).ok_or("too many arguments")?;
            taken.insert(dst);
            copies.push((dst, self.fetch(value)?));
        }
        for (value, reg) in self.homes.clone() {
            if self.clobbered.overlaps(reg) && next_use(&self.rest[1..], value).is_some() {
                self.spill(value)?;
            }
        }
        let moves: Vec<_> = target.movable.iter().map(|class| Move::within(*class)).collect();
        for step in Copier::new(&moves).with_scratch(&[target.scratch]).parallel_copy(&copies)? {
            let Step::Move { dst, src, .. } = step else { unreachable!("no swap was offered") };
            self.code.push(Inst::Move { dst, src });
        }
        self.code.extend(copies.iter().zip(values).map(|(copy, value)| Inst::Use(copy.0, value)));
        Ok(())
    }
}

fn next_use(ops: &[Op], value: Value) -> Option<usize> {
    ops.iter()
        .position(|op| *op == Op::Use(value) || matches!(op, Op::Pass(all) if all.contains(&value)))
}

/// Runs `code`, and checks that every use finds the bytes of its value.
fn execute<F: RegisterFile>(code: &[Inst<F::Reg>], target: &Target<F>) -> Result<()> {
    let size = |reg: F::Reg| reg.bits().div_ceil(8) as usize;
    let bytes_of =
        |reg, value| (0..size(reg)).map(|at| (31 * value + at) as u8).collect::<Vec<_>>();
    let read = |state: &State<F>, reg| {
        let mut bytes = vec![0; size(reg)];
        state.read(reg, &mut bytes).map(|()| bytes)
    };
    let used: RegSet<F> =
        target.movable.iter().flat_map(|class| class.members()).copied().collect();
    let trashed = used & target.preserved.clobbered_units().covered_regs();
    let mut state = State::<F>::new();
    let mut stack = HashMap::new();
    for inst in code {
        match *inst {
            Inst::Define(reg, value) => state.write(reg, &bytes_of(reg, value))?,
            Inst::Use(reg, value) => {
                assert_eq!(read(&state, reg)?, bytes_of(reg, value), "in {reg}")
            }
            Inst::Call => {
                trashed.iter().try_for_each(|reg| state.write(reg, &vec![!0; size(reg)]))?
            }
            Inst::Move { dst, src } => state.write(dst, &read(&state, src)?)?,
            Inst::Store(reg, (slot, offset)) => {
                stack.extend((offset..).map(|at| (slot, at)).zip(read(&state, reg)?));
            }
            Inst::Load(reg, (slot, offset)) => {
                let bytes = (offset..).take(size(reg)).map(|at| stack[&(slot, at)]);
                state.write(reg, &bytes.collect::<Vec<_>>())?;
            }
        }
    }
    Ok(())
}

fn compile_and_run<F: RegisterFile>(target: &Target<F>) -> Result<()> {
    // 40 values, all live at once, with a call after every fifth.
    let mut ops = Vec::new();
    let mut pressure = Pressure::new(&target.reserved);
    for value in 0..40 {
        ops.push(Op::Define(value));
        pressure.add_value(target.class(value));
        if value % 5 == 4 {
            ops.extend([Op::Pass([value, value / 2]), Op::Call]);
        }
    }
    ops.extend((0..40).map(|turn| Op::Use(turn * 7 % 40)));

    let clobbered = target.preserved.clobbered_units();
    let homes = BTreeMap::new();
    let code = Allocator { target, rest: &ops, clobbered, homes, code: Vec::new() }.run()?;
    execute(&code, target)?;

    let set =
        target.class(0).pressure_sets().min_by_key(|set| pressure.limit(*set)).ok_or("no set")?;
    let stores = code.iter().filter(|inst| matches!(inst, Inst::Store(..))).count();
    let file = F::default();
    let wanted = pressure.peak(set);
    let limit = pressure.limit(set);
    println!(
        "{file:?}: {wanted} units wanted of {limit} in {set:?}; {stores} stores; every use right"
    );
    assert!(wanted > limit && stores > 0, "the program should be large enough to spill");
    Ok(())
}

fn main() -> Result<()> {
    use arm::Class::{DPR, DTriple, QPR, SPR};
    compile_and_run(&Target::<arm::Arm> {
        classes: vec![DPR, SPR, QPR, DTriple],
        movable: vec![QPR, DPR, SPR],
        arguments: arm::Set::FloatArguments.members().into(),
        preserved: arm::Set::CalleeSaved.members().into(),
        reserved: [arm::Reg::D7].into(),
        scratch: arm::Reg::D7,
    })?;

    // A budget of 48 vector registers.
    use amdgpu::Class::{VGPR_32, VReg_64, VReg_64_Align2, VReg_96, VReg_256};
    let vgprs = VGPR_32.members();
    compile_and_run(&Target::<amdgpu::Amdgpu> {
        classes: vec![VGPR_32, VReg_96, VReg_64, VReg_256],
        movable: vec![VReg_64_Align2, VGPR_32],
        arguments: vgprs[..32].into(),
        preserved: amdgpu::Set::CalleeSaved.members().into(),
        reserved: vgprs[48..].into(),
        scratch: vgprs[48],
    })
}
