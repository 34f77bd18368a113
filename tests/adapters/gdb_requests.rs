//! The adapter to `gdbstub`, called as that crate calls it.

use gdbstub::arch::Registers as _;
use gdbstub::target::TargetError;
use regdef::adapters::gdbstub::{Adapter, RegId, Registers};
use regdef::gdb::{AccessError, DescriptionError};
use regdef::machine::{Machine, Scale};
use regdef::{FileMode, RegisterFile};

regdef::register_file! {
    struct Cpu;
    mode Chip { Full, Small, Headless }
    index low { bits = 8, offset = 0 }
    reg Zero { bits = 8, constant }
    reg L { bits = 8, write = zero }
    reg W { bits = 32, parts(low = L), exists = match Chip { Small => false, _ => true } }
    reg PC { bits = 16, reset = 0x1234, writable = !1 }
    reg Status { bits = 8 }
    reg Level { view = Status.bits(4..6) }
    reg Z { bits = 16, scalable }
    roles { program_counter = match Chip { Headless => None, _ => PC } }

    gdb { feature = "f", regs = [Zero, L] }
    gdb { feature = "f", regs = W, offset = 16 }
    gdb { feature = "f", regs = PC, bits = 32 }
    gdb { feature = "f", regs = [Status, Level, Z] }
}

/// An adapter and its machine.
struct Served<F: RegisterFile> {
    adapter: Adapter<F>,
    machine: Machine<F, Box<[u8]>>,
}

/// A request's result, or the number of the error that GDB gets.
type Answer<T> = Result<T, u8>;

const INVALID: u8 = 22;

fn answer<T>(result: Result<T, TargetError<()>>) -> Answer<T> {
    result.map_err(|error| match error {
        TargetError::Errno(number) => number,
        _ => panic!("every error should have a number"),
    })
}

impl<F: RegisterFile> Served<F> {
    fn new(mode: F::Mode, scale: u32) -> Self {
        let scale = Scale::new(scale).unwrap();
        Self { adapter: Adapter::new(scale, mode).unwrap(), machine: Machine::on_heap(scale) }
    }

    fn get(&self, number: usize) -> Answer<Vec<u8>> {
        let mut buf = [0xee; 64];
        let len = answer(self.adapter.read_register(&self.machine, RegId(number), &mut buf))?;
        Ok(buf[..len].into())
    }

    fn set(&mut self, number: usize, value: &[u8]) -> Answer<()> {
        answer(self.adapter.write_register(&mut self.machine, RegId(number), value))
    }

    fn get_all(&self) -> Answer<Vec<u8>> {
        let mut regs = Registers::<u32>::default();
        answer(self.adapter.read_registers(&self.machine, &mut regs))?;
        let mut bytes = Vec::new();
        regs.gdb_serialize(|byte| bytes.push(byte.unwrap()));
        Ok(bytes)
    }

    fn set_all(&mut self, bytes: &[u8]) -> Answer<()> {
        let mut regs = Registers::<u32>::default();
        regs.gdb_deserialize(bytes).unwrap();
        answer(self.adapter.write_registers(&mut self.machine, &regs))
    }
}

#[test]
fn all_registers_are_the_single_ones_in_a_row() {
    let mut cpu = Served::<Cpu>::new(Mode::DEFAULT, 1);
    cpu.machine.write(Reg::W, 0x0403_0201);
    cpu.machine.write(Reg::Status, 0xe5);
    cpu.machine.write(Reg::Z, 0x0706);
    let wanted: [&[u8]; 7] = [&[0], &[1], &[3, 4], &[0x34, 0x12, 0, 0], &[0xe5], &[2], &[6, 7]];
    for (number, bytes) in wanted.iter().enumerate() {
        assert_eq!(cpu.get(number).unwrap(), *bytes);
    }
    assert_eq!(cpu.get_all().unwrap(), wanted.concat());
    assert_eq!(cpu.adapter.description().size(), 12);
}

#[test]
fn a_write_is_raw_and_reaches_only_what_gdb_sees() {
    let mut cpu = Served::<Cpu>::new(Mode::DEFAULT, 1);
    cpu.machine.write(Reg::W, -1);
    cpu.machine.write(Reg::Status, 0x81);
    for (number, value) in [&[9][..], &[1], &[2, 3], &[5, 6, 7, 8]].iter().enumerate() {
        cpu.set(number, value).unwrap();
    }
    cpu.set(5, &[0xfe]).unwrap();
    let values = [Reg::Zero, Reg::W, Reg::PC, Reg::Status].map(|reg| cpu.machine.read::<u32>(reg));
    assert_eq!(values, [0, 0x0302_ff01, 0x0605, 0xa1]);
}

#[test]
fn a_change_to_an_owner_or_its_view_outlasts_the_old_copy_of_the_other() {
    const STATUS: usize = 8;
    const LEVEL: usize = 9;
    for (changed, value, status) in [(STATUS, 0x31, 0x31), (LEVEL, 2, 0x20)] {
        let mut cpu = Served::<Cpu>::new(Mode::DEFAULT, 1);
        cpu.machine.write(Reg::Level, 1);
        let mut bytes = cpu.get_all().unwrap();
        bytes[changed] = value;
        cpu.set_all(&bytes).unwrap();
        assert_eq!(
            [Reg::Status, Reg::PC].map(|reg| cpu.machine.read::<u16>(reg)),
            [status, 0x1234]
        );
    }
}

