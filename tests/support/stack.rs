//! A `State` with a stack, on which the steps of a `Mover` run as a machine would run them.

use regdef::__private::Tables;
use regdef::moves::{Place, Slot, Source, Step};
use regdef::prelude::*;
use regdef::tables::HasTables;
use regdef::{State, behaviour};
use std::collections::BTreeMap;

/// Bits that a step loses become noise, so that a plan which needs them fails.
#[derive(Clone)]
pub struct Stacked<F: RegisterFile> {
    pub state: State<F>,
    pub stack: Vec<u8>,
    /// What has been written to single lanes of a register. The `state` has none of those.
    lanes: BTreeMap<(F::Reg, u32), Vec<u8>>,
    noise: u64,
}

impl<F: RegisterFile> Stacked<F> {
    /// Every bit is noise.
    pub fn new(seed: u64, stack_bytes: usize) -> Self {
        let mut new =
            Self { state: State::new(), stack: Vec::new(), lanes: BTreeMap::new(), noise: seed };
        new.stack = new.noise(stack_bytes);
        let bytes = new.noise(new.state.as_bytes().len());
        new.state.as_bytes_mut().copy_from_slice(&bytes);
        new
    }

    pub fn noise(&mut self, len: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(len + 4);
        while bytes.len() < len {
            self.noise = self.noise.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
            bytes.extend_from_slice(&self.noise.to_le_bytes()[4..]);
        }
        bytes.truncate(len);
        bytes
    }

    /// The low `bits` bits of `src`, which are whole bytes.
    pub fn read(&self, src: Source<F>, bits: u32) -> Vec<u8> {
        let mut bytes = match src {
            Source::Reg(reg) => {
                let mut bytes = vec![0; reg.bits().div_ceil(8) as usize];
                self.state.read(reg, &mut bytes).unwrap();
                bytes
            }
            Source::Slot(slot) => self.stack[slot.offset as usize..slot.end() as usize].to_vec(),
            Source::Constant(constant) => [&constant.to_le_bytes()[..], &[0; 128]].concat(),
        };
        assert!(8 * bytes.len() >= bits as usize, "`{src}` should have {bits} bits");
        bytes.truncate(bits as usize / 8);
        bytes
    }

    /// Writes `bytes` to the low end of `dst`, and noise to the rest and to whatever else changes.
    pub fn write(&mut self, dst: Place<F>, bytes: &[u8]) {
        let reg = match dst {
            Place::Reg(reg) => reg,
            Place::Slot(Slot { offset, .. }) => {
                return self.stack[offset as usize..][..bytes.len()].copy_from_slice(bytes);
            }
        };
        for (other, start) in side_effects(reg) {
            self.spoil(other, start);
        }
        let rest = self.noise(reg.bits().div_ceil(8) as usize - bytes.len());
        self.state.write(reg, &[bytes, &rest].concat()).unwrap();
    }

    /// Makes noise of the bits of `reg` from `start` on.
    pub fn spoil(&mut self, reg: F::Reg, start: u32) {
        let kept = self.read(reg.into(), start);
        let rest = self.noise(reg.bits().div_ceil(8) as usize - kept.len());
        self.state.write(reg, &[kept, rest].concat()).unwrap();
    }

    pub fn run(&mut self, step: &Step<F>) {
        let Step { dst, src, by, .. } = *step;
        for (operand, given) in [(by.dst(), dst.into()), (by.src(), src)] {
            match given {
                Source::Reg(reg) => assert!(by.takes(operand, reg), "in `{step}`"),
                Source::Slot(slot) => assert!(by.reaches_slot(slot), "in `{step}`"),
                Source::Constant(_) => {}
            }
        }
        if let Some(slot) = step.slot() {
            let address = &u64::from(slot.offset).to_le_bytes()[..4];
            if by.is_address() {
                if let Some(temporary) = step.temporary {
                    self.spoil(temporary, 0);
                }
                return self.write(dst, address);
            }
            assert!(
                step.base.is_none_or(|base| self.read(base.into(), 32) == address),
                "in `{step}`"
            );
        }
        let carried = self.read(src, by.bits());
        if let (Some(lanes), Some(lane), Some((dst, src))) =
            (by.lanes(), step.lane, dst.reg().zip(src.reg()))
        {
            return match lanes.are_written {
                true => _ = self.lanes.insert((dst, lane), carried),
                false => self.write(dst.into(), &self.lanes[&(src, lane)].clone()),
            };
        }
        if let (true, Source::Reg(other)) = (by.is_swap(), src) {
            self.write(other.into(), &self.read(dst.into(), by.bits()));
        }
        if let (Some(class), Place::Reg(reg)) = (by.spoils(), dst) {
            self.spoil(class.starting_at(reg).unwrap(), reg.bits());
        }
        self.write(dst, &carried);
    }
}

/// Each other register that a write of `reg` changes, with the bit from which it does.
pub fn side_effects<R: Register>(reg: R) -> Vec<(R, u32)> {
    let members = reg.sub_regs().map(|(_, sub)| sub).filter(|sub| {
        behaviour::above(*sub).is_some_and(|above| {
            let is_member = |whole: R| whole.has_sub_reg(*sub) && above.holder.has_sub_reg(whole);
            !is_member(reg) && above.holder != reg && !reg.sub_regs().any(|it| is_member(it.1))
        })
    });
    let above = members.chain([reg]).filter_map(behaviour::above);
    let mut changed = Vec::from_iter(above.map(|above| (above.holder, above.start)));
    changed.retain(|(holder, _)| !reg.has_sub_reg(*holder));
    if reg.units().any(|unit| unit.id() >= Tables::<R::File>::units().bit_holding_count()) {
        let shares_bits = |other: R| {
            other.storage().flatten().any(|bit| reg.storage().any(|it| it.contains(&bit)))
        };
        let is_declared = |other: &R| other.parts().len() == 0 && !shares_bits(*other);
        changed.extend(reg.aliases().filter(is_declared).map(|other| (other, 0)));
    }
    changed
}
