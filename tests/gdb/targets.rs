//! GDB takes each target's description, and means by each name what the target does.

use crate::server::Server;
use regdef::RegisterFile;
use regdef_targets::{aarch64_system, cortex_m, riscv_system, riscv32, x86_64_system};

/// Whatever shows that GDB did not take the description of `server` as it is.
fn complaints<F: RegisterFile>(server: &mut Server<F>) -> Vec<String> {
    let printed = server.debug(&["echo BEGIN\\n", "maint print remote-registers"]);
    let (greeting, table) = printed.split_at(printed.iter().position(|it| it == "BEGIN").unwrap());
    let mut complaints: Vec<_> =
        greeting.iter().filter(|line| !line.ends_with(" in ?? ()")).cloned().collect();

    // A row has a name, two numbers, an offset, a size, a type, and the number and offset in packets.
    let rows: Vec<Vec<_>> = table.iter().map(|row| row.split(' ').collect()).collect();
    let mut offset = 0;
    for entry in server.adapter.description().entries() {
        let wanted = [entry.size(), entry.number(), offset].map(|number| number.to_string());
        let is_entry = |row: &Vec<&str>| match row[..] {
            [_, _, _, _, size, .., number, offset] => [size, number, offset] == wanted,
            _ => false,
        };
        if !rows.iter().any(is_entry) {
            complaints.push(format!("GDB has misplaced {}", entry.name()));
        }
        offset += entry.size();
    }
    complaints
}

/// Connects once for each description that a mode of `F` has at one of `scales`.
fn assert_accepted<F: RegisterFile>(scales: &[u32], architecture: &str) {
    let mut seen = Vec::new();
    for &mode in <F::Mode as regdef::FileMode>::all() {
        for &scale in scales {
            let mut server = Server::<F>::new(mode, scale);
            let xml = server.adapter.description().to_string();
            if seen.contains(&xml) {
                continue;
            }
            seen.push(xml);
            assert_eq!(complaints(&mut server), [""; 0], "{mode:?} at {scale}");

            let printed = server.debug(&["show architecture", "info all-registers"]);
            assert!(printed[1].contains(&format!("(currently \"{architecture}\")")), "{printed:?}");
            let is_bad = |line: &&String| {
                ["warning", "error", "unavailable"]
                    .iter()
                    .any(|it| line.to_lowercase().contains(it))
            };
            assert_eq!(printed.iter().find(is_bad), None, "{mode:?} at {scale}");
        }
    }
}

#[test]
fn every_mode_of_every_target_is_accepted() {
    assert_accepted::<aarch64_system::AArch64System>(&[1, 3, 16], "aarch64");
    assert_accepted::<cortex_m::CortexM>(&[1], "arm");
    assert_accepted::<riscv32::RiscV32>(&[1, 2], "riscv:rv32");
    assert_accepted::<riscv_system::RiscVSystem>(&[1, 2, 1024], "riscv:rv64");
    assert_accepted::<x86_64_system::X86_64System>(&[1], "i386:x86-64");
}

#[test]
fn a_damaged_description_is_not() {
    fn assert_refused<F: RegisterFile>(from: &str, to: &str, complaint: &str) {
        let mut server = Server::<F>::new(Default::default(), 1);
        server.other_xml = Some(server.adapter.description().to_string().replace(from, to));
        let complaints = complaints(&mut server);
        assert!(complaints.iter().any(|it| it.contains(complaint)), "{from}: {complaints:?}");
    }
    let rejected = "Architecture rejected target-supplied description";
    assert_refused::<cortex_m::CortexM>("\"xpsr\"", "\"psr\"", rejected);
    assert_refused::<cortex_m::CortexM>("\"psp\"", "\"sp2\"", "missing required register psp");
    assert_refused::<riscv32::RiscV32>("\"ft3\"", "\"fu3\"", rejected);
    assert_refused::<riscv32::RiscV32>("\"code_ptr\"", "\"code\"", "unknown type");
    assert_refused::<riscv_system::RiscVSystem>("</feature>", "", "Could not load XML");
    assert_refused::<x86_64_system::X86_64System>("\"ymm3h\"", "\"ymm3\"", rejected);
    assert_refused::<x86_64_system::X86_64System>("count=\"64\"", "count=\"32\"", "misplaced");
}

/// GDB 13 forgets what it found wrong with an AArch64's other features once it sees a good `tls`.
#[test]
fn aarch64_is_accepted_on_its_other_features_alone() {
    let mut server = Server::<aarch64_system::AArch64System>::new(Default::default(), 2);
    let xml = server.adapter.description().to_string().replace("aarch64.tls", "aarch64.unknown");
    server.other_xml = Some(xml.clone());
    assert_eq!(complaints(&mut server), [""; 0]);
    server.other_xml = Some(xml.replace("\"ffr\"", "\"ff\""));
    assert!(complaints(&mut server)[0].contains("Architecture rejected"));
}

