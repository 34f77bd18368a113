//! Runs what Clang writes for AMDGPU on a model of one lane, since no emulator has that machine.

use crate::memory::{self, BASE};
use crate::source::{Source, definitions};
use crate::suite::{Case, Program, Suite, clang, folder};
use crate::trial::{Observed, word};
use crate::with;
use regdef::calls::{Convention, Stack};
use regdef_targets::amdgpu::Class;
use regdef_targets::amdgpu::abi::FUNCTION;
use std::collections::HashMap;
use std::fs;

/// More than any callee takes.
const VGPRS: usize = 192;
const LANES: u32 = 64;

#[test]
fn function() {
    let observed = Observed::new(Class::VGPR_32.members()[..VGPRS].iter().copied());
    let suite = Suite::new("amdgpu", &FUNCTION, observed);
    let mut source = Source::new(FUNCTION.types);
    for (n, signature) in suite.signatures.iter().enumerate() {
        source.callee(&format!("case{}", Case::Callee(n).number()), signature);
    }
    let folder = folder("amdgpu");
    fs::write(folder.join("cases.c"), definitions() + &source.text).unwrap();
    let target = ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-nogpulib"];
    let plainly = ["-O1", "-mllvm", "-amdgpu-sdwa-peephole=0", "-S", "cases.c"];
    clang(&folder, &[&target[..], &plainly].concat());

    let mistakes = [
        with(FUNCTION, |it| it.extend_to = 0),
        with(FUNCTION, |it| it.integers = FUNCTION.results.integers),
        Convention { stack: Stack { slot: 8, ..FUNCTION.stack }, ..FUNCTION },
    ];
    suite.check(&Listing::new(&fs::read_to_string(folder.join("cases.s")).unwrap()), &mistakes);
}

/// The instructions of each case, in words.
struct Listing(HashMap<usize, Vec<Vec<String>>>);

impl Listing {
    fn new(text: &str) -> Self {
        let function = |text: &str| {
            let (number, body) = text.split_once(':').unwrap();
            let lines = body.split_once("s_setpc_b64").unwrap().0.lines();
            let words = lines.map(|line| {
                let code = line.split(';').next().unwrap();
                Vec::from_iter(code.replace(',', "").split_whitespace().map(String::from))
            });
            (number.parse().unwrap(), words.filter(|words| !words.is_empty()).collect())
        };
        Self(text.split("\ncase").skip(1).map(function).collect())
    }
}

impl Program for Listing {
    const CALLS: bool = false;

    fn run(&self, input: &[u8]) -> Vec<u8> {
        let mut output = input.to_vec();
        for memory in output.chunks_exact_mut(memory::END) {
            memory.copy_within(memory::REGS_IN..memory::REGS_OUT, memory::REGS_OUT);
            let instructions = &self.0[&word(memory, memory::CASE)];
            // The stack pointer counts the bytes of every lane.
            let sp = u64::from(LANES) * (BASE + memory::SP) as u64;
            let mut lane = Lane { memory, scalars: HashMap::from([("s32".into(), sp)]) };
            instructions
                .iter()
                .for_each(|words| lane.step(&Vec::from_iter(words.iter().map(String::as_str))));
        }
        output
    }
}

/// Its VGPRs are in the memory, where a trial looks for them.
struct Lane<'a> {
    memory: &'a mut [u8],
    scalars: HashMap<String, u64>,
}

