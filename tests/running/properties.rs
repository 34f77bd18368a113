//! Does the same random writes to a machine and to the naive model, and compares them.

use crate::naive::{Naive, Written};
use crate::{scale, selected, support};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use regdef::behaviour::Write;
use regdef::existence::exists_in;
use regdef::machine::{Machine, Value};
use regdef::prelude::*;
use regdef_compiler::runtime::Loaded;
use regdef_targets::{SOURCES, aarch64_system, riscv32, x86_64_system};

/// How many of the registers that overlap a written one are read after each write.
const NEIGHBOURS: usize = 6;

type Boxed<F> = Machine<F, Box<[u8]>>;

#[derive(Clone, Debug)]
struct Step {
    how: How,
    /// The register is drawn from a class, or else from the whole file.
    class: Option<Index>,
    reg: Index,
    /// Whether to take one that overlaps the last instead, so that writes meet.
    is_near: bool,
    mode: Index,
    value: Given,
}

#[derive(Clone, Copy, Debug)]
enum How {
    Plain,
    Encoded,
    ZeroExtended,
    Raw,
}

#[derive(Clone, Debug)]
enum Given {
    Byte(u8),
    Signed(i32),
    Word(u64),
    Wide(u128),
    Bytes(Vec<u8>),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let how = select(&[How::Plain, How::Plain, How::Encoded, How::ZeroExtended, How::Raw][..]);
    let value = prop_oneof![
        any::<u8>().prop_map(Given::Byte),
        any::<i32>().prop_map(Given::Signed),
        any::<u64>().prop_map(Given::Word),
        any::<u128>().prop_map(Given::Wide),
        vec(any::<u8>(), 0..100).prop_map(Given::Bytes),
    ];
    let step = (how, any::<(Option<Index>, Index, bool, Index)>(), value).prop_map(
        |(how, (class, reg, is_near, mode), value)| Step { how, class, reg, is_near, mode, value },
    );
    vec(step, 40..80)
}

fn unpack(bytes: &[u8]) -> Vec<bool> {
    bytes.iter().flat_map(|byte| (0..8).map(move |at| byte >> at & 1 != 0)).collect()
}

fn low_bits(bits: &[bool]) -> u128 {
    bits.iter().take(128).rev().fold(0, |number, bit| number << 1 | u128::from(*bit))
}

fn count_ones(bytes: &[u8]) -> isize {
    bytes.iter().map(|byte| byte.count_ones() as isize).sum()
}

impl Given {
    fn written(&self) -> Written {
        let bits = match self {
            Self::Byte(number) => unpack(&number.to_le_bytes()),
            Self::Signed(number) => unpack(&number.to_le_bytes()),
            Self::Word(number) => unpack(&number.to_le_bytes()),
            Self::Wide(number) => unpack(&number.to_le_bytes()),
            Self::Bytes(bytes) => unpack(bytes),
        };
        Written { bits, rest: matches!(self, Self::Signed(..0)) }
    }
}

/// A register, as an instruction's field names it.
#[derive(Clone, Copy)]
struct Field<F: RegisterFile> {
    class: F::Class,
    encoding: u32,
    mode: F::Mode,
}

impl<F: RegisterFile> Field<F> {
    fn reg(self) -> Option<F::Reg> {
        let mut members =
            self.class.members().iter().copied().filter(|reg| exists_in(*reg, self.mode));
        members.find(|reg| reg.encoding_in(self.mode) == Some(self.encoding))
    }
}

struct Both<F: RegisterFile> {
    machine: Boxed<F>,
    naive: Naive<F>,
    last: F::Reg,
}

impl<F: RegisterFile> Both<F> {
    fn take(&mut self, step: &Step) {
        match &step.value {
            Given::Byte(number) => self.write(step, *number),
            Given::Signed(number) => self.write(step, *number),
            Given::Word(number) => self.write(step, *number),
            Given::Wide(number) => self.write(step, *number),
            Given::Bytes(bytes) => self.write(step, &bytes[..]),
        }
        let neighbours = Vec::from_iter(self.last.aliases());
        let some = neighbours.iter().step_by(neighbours.len() / NEIGHBOURS + 1);
        some.chain([&self.last]).for_each(|reg| self.check(*reg));
    }

    fn write(&mut self, step: &Step, value: impl Value) {
        let class = step.class.and_then(|at| pick(at, F::Class::all()));
        let near = Vec::from_iter(self.last.aliases().filter(|_| step.is_near));
        let member = class.and_then(|class| pick(step.reg, class.members()));
        let reg = pick(step.reg, &near).or(member).unwrap_or(*step.reg.get(F::Reg::all()));
        let written = step.value.written();
        self.last = reg;
        match (step.how, class) {
            (How::Encoded, Some(class)) => {
                let mode = *step.mode.get(F::Mode::all());
                // That of a near register is often no member's.
                let encoding = reg.encoding_in(mode).unwrap_or(step.reg.index(40) as u32);
                self.write_field(Field { class, encoding, mode }, value, &written);
            }
            (How::Plain | How::Encoded, _) => {
                self.machine.write(reg, value);
                self.naive.write(reg, &written, None);
            }
            (How::ZeroExtended, _) => {
                self.machine.write_zero_extended(reg, value);
                self.naive.write(reg, &written, Some(Write::Zero));
            }
            (How::Raw, _) => {
                self.machine.write_raw(reg, value);
                self.naive.write_raw(reg, &written);
            }
        }
    }

