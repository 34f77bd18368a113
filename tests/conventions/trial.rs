//! One call between compiled code and code that does only what a convention says.
//!
//! Every byte starts random, so a value arrives only if it is put in the right place.

use crate::memory::{self, BASE, Slot, Slots, leaves};
use regdef::behaviour::{self, Write};
use regdef::calls::{Call, Convention, Passed, Piece, Place, Signature};
use regdef::prelude::*;
use std::ops::Range;

/// The registers that a program loads and stores, and where each is among them.
pub struct Observed<F: RegisterFile>(pub Vec<(F::Reg, Range<usize>)>);

impl<F: RegisterFile> Observed<F> {
    pub fn new(regs: impl Iterator<Item = F::Reg>) -> Self {
        let mut end = 0usize;
        let slots = Vec::from_iter(regs.map(|reg| {
            let bytes = reg.bits() as usize / 8;
            let start = end.next_multiple_of(bytes.next_power_of_two());
            end = start + bytes;
            (reg, start..end)
        }));
        assert!(end <= memory::REGS_BYTES);
        Self(slots)
    }

    /// From the first byte of `reg` to the end of the observed register that has it.
    fn find(&self, reg: F::Reg) -> Range<usize> {
        let first = reg.storage().flatten().next().unwrap();
        let found = self.0.iter().filter(|(it, _)| it.overlaps(reg)).find_map(|(it, slot)| {
            let bit = it.storage().flatten().position(|address| address == first)?;
            Some(slot.start + bit / 8..slot.end)
        });
        found.unwrap_or_else(|| panic!("{reg:?} is not observed"))
    }

    /// For each byte, whether a call under `convention` keeps it.
    pub fn kept(&self, convention: &Convention<F>) -> Vec<bool> {
        let clobbers = convention.clobbers(FileMode::DEFAULT);
        let mut kept = vec![false; memory::REGS_BYTES];
        let parts = self.0.iter().flat_map(|(reg, _)| reg.sub_regs().map(|it| it.1).chain([*reg]));
        for part in parts.filter(|part| !clobbers.overlaps(*part)) {
            kept[self.find(part).start..][..part.bits() as usize / 8].fill(true);
        }
        kept
    }
}

/// Where registers and stack arguments are in the memory.
#[derive(Clone, Copy)]
struct Site {
    regs: usize,
    stack: usize,
}

const ENTRY: Site = Site { regs: memory::REGS_IN, stack: memory::SP };
const EXIT: Site = Site { regs: memory::REGS_OUT, stack: memory::SP };
const REPLY: Site = Site { regs: memory::REGS_REPLY, stack: memory::SP };

pub type Verdict = Result<(), String>;

pub struct Trial<'a, F: RegisterFile> {
    convention: &'a Convention<F>,
    observed: &'a Observed<F>,
    slots: Slots<'static>,
    pieces: Vec<Piece<F>>,
    call: Call<F>,
    pub memory: Vec<u8>,
}

impl<'a, F: RegisterFile> Trial<'a, F> {
    pub fn new(
        convention: &'a Convention<F>,
        observed: &'a Observed<F>,
        signature: &Signature<'static>,
        noise: &[u8],
    ) -> Self {
        let mut pieces = Vec::new();
        let call = convention.place(signature, |piece| pieces.push(piece)).unwrap();
        let slots = Slots::new(&convention.types, signature);
        Self { convention, observed, slots, pieces, call, memory: noise[..memory::END].to_vec() }
    }

    /// Puts the arguments where compiled code should find them.
    pub fn prepare_as_caller(&mut self) {
        self.memory.copy_within(memory::SENT..memory::RECEIVED, memory::COPIES);
        self.memory[memory::COPIES..][..self.slots.result.map_or(0, |it| it.bytes)].fill(0);
        for piece in self.pieces.clone().iter().filter(|piece| piece.value != Passed::Result) {
            self.put(piece, ENTRY);
        }
        if let Some(floats) = self.call.float_count {
            self.memory[ENTRY.regs + self.observed.find(floats.reg).start] = floats.count as u8;
        }
    }

