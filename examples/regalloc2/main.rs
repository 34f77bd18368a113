//! Allocates RISC-V registers for a small function with regalloc2, checks the result and prints it.
//!
//! ```c
//! double scale(long a, long b, double x) { return (double)(lookup(a + b) * a) * x; }
//! ```

mod function;

use function::Function;
use regalloc2::{Algorithm, Allocation, Block, Edit, InstOrEdit, Operand, RegClass};
use regdef::adapters::regalloc2::Environment;
use regdef_targets::riscv::{Class, Mode, Reg, RiscV, Set};
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let env = Environment::<RiscV>::builder(Mode::DEFAULT)
        .class(RegClass::Int, Class::GPR)
        .class(RegClass::Float, Class::FPR64)
        .class(RegClass::Vector, Class::VR)
        .reserve(Set::Reserved.members())
        .reserve([Reg::X1]) // `call` itself writes the return address
        .avoid(Set::CalleeSaved.members())
        .build()?;

    let function = scale(&env).ok_or("an argument register is in no class")?;
    let output = function.allocate(env.machine_env(), Algorithm::Ion)?;

    let show = |place: &Allocation| match place.as_reg().and_then(|preg| env.reg(preg)) {
        Some(reg) => reg.to_string(),
        None => place.to_string(),
    };
    for step in output.block_insts_and_edits(&function, Block::new(0)) {
        let (opcode, places) = match step {
            InstOrEdit::Inst(inst) => {
                (function.instructions[inst.index()].opcode, output.inst_allocs(inst).to_vec())
            }
            InstOrEdit::Edit(Edit::Move { from, to }) => ("(move)", vec![*to, *from]),
        };
        println!("{opcode:12}{}", places.iter().map(show).collect::<Vec<_>>().join(", "));
    }
    println!("regalloc2's checker accepts this.");
    Ok(())
}

fn scale(env: &Environment<RiscV>) -> Option<Function> {
    use Operand as Op;
    let integers = Set::Arguments.members();
    let floats = Set::FloatArguments.members();
    let a0 = env.preg(integers[0])?;
    let a1 = env.preg(integers[1])?;
    let fa0 = env.preg(floats[0])?;

    let mut f = Function::default();
    let [a, b, sum, found, product] = [RegClass::Int; 5].map(|kind| f.new_value(kind));
    let [x, converted, result] = [RegClass::Float; 3].map(|kind| f.new_value(kind));

    f.push(
        "(entry)",
        &[Op::reg_fixed_def(a, a0), Op::reg_fixed_def(b, a1), Op::reg_fixed_def(x, fa0)],
    );
    f.push("add", &[Op::reg_def(sum), Op::reg_use(a), Op::reg_use(b)]);
    let call = f.push("call", &[Op::reg_fixed_def(found, a0), Op::reg_fixed_use(sum, a0)]);
    call.clobbers = env.clobbers(Set::CalleeSaved.members());
    call.clobbers.remove(a0); // regalloc2 wants no register both defined and clobbered
    f.push("mul", &[Op::reg_def(product), Op::reg_use(found), Op::reg_use(a)]);
    f.push("fcvt.d.l", &[Op::reg_def(converted), Op::reg_use(product)]);
    f.push("fmul.d", &[Op::reg_def(result), Op::reg_use(converted), Op::reg_use(x)]);
    f.push("ret", &[Op::reg_fixed_use(result, fa0)]);
    Some(f)
}
