//! Compiles a function for x86-64 with `regdef-alloc`, runs it, and checks it against an
//! interpreter. On another processor it only prints the code.

mod assembler;
#[allow(dead_code, unused_imports, reason = "`tests/compiled` uses the rest")]
mod backend;
mod x86_64;

use backend::ir::{Binary, Exit, Function, Op, Ty, Var};
use backend::{Compiled, Result, compile};

/// A hash of `seed`, with more running sums of four widths than there are registers.
fn program() -> Function {
    let mut f = Function::new("hash", &[Ty::I64, Ty::I64]);
    let params = f.params(Function::ENTRY);
    let (seed, rounds) = (params[0], params[1]);
    let widths = [Ty::I8, Ty::I16, Ty::I32, Ty::I64].repeat(4);
    let mut state = vec![seed, f.constant(Ty::F64, 0.5f64.to_bits().into())];
    state.extend(widths.into_iter().zip(1..).map(|(ty, start)| f.constant(ty, start)));

    let state = f.repeat(rounds, &state, |f, mut state| {
        let three = f.constant(Ty::I64, 3);
        state = f.repeat(three, &state, stir);
        state[0] = f.push(Ty::I64, Op::Call("scramble"), &state[..2]);
        state
    });
    f.exit(Exit::Return(state[0]));
    f
}

/// Adds the hash's low bits to each sum, and each sum to the hash.
fn stir(f: &mut Function, state: Vec<Var>) -> Vec<Var> {
    let mut hash = state[0];
    let mut sums = Vec::new();
    for &sum in &state[2..] {
        let ty = f.ty(sum);
        let low = if ty == Ty::I64 { hash } else { f.push(ty, Op::Part(0), &[hash]) };
        let sum = f.binary(Binary::Add, sum, low);
        let wide = if ty == Ty::I64 { sum } else { f.push(Ty::I64, Op::Extend, &[sum]) };
        let prime = f.constant(Ty::I64, 0x100_0000_01b3);
        hash = f.binary(Binary::Mul, hash, prime);
        hash = f.binary(Binary::Xor, hash, wide);
        sums.push(sum);
    }
    let float = f.push(Ty::F64, Op::Convert, &[hash]);
    [vec![hash, f.binary(Binary::Add, state[1], float)], sums].concat()
}

fn main() -> Result<()> {
    let target = x86_64::target();
    let functions = [program()];
    let Compiled { assembly, spilled_bytes } =
        compile(&target, &target.machine(), &functions)?.remove(0);
    print!("{assembly}");
    assert!(spilled_bytes > 0, "seventeen integers should not fit in registers");
    println!("\n{spilled_bytes} bytes of spill slots");
    run(&functions[0], &assembly)
}

#[cfg(target_arch = "x86_64")]
fn run(function: &Function, assembly: &str) -> Result<()> {
    use backend::{Bytes, interpret, number};

    extern "sysv64" fn scramble(hash: u64, total: f64) -> u64 {
        hash.rotate_left(23) ^ total.to_bits()
    }

    let code = assembler::assemble(assembly, &[("scramble", scramble as *const () as usize)])?;
    let mut memory = memmap2::MmapMut::map_anon(code.len())?;
    memory.copy_from_slice(&code);
    let memory = memory.make_exec()?;
    // SAFETY: the code starts with a function of this signature, and `memory` outlives its calls.
    let hash: extern "sysv64" fn(u64, u64) -> u64 = unsafe { std::mem::transmute(memory.as_ptr()) };

    let call = |_: &str, args: &[Bytes]| {
        scramble(number(&args[0]), f64::from_bits(number(&args[1]))).to_le_bytes().into()
    };
    for (seed, rounds) in [(0, 1), (42, 10), (u64::MAX, 100)] {
        let arguments = [seed, rounds].map(|it| it.to_le_bytes().into());
        let result = hash(seed, rounds);
        assert_eq!(result, number(&interpret(function, &arguments, &call)));
        println!("hash({seed}, {rounds}) = {result:#018x}, as the interpreter says");
    }
    Ok(())
}

#[cfg(not(target_arch = "x86_64"))]
fn run(_: &Function, assembly: &str) -> Result<()> {
    let code = assembler::assemble(assembly, &[("scramble", 0)])?;
    println!("{} bytes of code, which this processor cannot run", code.len());
    Ok(())
}