    pub fn judge_as_caller(&self, after: &[u8], kept: &[bool]) -> Verdict {
        self.slots.arguments.iter().try_for_each(|slot| self.was_received(slot, after))?;
        if let Some(slot) = &self.slots.result {
            self.is_at(slot, Passed::Result, after, EXIT)?;
        }
        if self.pieces.iter().any(|piece| piece.value == Passed::ResultAddress) {
            let returned = self.call.returned_address.map(|reg| self.observed.find(reg).start);
            let is_right =
                returned.is_none_or(|at| word(after, EXIT.regs + at) == BASE + memory::COPIES);
            ensure(is_right, || "the result's address is not given back".into())?;
        }
        let is_lost =
            |at: &usize| kept[*at] && after[EXIT.regs + at] != self.memory[ENTRY.regs + at];
        let lost = self.observed.0.iter().find(|(_, slot)| slot.clone().any(|at| is_lost(&at)));
        ensure(lost.is_none(), || format!("{lost:?} is not kept"))?;
        // On a stack that grows up, that is the callee's own.
        let beyond = memory::SP + self.call.stack_bytes as usize..memory::STACK_END;
        let is_intact =
            self.convention.stack.grows_up || after[beyond.clone()] == self.memory[beyond];
        ensure(is_intact, || "the callee writes beyond its arguments".into())
    }

    /// Has the probe put the result where compiled code should find it.
    pub fn prepare_as_callee(&mut self, kept: &[bool]) {
        for (flag, is_kept) in self.memory[memory::REGS_KEPT..].iter_mut().zip(kept) {
            *flag = u8::from(*is_kept);
        }
        self.set_word(memory::RESULT_BYTES, 0);
        for piece in &self.pieces.clone() {
            if piece.value == Passed::Result {
                self.put(piece, REPLY);
            } else if let (Passed::ResultAddress, Place::Reg(reg)) = (piece.value, piece.place) {
                let returned = self.call.returned_address;
                let returned = returned.map(|reg| REPLY.regs + self.observed.find(reg).start);
                self.set_word(memory::RESULT_BYTES, self.slot(piece.value).bytes);
                self.set_word(
                    memory::RESULT_ADDRESS_AT,
                    memory::REGS_SEEN + self.observed.find(reg).start,
                );
                self.set_word(memory::RETURNED_ADDRESS_AT, returned.unwrap_or(0));
            }
        }
    }

    pub fn judge_as_callee(&self, after: &[u8]) -> Verdict {
        let sp = word(after, memory::PROBE_SP);
        ensure(sp.is_multiple_of(self.call.stack_align as usize), || format!("sp is {sp:#x}"))?;
        let site = Site { regs: memory::REGS_SEEN, stack: seen(sp - BASE) };
        for (index, slot) in self.slots.arguments.iter().enumerate() {
            self.is_at(slot, Passed::Argument(index), after, site)?;
        }
        if let Some(floats) = self.call.float_count {
            let count = after[site.regs + self.observed.find(floats.reg).start];
            ensure(u32::from(count) == floats.count, || format!("{} is {count}", floats.reg))?;
        }
        self.slots.result.iter().try_for_each(|slot| self.was_received(slot, after))
    }

    /// Whether every value has got from one compiled function to another.
    pub fn judge_as_bystander(&self, after: &[u8]) -> Verdict {
        let mut slots = self.slots.arguments.iter().chain(&self.slots.result);
        slots.try_for_each(|slot| self.was_received(slot, after))
    }

    pub fn set_word(&mut self, at: usize, value: usize) {
        self.memory[at..][..4].copy_from_slice(&(value as u32).to_le_bytes());
    }