    fn write_field(&mut self, field: Field<F>, value: impl Value, written: &Written) {
        let Field { class, encoding, mode } = field;
        self.machine.write_encoded_in(class, encoding, value, mode);
        if let Some(reg) = field.reg() {
            self.naive.write(reg, written, None);
            self.last = reg;
        }
        for encoding in [0, encoding.wrapping_sub(1), encoding, encoding.wrapping_add(1)] {
            let reg = Field { encoding, ..field }.reg();
            let expected = reg.map_or(0, |reg| low_bits(&self.naive.read(reg)));
            let found: u128 = self.machine.read_encoded_in(class, encoding, mode);
            assert_eq!(found, expected, "{class:?} {encoding}");
        }
    }

    fn check(&self, reg: F::Reg) {
        let mut expected = self.naive.read(reg);
        assert_eq!(self.machine.bits(reg), expected.len(), "{reg:?}");
        assert_eq!(self.machine.read::<u128>(reg), low_bits(&expected), "{reg:?}");
        assert_eq!(self.machine.read::<u16>(reg), low_bits(&expected) as u16, "{reg:?}");
        let sign = expected[expected.len().min(128) - 1];
        let extended = Vec::from_iter(expected.iter().copied().chain([sign; 128]));
        assert_eq!(self.machine.read::<i64>(reg), low_bits(&extended) as i64, "{reg:?}");
        let mut bytes = vec![0xa5; expected.len() / 8 + 2];
        self.machine.read_bytes(reg, &mut bytes);
        expected.resize(8 * bytes.len(), false);
        assert!(unpack(&bytes) == expected, "{reg:?} is {bytes:x?}");
    }
}

fn pick<T: Copy>(at: Index, among: &[T]) -> Option<T> {
    (!among.is_empty()).then(|| *at.get(among))
}

fn check<F: RegisterFile>(times: u32, steps: &[Step]) {
    let machine = Boxed::<F>::on_heap(scale(times));
    let at_reset = machine.clone();
    let mut both = Both { machine, naive: Naive::new(times), last: F::Reg::all()[0] };
    let mut touched = Vec::new();
    for step in steps {
        both.take(step);
        touched.push(both.last);
    }
    touched.into_iter().for_each(|reg| both.check(reg));
    // This finds a stray write to a register that was not read.
    let gained = count_ones(both.machine.as_bytes()) - count_ones(at_reset.as_bytes());
    assert_eq!(gained, both.naive.gained_ones());

    let saved = postcard::to_allocvec(&both.machine).unwrap();
    assert!(postcard::from_bytes::<Boxed<F>>(&saved).unwrap() == both.machine);
    both.machine.reset();
    assert!(both.machine == at_reset);
}

fn times() -> impl Strategy<Value = u32> {
    select(&[1, 1, 2, 3][..])
}

proptest! {
    #![proptest_config(support::seeded(6))]

    #[test]
    fn generated_targets(times in times(), steps in steps()) {
        check::<aarch64_system::AArch64System>(times, &steps);
        check::<riscv32::RiscV32>(times, &steps);
        check::<x86_64_system::X86_64System>(times, &steps);
    }
}

/// The same code runs on a loaded file as on a generated one, and is built only once.
fn check_loaded(target: &str) {
    println!("{target}");
    let compiled = regdef_compiler::compile_layers(&support::targets::layers(target));
    regdef_compiler::runtime::load(&compiled.ok().unwrap());
    proptest!(support::seeded(6), |(times in times(), steps in steps())| {
        check::<Loaded>(times, &steps);
    });
}

#[test]
fn amdgpu() {
    check_loaded("amdgpu");
}

#[test]
fn every_other_target() {
    SOURCES.iter().filter(|(name, _)| *name != "amdgpu").for_each(|(name, _)| check_loaded(name));
}

proptest! {
    #![proptest_config(support::seeded(60))]

    #[test]
    fn random_files(file in support::machine::file(), times in times(), steps in steps()) {
        let block = file.block();
        println!("{block}");
        support::load(&block);
        check::<Loaded>(times, &steps);
    }
}

proptest! {
    #![proptest_config(support::seeded(30))]

    #[test]
    fn random_selections(block in selected::block(), steps in steps()) {
        println!("{block}");
        support::load(&block);
        check::<Loaded>(1, &steps);
    }
}