/// Asserts what GDB prints for each expression.
#[track_caller]
fn assert_prints<F: RegisterFile>(server: &mut Server<F>, cases: &[(&str, &str)]) {
    let commands = cases.iter().flat_map(|(it, _)| [format!("output {it}"), "echo \\n".into()]);
    let commands: Vec<String> = commands.collect();
    let printed = server.debug(&commands.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(printed[1..], cases.iter().map(|(_, value)| *value).collect::<Vec<_>>());
}

#[track_caller]
fn run_quietly<F: RegisterFile>(server: &mut Server<F>, commands: &[&str]) {
    assert_eq!(server.debug(commands)[1..], [""; 0]);
}

#[test]
fn aarch64() {
    use aarch64_system::{AArch64System, Mode, Reg::*};
    let mut server = Server::<AArch64System>::new(Mode::DEFAULT, 4);
    server.machine.write(LR, 0x1234);
    server.machine.write(PC, 0x8000);
    server.machine.write(PSTATE_Z, 1);
    server.machine.write(FPSR, 0x0800_0001);
    server.machine.write(FPCR, 0x0240_0000);
    server.machine.write(D3, 1.5f64.to_bits());
    server.machine.write(TPIDR_EL0, 0x70);
    server.machine.write(P15, 0x0807_0605_0403_0201u64);
    assert_prints(
        &mut server,
        &[
            ("/x $w30", "0x1234"),
            ("$pc", "(void (*)()) 0x8000"),
            ("$cpsr", "[ SP EL=1 F I A D BTYPE=0 Z ]"),
            ("$fpsr", "[ IOC QC ]"),
            ("$fpcr", "[ Len=0 Stride=0 RMode=1 DN ]"),
            ("$d3.f", "1.5"),
            ("$z3.double", "{1.5, 0, 0, 0, 0, 0, 0, 0}"),
            ("$tpidr", "(void *) 0x70"),
            ("/d $p15", "{1, 2, 3, 4, 5, 6, 7, 8}"),
        ],
    );

    run_quietly(&mut server, &["set $x29 = 7", "set $nzcv = 1 << 29", "set $z31.uint8[63] = 9"]);
    let mut vector = [0; 64];
    server.machine.read_bytes(Z31, &mut vector);
    assert_eq!([FP, PSTATE_C, PSTATE_Z].map(|reg| server.machine.read::<u64>(reg)), [7, 1, 0]);
    assert_eq!(vector[62..], [0, 9]);
}

#[test]
fn cortex_m() {
    use cortex_m::{Architecture, CortexM, Fpu, Mode, Reg::*};
    let mut server = Server::<CortexM>::new(Mode::DEFAULT.with_architecture(Architecture::V81M), 1);
    server.machine.write(R12, 12);
    server.machine.write(APSR_C, 1);
    server.machine.write(IPSR_ISR, 15);
    server.machine.write(S5, 2.5f32.to_bits());
    server.machine.write(PSP, 0x2000);
    server.machine.write(VPR, 0x21_0003);
    assert_prints(
        &mut server,
        &[
            ("$r12", "12"),
            ("$xpsr", "[ ISR=15 GE=0 T C ]"),
            ("$s5", "2.5"),
            ("$q1.f32", "{0, 2.5, 0, 0}"),
            ("$psp", "(void *) 0x2000"),
            ("$vpr", "[ P0=3 MASK01=1 MASK23=2 ]"),
        ],
    );

    run_quietly(&mut server, &["set $pc = 0x100", "set $s31 = 1", "set $basepri_ns = 0x40"]);
    let values = [PC, S31, BASEPRI_NS].map(|reg| server.machine.read::<u32>(reg));
    assert_eq!(values, [0x100, 1f32.to_bits(), 0x40]);

    let mut bare = Server::<CortexM>::new(Mode::DEFAULT.with_fpu(Fpu::Absent), 1);
    assert_prints(&mut bare, &[("$d0", "void"), ("$msplim", "void"), ("$control", "0")]);
}

#[test]
fn riscv() {
    use riscv_system::{Mode, Reg::*, RiscVSystem};
    let mut server = Server::<RiscVSystem>::new(Mode::DEFAULT, 2);
    server.machine.write(X8, 0x80);
    server.machine.write(X31, -2);
    server.machine.write(F10_F, 0.5f32.to_bits());
    server.machine.write(FRM, 3);
    server.machine.write(MEPC, 0x44);
    server.machine.write(V2, 5u128 << 64);
    assert_prints(
        &mut server,
        &[
            ("$fp", "(void *) 0x80"),
            ("$x31", "-2"),
            ("$fa0.float", "0.5"),
            ("/x $fcsr", "0x60"),
            ("/x $csr833", "0x44"),
            ("$priv", "3"),
            ("$v2.uint64", "{0, 5}"),
        ],
    );

    // With no `P` packet, GDB sends every register to change one.
    let commands = ["set remote set-register-packet off", "set $mie = 0x22", "set $f1.double = 2"];
    run_quietly(&mut server, &commands);
    let values = [SIE, F1_D, X8].map(|reg| server.machine.read::<u64>(reg));
    assert_eq!(values, [0x22, 2f64.to_bits(), 0x80]);
}

#[test]
fn rv32e() {
    use riscv32::{Base, Mode, Reg::*, RiscV32};
    let mut server = Server::<RiscV32>::new(Mode::DEFAULT.with_base(Base::E), 1);
    server.machine.write(X15, 15);
    server.machine.write(PC, 0x40);
    server.machine.write(MCYCLEH, 3);
    assert_prints(
        &mut server,
        &[("$a5", "15"), ("$a6", "void"), ("$pc", "(void (*)()) 0x40"), ("$cycleh", "3")],
    );
}

#[test]
fn x86_64() {
    use x86_64_system::{Gprs, Mode, Reg::*, X86_64System};
    let mut server = Server::<X86_64System>::new(Mode::DEFAULT.with_gprs(Gprs::Apx), 1);
    server.machine.write(BH, 0x12);
    server.machine.write(R31, 31);
    server.machine.write(ZF, 1);
    server.machine.write(DF, 1);
    server.machine.write(ST1, 0x4000_c000_0000_0000_0000u128);
    server.machine.write(FIP, 0x1_0000_0002u64);
    server.machine.write(XMM1, 1f32.to_bits());
    let counting = [1u64, 2, 3, 4, 5, 6, 7, 8].map(u64::to_le_bytes).concat();
    server.machine.write(ZMM2, &counting[..]);
    server.machine.write(ZMM17, &counting[..]);
    assert_prints(
        &mut server,
        &[
            ("/x $ebx", "0x1200"),
            ("$r31", "31"),
            ("$eflags", "[ ZF DF IOPL=0 ]"),
            ("$st1", "3"),
            ("/x {$fctrl, $fiseg, $fioff}", "{0x37f, 0x1, 0x2}"),
            ("$mxcsr", "[ IM DM ZM OM UM PM RC=0 ]"),
            ("$xmm1.v4_float", "{1, 0, 0, 0}"),
            ("$zmm2.v8_int64", "{1, 2, 3, 4, 5, 6, 7, 8}"),
            ("$zmm17.v8_int64", "{1, 2, 3, 4, 5, 6, 7, 8}"),
            ("/x $cr0", "0x60000010"),
        ],
    );

    let commands =
        ["set $ah = 1", "set $eflags = 3", "set $gs_base = 9", "set $ymm2.v4_int64[2] = 0"];
    run_quietly(&mut server, &commands);
    let values = [RAX, CF, ZF, GS_BASE].map(|reg| server.machine.read::<u64>(reg));
    assert_eq!(values, [0x100, 1, 0, 9]);
    let mut vector = [0; 64];
    server.machine.read_bytes(ZMM2, &mut vector);
    assert_eq!(vector[..], [1u64, 2, 0, 4, 5, 6, 7, 8].map(u64::to_le_bytes).concat());
}

#[test]
fn sp_is_the_stack_pointer_in_use() {
    use cortex_m::{CortexM, Mode, Reg::*};
    let mut server = Server::<CortexM>::new(Mode::DEFAULT, 1);
    server.machine.write(MSP, 0x1000);
    server.machine.write(PSP, 0x2000);
    assert_prints(&mut server, &[("/x $sp", "0x1000")]);
    run_quietly(&mut server, &["set $control = 2"]);
    assert_prints(&mut server, &[("/x $sp", "0x2000")]);
    // With no `P` packet, GDB sends the old `psp` after the new `sp`.
    for (packet, value) in [("on", 0x2100), ("off", 0x2200)] {
        run_quietly(
            &mut server,
            &[&format!("set remote set-register-packet {packet}"), &format!("set $sp = {value}")],
        );
        assert_eq!([MSP, PSP].map(|reg| server.machine.read::<u32>(reg)), [0x1000, value]);
    }

    let mut server = Server::<aarch64_system::AArch64System>::new(Default::default(), 1);
    server.machine.write(aarch64_system::Reg::SP_EL1, 0x3000);
    assert_prints(&mut server, &[("/x {$sp, $sp_el0}", "{0x3000, 0x0}")]);
}

#[test]
fn one_packet_may_change_sp_and_what_selects_it() {
    use cortex_m::{CortexM, Mode, Reg::*};
    let mut server = Server::<CortexM>::new(Mode::DEFAULT, 1);
    server.machine.write(MSP, 0x1000);
    server.machine.write(PSP, 0x2000);
    let mut wanted = server.machine.clone();
    wanted.write(CONTROL_SPSEL, true);
    let mut packet = regdef::adapters::gdbstub::Registers::<u32>::default();
    assert!(server.adapter.read_registers::<_, _, ()>(&wanted, &mut packet).is_ok());
    assert!(server.adapter.write_registers::<_, _, ()>(&mut server.machine, &packet).is_ok());
    assert_eq!(Vec::from_iter(server.machine.differences(&wanted)), []);
}

#[test]
fn st0_is_the_top_of_the_stack() {
    use x86_64_system::{Mode, Reg::*, X86_64System};
    let mut server = Server::<X86_64System>::new(Mode::DEFAULT, 1);
    server.machine.write(FPSW_TOP, 7);
    server.machine.write(FPR7, 0x4000_c000_0000_0000_0000u128);
    assert_prints(&mut server, &[("$st0", "3"), ("$st1", "0")]);
    run_quietly(&mut server, &["set $st1 = 1"]);
    assert_eq!(server.machine.read::<u128>(FPR0), 0x3fff_8000_0000_0000_0000);
}

#[test]
fn an_arm7tdmi_shows_the_bank_of_its_mode() {
    use crate::arm7tdmi::{Arm7Tdmi, Reg::*};
    let mut server = Server::<Arm7Tdmi>::new(Default::default(), 1);
    server.machine.write(R13_usr, 0x7f00);
    server.machine.write(R13_irq, 0x7fa0);
    for (mode, sp) in [(0x12, "0x7fa0"), (0x10, "0x7f00")] {
        server.machine.write(M, mode);
        assert_prints(&mut server, &[("/x $sp", sp)]);
    }
}

#[test]
fn two_registers_may_be_sp_if_no_mode_has_both() {
    regdef::register_file! {
        struct Banked;
        mode Bank { User, Irq }
        reg R[0..13] { bits = 32 }
        reg UserSp { bits = 32, exists = match Bank { User => true, Irq => false } }
        reg IrqSp { bits = 32, exists = match Bank { User => false, Irq => true } }
        for other in [LR, PC, CPSR] { reg other { bits = 32 } }
        roles { program_counter = PC }
        gdb { architecture = "arm", osabi = "none" }
        gdb { feature = "org.gnu.gdb.arm.core", regs = R }
        gdb { feature = "org.gnu.gdb.arm.core", regs = UserSp | IrqSp, name = "sp" }
        gdb { feature = "org.gnu.gdb.arm.core", regs = [LR, PC, CPSR] }
    }
    for (bank, sp) in [(Bank::User, "0x7f00"), (Bank::Irq, "0x7fa0")] {
        let mut server = Server::<Banked>::new(Mode::DEFAULT.with_bank(bank), 1);
        server.machine.write(Reg::UserSp, 0x7f00);
        server.machine.write(Reg::IrqSp, 0x7fa0);
        assert_prints(&mut server, &[("/x $sp", sp)]);
    }
}

#[test]
fn big_endian_values_and_awkward_names() {
    regdef::register_file! {
        struct Big;
        reg R[0..16] { bits = 32 }
        reg CPSR { bits = 32 }
        reg Carry { view = CPSR.bits(29) }
        reg Odd { bits = 16 }
        roles { program_counter = R15 }
        gdb { architecture = "arm", osabi = "none", big_endian }
        gdb { feature = "org.gnu.gdb.arm.core", regs = R }
        gdb { feature = "org.gnu.gdb.arm.core", regs = CPSR, fields = Carry }
        gdb { feature = "<\"&'>", regs = Odd, name = "<é&\"$#}}*>", group = "system" }
    }
    let mut server = Server::<Big>::new(Mode::DEFAULT, 1);
    server.machine.write(Reg::R1, 0x0102_0304);
    server.machine.write(Reg::Carry, 1);
    server.machine.write(Reg::Odd, 0x0102);
    let commands = ["set endian big", "p/x $r1", "p $cpsr", "set $r2 = 5", "info registers system"];
    let printed = server.debug(&commands);
    assert_eq!(printed[2..], ["$1 = 0x1020304", "$2 = [ Carry ]", "<é&\"$#}*> 0x102 258"]);
    assert_eq!(server.machine.read::<u32>(Reg::R2), 5);
}