    fn slot(&self, value: Passed) -> Slot<'static> {
        match value {
            Passed::Argument(index) | Passed::ArgumentAddress(index) => self.slots.arguments[index],
            Passed::Result | Passed::ResultAddress => self.slots.result.unwrap(),
        }
    }

    fn put(&mut self, piece: &Piece<F>, site: Site) {
        let slot = self.slot(piece.value);
        let address = ((BASE + memory::COPIES + slot.offset) as u64).to_le_bytes();
        let whole =
            if is_address(piece) { &address } else { &self.memory[memory::SENT + slot.offset..] };
        let mut bytes = whole[piece.offset as usize..][..piece.bytes as usize].to_vec();
        bytes.extend(self.above(piece, &bytes));
        for at in self.places(piece, site) {
            self.memory[at..][..bytes.len()].copy_from_slice(&bytes);
        }
    }

    fn places(&self, piece: &Piece<F>, site: Site) -> Vec<usize> {
        let places = [piece.place].into_iter().chain(piece.mirror.map(Place::Reg));
        Vec::from_iter(places.map(|place| match place {
            Place::Reg(reg) => site.regs + self.observed.find(reg).start,
            Place::Stack(offset) => {
                assert!(offset + piece.bytes <= self.call.stack_bytes);
                site.stack + offset as usize
            }
        }))
    }

    /// What must follow the `bytes` of `piece`: its extension, or the ones that box a float.
    fn above(&self, piece: &Piece<F>, bytes: &[u8]) -> Vec<u8> {
        match (piece.extension, piece.place) {
            (Some(it), _) => vec![fill(bytes, it.is_signed); it.bytes as usize - bytes.len()],
            (None, Place::Reg(reg)) if behaviour::write(reg) == Write::Ones => {
                vec![0xff; self.observed.find(reg).len() - bytes.len()]
            }
            _ => vec![],
        }
    }

    /// Whether compiled code has put the value of `slot` where the convention says.
    fn is_at(&self, slot: &Slot<'_>, value: Passed, after: &[u8], site: Site) -> Verdict {
        let address = match value {
            Passed::Argument(index) => Passed::ArgumentAddress(index),
            _ => Passed::ResultAddress,
        };
        let mut found = vec![None; slot.bytes];
        for piece in self.pieces.iter().filter(|piece| [value, address].contains(&piece.value)) {
            let places = self.places(piece, site);
            let size = piece.bytes as usize;
            let bytes = match piece.value {
                Passed::ResultAddress => &after[memory::COPIES..][..slot.bytes],
                Passed::ArgumentAddress(_) => {
                    self.copy(word(after, places[0]), after)?.split_at(slot.bytes).0
                }
                _ => &after[places[0]..][..size],
            };
            let own = &after[places[0]..][..size];
            let expected = [own, &self.above(piece, own)].concat();
            let is_whole = places.iter().all(|at| after[*at..].starts_with(&expected));
            ensure(is_whole, || format!("{piece:?} is not extended or mirrored"))?;
            for (found, byte) in found[piece.offset as usize..].iter_mut().zip(bytes) {
                *found = Some(*byte);
            }
        }
        self.is_sent(slot, |at| found[at])
    }

    /// The bytes that the probe saw at `address`.
    fn copy<'m>(&self, address: usize, after: &'m [u8]) -> Result<&'m [u8], String> {
        let is_on_stack = (BASE + memory::STACK..BASE + memory::SP).contains(&address);
        ensure(is_on_stack, || format!("{address:#x} is no copy"))?;
        Ok(&after[seen(address - BASE)..])
    }

    fn was_received(&self, slot: &Slot<'_>, after: &[u8]) -> Verdict {
        let received = &after[memory::RECEIVED + slot.offset..];
        self.is_sent(slot, |at| Some(received[at]))?;
        let Some(scalar) = slot.narrow() else { return Ok(()) };
        let mut widened = received[..slot.bytes].to_vec();
        widened.resize(8, fill(&widened, scalar.is_signed()));
        ensure(received[8..16] == widened, || format!("compiled code needs `{scalar}` extended"))
    }

    /// Whether `byte` gives those that were sent, but for padding.
    fn is_sent(&self, slot: &Slot<'_>, byte: impl Fn(usize) -> Option<u8>) -> Verdict {
        let sent = &self.memory[memory::SENT + slot.offset..];
        let leaves = leaves(&self.convention.types, slot.ty, 0);
        let is_wrong =
            |bit: &usize| byte(bit / 8).is_none_or(|it| (it ^ sent[bit / 8]) >> (bit % 8) & 1 != 0);
        match leaves.into_iter().flatten().find(is_wrong).map(|bit| bit / 8) {
            Some(at) => Err(format!("byte {at} of the `{}` at {} is wrong", slot.ty, slot.offset)),
            None => Ok(()),
        }
    }
}

fn is_address<F: RegisterFile>(piece: &Piece<F>) -> bool {
    matches!(piece.value, Passed::ArgumentAddress(_) | Passed::ResultAddress)
}

/// The byte that extends an integer.
fn fill(bytes: &[u8], is_signed: bool) -> u8 {
    if is_signed && bytes[bytes.len() - 1] >= 0x80 { 0xff } else { 0 }
}

/// Where the probe has copied a byte of the stack to.
fn seen(offset: usize) -> usize {
    offset - memory::STACK + memory::STACK_SEEN
}

pub fn word(memory: &[u8], at: usize) -> usize {
    u32::from_le_bytes(memory[at..][..4].try_into().unwrap()) as usize
}

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(fault()) }
}
