//! Runs instructions. Nothing here knows that `x0` is zero: the register file says so.

use crate::instruction::Instruction;
use regdef::machine::Machine;
use regdef_targets::riscv32::{Class, Reg, RiscV32};
use std::io::Write;

const MEMORY_BYTES: usize = 1 << 20;

// Opcodes.
const LOAD: u32 = 0x03;
const MISC_MEM: u32 = 0x0f;
const OP_IMM: u32 = 0x13;
const AUIPC: u32 = 0x17;
const STORE: u32 = 0x23;
const OP: u32 = 0x33;
const LUI: u32 = 0x37;
const BRANCH: u32 = 0x63;
const JALR: u32 = 0x67;
const JAL: u32 = 0x6f;

// Whole instructions.
const ECALL: u32 = 0x0000_0073;
const EBREAK: u32 = 0x0010_0073;

// Linux's numbers for the two calls that a program can make.
const WRITE: u32 = 64;
const EXIT: u32 = 93;

/// Why an instruction did not complete. The program counter is still at it.
#[derive(Debug)]
pub enum Stop {
    Exit(u8),
    Breakpoint,
    IllegalInstruction,
    UnknownCall,
    BadAddress,
    MisalignedJump,
}

pub struct Hart {
    pub regs: Machine<RiscV32>,
    memory: Vec<u8>,
    console: Box<dyn Write>,
}

impl Hart {
    /// A hart with `program` at the bottom of its memory, and the stack at the top.
    pub fn new(program: &[u8], console: impl Write + 'static) -> crate::Result<Self> {
        let mut memory = vec![0; MEMORY_BYTES];
        let start = memory.get_mut(..program.len()).ok_or("the program is larger than 1 MiB")?;
        start.copy_from_slice(program);
        let mut regs = Machine::new();
        regs.write(Reg::X2, MEMORY_BYTES as u32);
        Ok(Self { regs, memory, console: Box::new(console) })
    }

    pub fn pc(&self) -> u32 {
        self.regs.read(Reg::PC)
    }

    pub fn step(&mut self) -> Result<(), Stop> {
        let pc = self.pc();
        let it = Instruction(self.load(pc, 4)?);
        let a: u32 = self.regs.read_encoded(Class::GPR, it.rs1());
        let b: u32 = self.regs.read_encoded(Class::GPR, it.rs2());
        let link = pc.wrapping_add(4);

        // What goes to `rd`, if anything, and where to go next.
        let (result, next) = match (it.opcode(), it.funct3()) {
            (LUI, _) => (Some(it.u_immediate()), link),
            (AUIPC, _) => (Some(pc.wrapping_add(it.u_immediate())), link),
            (JAL, _) => (Some(link), pc.wrapping_add(it.j_immediate())),
            (JALR, 0) => (Some(link), a.wrapping_add(it.i_immediate()) & !1),
            (BRANCH, funct3) if is_taken(funct3, a, b)? => {
                (None, pc.wrapping_add(it.b_immediate()))
            }
            (BRANCH, _) | (MISC_MEM, 0) => (None, link),
            (OP, funct3) => (Some(compute(funct3, it.funct7(), a, b)?), link),
            // Of the operations on immediates, only shifts have a `funct7`.
            (OP_IMM, shift @ (1 | 5)) => (Some(compute(shift, it.funct7(), a, it.rs2())?), link),
            (OP_IMM, funct3) => (Some(compute(funct3, 0, a, it.i_immediate())?), link),
            (LOAD, funct3) => {
                (Some(self.load_extended(funct3, a.wrapping_add(it.i_immediate()))?), link)
            }
            (STORE, funct3 @ 0..=2) => {
                self.store(a.wrapping_add(it.s_immediate()), 1 << funct3, b)?;
                (None, link)
            }
            _ if it.0 == ECALL => {
                self.call()?;
                (None, link)
            }
            _ if it.0 == EBREAK => return Err(Stop::Breakpoint),
            _ => return Err(Stop::IllegalInstruction),
        };
        if !next.is_multiple_of(4) {
            return Err(Stop::MisalignedJump);
        }
        if let Some(result) = result {
            self.regs.write_encoded(Class::GPR, it.rd(), result);
        }
        self.regs.write(Reg::PC, next);
        Ok(())
    }

    /// Makes the call that `a7` names. Whatever the descriptor, `write` goes to the console.
    fn call(&mut self) -> Result<(), Stop> {
        let [a0, a1, a2, a7]: [u32; 4] =
            [Reg::X10, Reg::X11, Reg::X12, Reg::X17].map(|reg| self.regs.read(reg));
        match a7 {
            WRITE => {
                let bytes = self.bytes(a1, a2 as usize)?.to_vec();
                let written = self.console.write_all(&bytes).and_then(|()| self.console.flush());
                self.regs.write(Reg::X10, written.map_or(u32::MAX, |()| a2));
                Ok(())
            }
            EXIT => Err(Stop::Exit(a0 as u8)),
            _ => Err(Stop::UnknownCall),
        }
    }

    pub fn bytes(&mut self, address: u32, len: usize) -> Result<&mut [u8], Stop> {
        let rest = self.memory.get_mut(address as usize..);
        rest.and_then(|rest| rest.get_mut(..len)).ok_or(Stop::BadAddress)
    }

    fn load(&mut self, address: u32, len: usize) -> Result<u32, Stop> {
        let mut word = [0; 4];
        word[..len].copy_from_slice(self.bytes(address, len)?);
        Ok(u32::from_le_bytes(word))
    }

    fn load_extended(&mut self, funct3: u32, address: u32) -> Result<u32, Stop> {
        match funct3 {
            0 => Ok(self.load(address, 1)? as i8 as u32),
            1 => Ok(self.load(address, 2)? as i16 as u32),
            2 => self.load(address, 4),
            4 => self.load(address, 1),
            5 => self.load(address, 2),
            _ => Err(Stop::IllegalInstruction),
        }
    }

    fn store(&mut self, address: u32, len: usize, value: u32) -> Result<(), Stop> {
        self.bytes(address, len)?.copy_from_slice(&value.to_le_bytes()[..len]);
        Ok(())
    }
}

fn compute(funct3: u32, funct7: u32, a: u32, b: u32) -> Result<u32, Stop> {
    Ok(match (funct3, funct7) {
        (0, 0) => a.wrapping_add(b),
        (0, 0x20) => a.wrapping_sub(b),
        (1, 0) => a.wrapping_shl(b),
        (2, 0) => ((a as i32) < (b as i32)).into(),
        (3, 0) => (a < b).into(),
        (4, 0) => a ^ b,
        (5, 0) => a.wrapping_shr(b),
        (5, 0x20) => (a as i32).wrapping_shr(b) as u32,
        (6, 0) => a | b,
        (7, 0) => a & b,
        _ => return Err(Stop::IllegalInstruction),
    })
}

fn is_taken(funct3: u32, a: u32, b: u32) -> Result<bool, Stop> {
    Ok(match funct3 {
        0 => a == b,
        1 => a != b,
        4 => (a as i32) < (b as i32),
        5 => (a as i32) >= (b as i32),
        6 => a < b,
        7 => a >= b,
        _ => return Err(Stop::IllegalInstruction),
    })
}