impl Lane<'_> {
    fn step(&mut self, words: &[&str]) {
        let opcode = words[0].trim_end_matches("_e32").trim_end_matches("_e64");
        if let Some(kind) = opcode.strip_prefix("buffer_load_") {
            self.load(kind, words);
        } else if let Some(kind) = opcode.strip_prefix("buffer_store_") {
            self.store(kind, words);
        } else if !["s_waitcnt", "s_nop"].contains(&opcode) {
            let value = self.compute(opcode, &words[2..]);
            self.set(words[1], value);
        }
    }

    fn compute(&self, opcode: &str, operands: &[&str]) -> u32 {
        let operand = |nth: usize| operands.get(nth).map_or(0, |it| self.get(it) as u32);
        let [a, b, c] = [0, 1, 2].map(operand);
        match opcode {
            "v_mov_b32" | "s_mov_b32" => a,
            "s_movk_i32" => a as i16 as u32,
            "v_bfrev_b32" | "s_brev_b32" => a.reverse_bits(),
            "v_and_b32" => a & b,
            "v_or_b32" => a | b,
            "v_add_u32" => a.wrapping_add(b),
            "v_lshlrev_b32" => b << a,
            "v_lshlrev_b16" => b << a & 0xffff,
            "v_lshrrev_b32" => b >> a,
            "v_lshrrev_b16" => (b & 0xffff) >> a,
            "v_ashrrev_i32" => (b as i32 >> a) as u32,
            "v_or3_b32" => a | b | c,
            "v_and_or_b32" => a & b | c,
            "v_lshl_or_b32" => a << b | c,
            "v_bfi_b32" => a & b | !a & c,
            "v_bfe_u32" => a >> b & !(u32::MAX << c),
            "v_bfe_i32" => (((a >> b << (32 - c)) as i32) >> (32 - c)) as u32,
            "v_alignbit_b32" => ((u64::from(a) << 32 | u64::from(b)) >> c) as u32,
            "v_perm_b32" => {
                let bytes = [b.to_le_bytes(), a.to_le_bytes()].concat();
                u32::from_le_bytes(
                    c.to_le_bytes().map(|at| if at == 12 { 0 } else { bytes[usize::from(at)] }),
                )
            }
            _ => panic!("the model lacks `{opcode}`"),
        }
    }

    fn load(&mut self, kind: &str, words: &[&str]) {
        let loaded = self.address(words).map_or(0, |at| word(self.memory, at) as u32);
        let old = self.get(words[1]) as u32;
        let value = match kind {
            "dword" => loaded,
            "ushort" => loaded & 0xffff,
            "sshort" => loaded as i16 as u32,
            "ubyte" => loaded & 0xff,
            "sbyte" => loaded as i8 as u32,
            "short_d16" => old & 0xffff_0000 | loaded & 0xffff,
            "short_d16_hi" => loaded << 16 | old & 0xffff,
            _ => panic!("the model lacks `{}`", words[0]),
        };
        self.set(words[1], value);
    }

    fn store(&mut self, kind: &str, words: &[&str]) {
        let bytes = match kind {
            "dword" => 0..4,
            "short" => 0..2,
            "byte" => 0..1,
            "short_d16_hi" => 2..4,
            "byte_d16_hi" => 2..3,
            _ => panic!("the model lacks `{}`", words[0]),
        };
        let value = self.get(words[1]).to_le_bytes();
        if let Some(at) = self.address(words) {
            self.memory[at..][..bytes.len()].copy_from_slice(&value[bytes]);
        }
    }

    /// As in the hardware, an access that is out of range does nothing.
    fn address(&self, words: &[&str]) -> Option<usize> {
        let [_, _, vector, "s[0:3]", scalar, ..] = *words else { panic!("{words:?}") };
        let offset = words.iter().find_map(|word| word.strip_prefix("offset:")).unwrap_or("0");
        let sum = self.get(vector) + self.get(scalar) / u64::from(LANES) + self.get(offset);
        (sum as usize).checked_sub(BASE).filter(|at| at + 4 <= memory::END)
    }

    fn get(&self, operand: &str) -> u64 {
        match (vgpr(operand), operand.strip_prefix("0x")) {
            (Some(at), _) => word(self.memory, at) as u64,
            (_, Some(digits)) => u64::from_str_radix(digits, 16).unwrap(),
            _ if operand == "off" => 0,
            _ if operand.starts_with('s') => self.scalars[operand],
            _ => operand.parse::<i64>().unwrap_or_else(|_| panic!("`{operand}`")) as u32 as u64,
        }
    }

    fn set(&mut self, operand: &str, value: u32) {
        match vgpr(operand) {
            Some(at) => self.memory[at..][..4].copy_from_slice(&value.to_le_bytes()),
            None => drop(self.scalars.insert(operand.into(), value.into())),
        }
    }
}

/// Where the VGPR of this name is in the memory.
fn vgpr(operand: &str) -> Option<usize> {
    let number: usize = operand.strip_prefix('v')?.parse().ok()?;
    assert!(number < VGPRS);
    Some(memory::REGS_OUT + 4 * number)
}
