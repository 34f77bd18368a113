//! A model of a whole AMDGPU wave. It shares no code with the allocator or its checker.
//!
//! It runs a function on its values, and beside that its allocation on registers with a cell for each
//! lane. Each use must find in the registers what the values say, in every active lane. The mask and the
//! steps have their real meaning. Any other instruction writes a hash of its inputs.

use regdef::moves::{Place, Source, Step};
use regdef_alloc::{Allocation, Block, Edit, Function, Inst, Kind, Operand, Value};
use regdef_targets::amdgpu::{self, Amdgpu, Reg, SubIdx, Wave};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

/// A function may loop for ever.
const MOST_BLOCKS: usize = 400;

/// What a plain instruction does.
#[derive(Clone, Copy)]
pub enum Meaning {
    Hash,
    /// It defines a bit for each active lane.
    Compare,
    /// It defines this function of two masks.
    Logic(fn(u64, u64) -> u64, [Input; 2]),
    /// That is the new mask. If it defines a value, that is the old one.
    SetMask(fn(u64, u64) -> u64, [Input; 2]),
}

#[derive(Clone, Copy)]
pub enum Input {
    Mask,
    Operand(usize),
}

/// Sixteen bits in each lane. A scalar has the same in all.
type Cell<T> = [T; 64];

/// `None` is what nothing has defined.
type Cells = Vec<Cell<Option<u16>>>;

pub struct Kernel<'a> {
    pub function: &'a dyn Function<Amdgpu>,
    pub meaning: &'a dyn Fn(Inst) -> Meaning,
    pub wave: Wave,
}

struct Run<'a> {
    kernel: &'a Kernel<'a>,
    allocation: &'a Allocation<Amdgpu>,
    /// The registers of 32 bits that it uses.
    used: &'a [Reg],
    values: HashMap<Value, Cells>,
    /// By the address of their lowest bit, over 16. The stack's follow the registers'.
    storage: HashMap<u64, Cell<u16>>,
    mask: u64,
    /// The lanes that wait for each block.
    waiting: HashMap<Block, u64>,
    hash: u64,
}

