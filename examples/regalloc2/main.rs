//! Allocates RISC-V registers for a small function with regalloc2, checks the result and prints it.
//!
//! ```c
//! double scale(long a, long b, double x) { return (double)(lookup(a + b) * a) * x; }
//! ```

mod function;

use function::Function;
use regalloc2::{Algorithm, Allocation, Block, Edit, InstOrEdit, Operand, PReg, RegClass};
use regdef::adapters::regalloc2::Environment;
use regdef::calls::{Layout, Needs, Place, Signature, Type};
use regdef_targets::riscv::abi::LP64D;
use regdef_targets::riscv::{Class, Mode, RiscV};
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let env = Environment::<RiscV>::builder(Mode::DEFAULT)
        .class(RegClass::Int, Class::GPR)
        .class(RegClass::Float, Class::FPR64)
        .class(RegClass::Vector, Class::VR)
        .convention(&LP64D)
        .build()?;

    let function = scale(&env).ok_or("a value is in no register")?;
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

    let mut needs = Needs::new(env.used(&output));
    needs.calls = true;
    needs.slots = Layout { bytes: 8 * output.num_spillslots as u32, align: 8 };
    let frame = LP64D.frame(&needs, Mode::DEFAULT)?;
    let saves =
        Vec::from_iter(frame.saves().map(|save| format!("{} at {}", save.reg, save.offset)));
    println!("Its frame has {} bytes, and saves {}.", frame.bytes, saves.join(", "));
    Ok(())
}

/// The registers of the result and then the arguments of a function of `N - 1` scalars.
fn places<const N: usize>(env: &Environment<RiscV>, signature: Signature<'_>) -> Option<[PReg; N]> {
    let mut pregs = Vec::new();
    let call = LP64D.place(&signature, |piece| {
        if let Place::Reg(reg) = piece.place {
            pregs.extend(env.preg_holding(reg));
        }
    });
    call.ok().and(pregs.try_into().ok())
}

fn scale(env: &Environment<RiscV>) -> Option<Function> {
    use Operand as Op;
    let own = Signature::new(&[Type::I64, Type::I64, Type::F64]).returning(Type::F64);
    let [result_in, a_in, b_in, x_in] = places(env, own)?;
    let [found_in, sum_in] = places(env, Signature::new(&[Type::I64]).returning(Type::I64))?;

    let mut f = Function::default();
    let [a, b, sum, found, product] = [RegClass::Int; 5].map(|kind| f.new_value(kind));
    let [x, converted, result] = [RegClass::Float; 3].map(|kind| f.new_value(kind));

    f.push(
        "(entry)",
        &[Op::reg_fixed_def(a, a_in), Op::reg_fixed_def(b, b_in), Op::reg_fixed_def(x, x_in)],
    );
    f.push("add", &[Op::reg_def(sum), Op::reg_use(a), Op::reg_use(b)]);
    let call =
        f.push("call", &[Op::reg_fixed_def(found, found_in), Op::reg_fixed_use(sum, sum_in)]);
    call.clobbers = env.call_clobbers(&LP64D);
    call.clobbers.remove(found_in); // regalloc2 wants no register both defined and clobbered
    f.push("mul", &[Op::reg_def(product), Op::reg_use(found), Op::reg_use(a)]);
    f.push("fcvt.d.l", &[Op::reg_def(converted), Op::reg_use(product)]);
    f.push("fmul.d", &[Op::reg_def(result), Op::reg_use(converted), Op::reg_use(x)]);
    f.push("ret", &[Op::reg_fixed_use(result, result_in)]);
    Some(f)
}