#[test]
fn the_program_counter_is_that_of_the_role() {
    let cpu = Served::<Cpu>::new(Mode::DEFAULT, 1);
    let mut regs = Registers::<u16>::default();
    answer(cpu.adapter.read_registers(&cpu.machine, &mut regs)).unwrap();
    assert_eq!((regs.pc(), cpu.adapter.program_counter()), (0x1234, Reg::PC));

    let headless = Adapter::<Cpu>::new(Scale::ONE, Mode::DEFAULT.with_chip(Chip::Headless));
    assert_eq!(headless.err(), Some(DescriptionError::NoProgramCounter));
}

#[test]
fn numbers_close_up_over_what_the_mode_lacks() {
    let cpu = Served::<Cpu>::new(Mode::DEFAULT.with_chip(Chip::Small), 1);
    assert_eq!((cpu.get(2), cpu.get(6)), (Ok(vec![0x34, 0x12, 0, 0]), Err(INVALID)));
}

#[test]
fn a_scalable_register_travels_whole() {
    let mut cpu = Served::<Cpu>::new(Mode::DEFAULT, 3);
    cpu.set(6, &[1, 2, 3, 4, 5, 6]).unwrap();
    assert_eq!(cpu.machine.read::<u64>(Reg::Z), 0x0605_0403_0201);
    assert_eq!(cpu.get_all().unwrap()[10..], [1, 2, 3, 4, 5, 6]);
}

#[test]
fn big_endian_values_travel_highest_byte_first() {
    regdef::register_file! {
        struct Big;
        reg PC { bits = 16 }
        reg Wide { bits = 32 }
        roles { program_counter = PC }
        gdb { big_endian, feature = "f", regs = PC, bits = 32 }
        gdb { feature = "f", regs = Wide, offset = 8, bits = 16 }
    }
    let mut cpu = Served::<Big>::new(Mode::DEFAULT, 1);
    cpu.machine.write(Reg::Wide, 0x0102_0304);
    cpu.set(0, &[5, 6, 7, 8]).unwrap();
    assert_eq!(cpu.get_all().unwrap(), [0, 0, 7, 8, 2, 3]);
    cpu.set_all(&[0, 0, 7, 9, 0xa, 0xb]).unwrap();
    assert_eq!([Reg::PC, Reg::Wide].map(|reg| cpu.machine.read::<u32>(reg)), [0x0709, 0x010a_0b04]);
}

#[test]
fn a_bad_request_is_refused_and_changes_nothing() {
    let mut cpu = Served::<Cpu>::new(Mode::DEFAULT, 1);
    for number in [7, usize::MAX] {
        assert_eq!((cpu.get(number), cpu.set(number, &[1])), (Err(INVALID), Err(INVALID)));
    }
    for len in [0, 3, 5, 11, 13] {
        assert_eq!([cpu.set(3, &vec![1; len]), cpu.set_all(&vec![1; len])], [Err(INVALID); 2]);
    }
    let short = cpu.adapter.read_register(&cpu.machine, RegId(3), &mut [0; 3]);
    assert_eq!(answer(short), Err(INVALID));
    assert_eq!(cpu.machine, Machine::on_heap(Scale::ONE));

    let larger = Scale::new(2).unwrap();
    cpu.machine = Machine::on_heap(larger);
    assert_eq!([cpu.get(1), cpu.get_all()], [Err(INVALID), Err(INVALID)]);
    assert_eq!([cpu.set(1, &[1]), cpu.set_all(&[1; 12])], [Err(INVALID); 2]);
    assert_eq!(cpu.machine, Machine::on_heap(larger));
}

#[test]
fn the_description_says_what_was_wrong_with_a_request() {
    let description = Served::<Cpu>::new(Mode::DEFAULT, 1).adapter.description();
    let pc = description.entry(3).unwrap();
    let errors = [
        description.entry(7).unwrap_err(),
        pc.write(&mut Machine::new(), &[0]).unwrap_err(),
        pc.read(&Machine::on_heap(Scale::MAX), &mut [0; 4]).unwrap_err(),
    ];
    let wanted = [
        "no register has GDB's number 7",
        "expected 4 bytes, found 1",
        "the description is for the scale 1, but the machine has 1024",
    ];
    assert_eq!(errors.each_ref().map(AccessError::to_string), wanted);
}

#[test]
fn the_xml_comes_in_pieces() {
    let adapter = Served::<Cpu>::new(Mode::DEFAULT, 1).adapter;
    let piece = |annex: &[u8], offset, length| {
        let mut buf = [0; 10];
        let len = answer(adapter.target_description_xml(annex, offset, length, &mut buf))?;
        Ok(buf[..len].to_vec())
    };
    let xml = adapter.description().to_string().into_bytes();
    for (length, step) in [(7, 7), (usize::MAX, 10)] {
        let offsets = (0..xml.len() as u64).step_by(step);
        let pieces = offsets.flat_map(|offset| piece(b"target.xml", offset, length).unwrap());
        assert_eq!(pieces.collect::<Vec<_>>(), xml);
    }
    assert_eq!(piece(b"target.xml", u64::MAX, 7), Ok(vec![]));
    assert_eq!(piece(b"other.xml", 0, 7), Err(INVALID));
}

#[test]
fn a_packet_has_room_for_all_registers_in_hexadecimal() {
    let x86 = Served::<regdef_targets::x86_64_system::X86_64System>::new(FileMode::DEFAULT, 1);
    assert!(x86.adapter.packet_size() > "$G#00".len() + 2 * x86.get_all().unwrap().len());
}