fn mix(hash: u64, word: u64) -> u64 {
    (hash ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

static DWORDS: LazyLock<Vec<Reg>> =
    LazyLock::new(|| Reg::all().iter().copied().filter(|reg| reg.bits() == 32).collect());

fn lanes(mask: u64) -> impl Iterator<Item = usize> {
    (0..64).filter(move |lane| mask >> lane & 1 == 1)
}

fn is_vector(reg: Reg) -> bool {
    reg.is(amdgpu::Kind::Vector)
}

fn cells_of(part: Option<SubIdx>, len: usize) -> Range<usize> {
    let span = |idx: SubIdx| (idx.offset().unwrap() as usize / 16, idx.bits() as usize / 16);
    part.map(span).map_or(0..len, |(start, len)| start..start + len)
}

fn addresses(place: Source<Amdgpu>) -> Vec<u64> {
    match place {
        Source::Reg(reg) => {
            reg.storage().flat_map(|bits| bits.step_by(16)).map(|bit| u64::from(bit / 16)).collect()
        }
        Source::Slot(slot) => {
            (u64::from(slot.offset) / 2..slot.end() / 2).map(|at| 1 << 32 | at).collect()
        }
        Source::Constant(_) => Vec::new(),
    }
}

impl Kernel<'_> {
    /// The first instruction at which some lane of `allocation` reads a wrong value.
    pub fn first_difference(&self, allocation: &Allocation<Amdgpu>, seed: u64) -> Option<Inst> {
        let all = u64::MAX >> (64 - self.wave.lanes());
        let mask = if seed.is_multiple_of(3) { all } else { (mix(seed, 0) | 2) & all };
        let (values, storage, waiting) = Default::default();
        let used =
            &Vec::from_iter(DWORDS.iter().copied().filter(|reg| allocation.used().overlaps(*reg)));
        Run { kernel: self, allocation, used, values, storage, mask, waiting, hash: seed }
            .run()
            .err()
    }
}

impl Run<'_> {
    fn run(&mut self) -> Result<(), Inst> {
        let function = self.kernel.function;
        let mut block = Block(0);
        for _ in 0..MOST_BLOCKS {
            let (mut arrived, mut before) = (self.waiting.remove(&block).unwrap_or(0), self.mask);
            for inst in function.insts(block) {
                self.allocation.edits(inst).for_each(|edit| self.edit(edit));
                before = self.mask;
                match function.kind(inst) {
                    Kind::Plain => self.plain(inst)?,
                    _ => self.evaluate(inst, self.mask | arrived),
                }
                if self.sets_mask(inst) && arrived != 0 {
                    assert_eq!(
                        self.mask,
                        before | std::mem::take(&mut arrived),
                        "{inst} should rejoin"
                    );
                }
            }
            let successors = function.successors(block);
            let nth = match function.waiting_successor(block) {
                Some(waiting) => {
                    self.leave_waiting(block, waiting, before & !self.mask);
                    if self.mask == 0 { waiting } else { 1 - waiting }
                }
                None if successors.is_empty() => break,
                None => (self.hash >> 8) as usize % successors.len(),
            };
            self.pass(block, nth, self.mask, true);
            block = successors[nth];
        }
        Ok(())
    }

    fn sets_mask(&self, inst: Inst) -> bool {
        matches!((self.kernel.meaning)(inst), Meaning::SetMask(..))
    }

    /// Takes the lanes `off` along their edge, as far as the block that switches them on.
    fn leave_waiting(&mut self, block: Block, nth: usize, off: u64) {
        let function = self.kernel.function;
        let mut to = function.successors(block)[nth];
        self.pass(block, nth, off, false);
        if let [next] = *function.successors(to)
            && !function.insts(to).any(|inst| self.sets_mask(inst))
        {
            for inst in function.insts(to).filter(|inst| function.kind(*inst) != Kind::Plain) {
                self.evaluate(inst, off);
            }
            self.pass(to, 0, off, false);
            to = next;
        }
        *self.waiting.entry(to).or_default() |= off;
    }

    fn has_lanes(&self, value: Value) -> bool {
        is_vector(self.kernel.function.class(value).members()[0])
    }

    fn len(&self, value: Value) -> usize {
        self.kernel.function.class(value).bits() as usize / 16
    }

    fn value(&self, value: Value, part: Option<SubIdx>) -> Cells {
        let range = cells_of(part, self.len(value));
        self.values.get(&value).map_or(vec![[None; 64]; range.len()], |cells| cells[range].to_vec())
    }

    /// A scalar takes what the first lane of `mask` has.
    fn set_value(&mut self, value: Value, cells: &Cells, mask: u64) {
        let (has_lanes, len) = (self.has_lanes(value), self.len(value));
        let own = self.values.entry(value).or_insert_with(|| vec![[None; 64]; len]);
        for (own, given) in own.iter_mut().zip(cells) {
            match has_lanes {
                true => lanes(mask).for_each(|lane| own[lane] = given[lane]),
                false => *own = [given[mask.trailing_zeros() as usize % 64]; 64],
            }
        }
    }

    /// Gives the parameters their arguments in the lanes of `mask`, and in the scalars if `is_wave`.
    fn pass(&mut self, block: Block, nth: usize, mask: u64, is_wave: bool) {
        let function = self.kernel.function;
        let passed = Vec::from_iter(
            function.arguments(block, nth).iter().map(|value| self.value(*value, None)),
        );
        for (&param, cells) in function.params(function.successors(block)[nth]).iter().zip(passed) {
            if is_wave || self.has_lanes(param) {
                self.set_value(param, &cells, mask);
            }
        }
    }

    /// What a constant or a rematerialisable instruction gives.
    fn made_by(&self, inst: Inst) -> Cells {
        let function = self.kernel.function;
        let cell = |at: usize| match function.kind(inst) {
            Kind::Constant(bits) => bits.unbounded_shr(16 * at as u32) as u16,
            _ => mix(inst.0.into(), at as u64) as u16,
        };
        (0..self.len(function.operands(inst)[0].value)).map(|at| [Some(cell(at)); 64]).collect()
    }

    /// Does an instruction that the allocator carries out, on the values alone.
    fn evaluate(&mut self, inst: Inst, mask: u64) {
        let (def, uses) = self.kernel.function.operands(inst).split_first().unwrap();
        let mut cells = vec![[None; 64]; self.len(def.value)];
        if self.kernel.function.kind(inst) != Kind::Copy {
            cells = self.made_by(inst);
        }
        for source in uses {
            let at = cells_of(source.at, cells.len());
            cells[at]
                .iter_mut()
                .zip(self.value(source.value, source.part))
                .for_each(|(cell, given)| *cell = given);
        }
        self.set_value(def.value, &cells, mask);
    }

    fn cell(&mut self, address: u64) -> &mut Cell<u16> {
        self.storage
            .entry(address)
            .or_insert_with(|| std::array::from_fn(|lane| mix(address, lane as u64) as u16))
    }

    fn read(&mut self, place: Source<Amdgpu>, len: usize) -> Vec<Cell<u16>> {
        match place {
            Source::Constant(bits) => {
                (0..len as u32).map(|at| [bits.unbounded_shr(16 * at) as u16; 64]).collect()
            }
            _ => {
                addresses(place).into_iter().take(len).map(|address| *self.cell(address)).collect()
            }
        }
    }

    /// Writes the lanes of `mask`, or all of a scalar.
    fn write(
        &mut self,
        place: Place<Amdgpu>,
        cells: impl IntoIterator<Item = Cell<u16>>,
        mask: u64,
    ) {
        let mask = if place.reg().is_none_or(is_vector) { mask } else { u64::MAX };
        for (address, given) in addresses(place.into()).into_iter().zip(cells) {
            let cell = self.cell(address);
            lanes(mask).for_each(|lane| cell[lane] = given[lane]);
        }
    }

    fn write_value(&mut self, place: Place<Amdgpu>, cells: &[Cell<Option<u16>>]) {
        self.write(place, cells.iter().map(|cell| cell.map(Option::unwrap_or_default)), self.mask);
    }

    fn edit(&mut self, edit: Edit<Amdgpu>) {
        match edit {
            Edit::Step(step) => self.step(&step),
            Edit::Rematerialise { inst, reg } => self.write_value(reg.into(), &self.made_by(inst)),
            other => unreachable!("{other:?}"),
        }
    }

    /// It goes by the step's text, and not by what its instruction is said to do.
    fn step(&mut self, step: &Step<Amdgpu>) {
        let text = step.to_string();
        let lane = || text.rsplit(' ').next().unwrap().parse::<usize>().unwrap();
        let mnemonic = step.by.mnemonic();
        let is_half = ["short", "16", "sdwa"].iter().any(|suffix| mnemonic.ends_with(suffix));
        let len = if is_half { 1 } else { addresses(step.dst.into()).len() };
        let address = Source::Constant(step.slot().map_or(0, |slot| slot.offset.into()));
        let mut cells = self.read(if step.by.is_address() { address } else { step.src }, len);
        let mut mask = self.mask;
        match mnemonic {
            "v_writelane_b32" => mask = 1 << lane(),
            "v_readlane_b32" => cells.iter_mut().for_each(|cell| *cell = [cell[lane()]; 64]),
            "v_readfirstlane_b32" => cells
                .iter_mut()
                .for_each(|cell| *cell = [cell[mask.trailing_zeros() as usize % 64]; 64]),
            "v_swap_b32" => {
                let other = self.read(step.dst.into(), len);
                self.write(step.src.place().unwrap(), other, mask);
            }
            // A load of a half clears the other.
            _ if is_half => cells.push([0; 64]),
            _ => {}
        }
        self.write(step.dst, cells, mask);
    }

    fn plain(&mut self, inst: Inst) -> Result<(), Inst> {
        let function = self.kernel.function;
        let operands = Vec::from_iter(
            function.operands(inst).iter().copied().zip(self.allocation.places(inst)),
        );
        let mut hashes = [mix(self.hash, inst.0.into()); 64];
        for (operand, place) in operands.iter().filter(|(operand, _)| !operand.is_def()) {
            let wanted = self.value(operand.value, operand.part);
            let mask = if self.has_lanes(operand.value) { self.mask } else { u64::MAX };
            for (wanted, found) in wanted.iter().zip(self.read((*place).into(), wanted.len())) {
                for lane in lanes(mask) {
                    let Some(bits) = wanted[lane] else { continue };
                    if bits != found[lane] {
                        return Err(inst);
                    }
                    hashes[lane] = mix(hashes[lane], bits.into());
                }
            }
        }
        self.hash = lanes(self.mask).fold(hashes[0], |all, lane| mix(all, hashes[lane]));
        if let Some(clobbers) = function.clobbers(inst) {
            for &reg in self.used.iter().filter(|reg| clobbers.overlaps(**reg)) {
                self.write(reg.into(), [[0xdead; 64]; 2], self.mask);
            }
        }
        let result = self.result(inst);
        for (at, (def, place)) in
            operands.iter().enumerate().filter(|(_, (operand, _))| operand.is_def())
        {
            self.define(def, *place, result, &hashes.map(|hash| mix(hash, at as u64)));
        }
        Ok(())
    }

    /// The mask that `inst` defines, if it has a meaning. It also sets the wave's own.
    fn result(&mut self, inst: Inst) -> Option<u64> {
        let input = |input: Input| match input {
            Input::Mask => self.mask,
            Input::Operand(at) => {
                let operand = self.kernel.function.operands(inst)[at];
                let cells = self.value(operand.value, operand.part);
                cells.iter().rev().fold(0, |all, cell| all << 16 | u64::from(cell[0].unwrap_or(0)))
            }
        };
        let all = u64::MAX >> (64 - self.kernel.wave.lanes());
        match (self.kernel.meaning)(inst) {
            Meaning::Hash => None,
            // Often all the lanes agree.
            Meaning::Compare => Some(
                self.mask
                    & [0, all, self.hash, self.hash, self.hash][(self.hash >> 8) as usize % 5],
            ),
            Meaning::Logic(logic, [a, b]) => Some(logic(input(a), input(b)) & all),
            Meaning::SetMask(logic, [a, b]) => {
                let new = logic(input(a), input(b)) & all;
                Some(std::mem::replace(&mut self.mask, new))
            }
        }
    }

    fn define(
        &mut self,
        def: &Operand<Amdgpu>,
        place: Place<Amdgpu>,
        result: Option<u64>,
        hashes: &Cell<u64>,
    ) {
        let cell = |at: usize| match (result, self.has_lanes(def.value)) {
            (Some(mask), false) => [Some(mask.unbounded_shr(16 * at as u32) as u16); 64],
            (None, false) => [Some(mix(self.hash ^ hashes[0], at as u64) as u16); 64],
            (_, true) => {
                std::array::from_fn(|lane| Some(mix(hashes[lane], (64 * at + lane) as u64) as u16))
            }
        };
        assert!(def.part.is_none(), "the model has no definitions of parts");
        let cells = Vec::from_iter((0..self.len(def.value)).map(cell));
        self.set_value(def.value, &cells, self.mask);
        self.write_value(place, &cells);
    }
}
