//! What a function means. This knows nothing of registers.

use super::ir::{Binary, Exit, Function, Op, Ty, Var};

/// A value, from its lowest byte.
pub type Bytes = Vec<u8>;

/// Runs `function`, with `call` for the functions that it names.
pub fn interpret(
    function: &Function,
    arguments: &[Bytes],
    call: &dyn Fn(&str, &[Bytes]) -> Bytes,
) -> Bytes {
    let read = |values: &[Bytes], vars: &[Var]| -> Vec<Bytes> {
        vars.iter().map(|var| values[var.0].clone()).collect()
    };
    let mut values = vec![Bytes::new(); function.types.len()];
    let mut label = Function::ENTRY;
    let mut given = arguments.to_vec();
    loop {
        let block = &function.blocks[label.0];
        for (param, value) in block.params.iter().zip(given) {
            values[param.0] = value;
        }
        for inst in &block.insts {
            let ty = function.ty(inst.result);
            let mut result = evaluate(inst.op, ty, &read(&values, &inst.args), call);
            result.resize(ty.bytes(), 0);
            values[inst.result.0] = result;
        }
        (label, given) = match block.exit.as_ref().expect("each block should have an exit") {
            Exit::Jump(to, vars) => (*to, read(&values, vars)),
            Exit::Branch { on, zero, .. } if number(&values[on.0]) == 0 => (*zero, vec![]),
            Exit::Branch { nonzero, .. } => (*nonzero, vec![]),
            Exit::Switch { on, arms } => {
                (arms[number(&values[on.0]).min(arms.len() as u64 - 1) as usize], vec![])
            }
            Exit::Return(var) => return values[var.0].clone(),
        };
    }
}

/// The low 64 bits of a value.
pub fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |high, byte| high << 8 | u64::from(*byte))
}

/// The result, before it is cut or padded to the size of `ty`.
fn evaluate(op: Op, ty: Ty, args: &[Bytes], call: &dyn Fn(&str, &[Bytes]) -> Bytes) -> Bytes {
    match op {
        Op::Constant(bits) => bits.to_le_bytes().into(),
        Op::Binary(op) => {
            let lane = if ty.bytes() > 8 { 4 } else { ty.bytes() };
            let pairs = args[0].chunks(lane).zip(args[1].chunks(lane));
            let results = pairs.map(|(left, right)| binary(op, ty, number(left), number(right)));
            results.flat_map(|bits| bits.to_le_bytes().into_iter().take(lane)).collect()
        }
        Op::Extend | Op::Build => args.concat(),
        Op::Convert => {
            let unused = 64 - 8 * args[0].len();
            let signed = (number(&args[0]) << unused) as i64 >> unused;
            match ty {
                Ty::F32 => (signed as f32).to_le_bytes().into(),
                _ => (signed as f64).to_le_bytes().into(),
            }
        }
        Op::Part(nth) => args[0][nth * ty.bytes()..].into(),
        Op::Zip => {
            let (low, high) = args[0].split_at(ty.bytes() / 2);
            low.chunks(4).zip(high.chunks(4)).flat_map(|(even, odd)| [even, odd].concat()).collect()
        }
        Op::Call(name) => call(name, args),
    }
}

fn binary(op: Binary, ty: Ty, left: u64, right: u64) -> u64 {
    // A double is so much wider that rounding through it gives the right single.
    let widen = |bits| f64::from(f32::from_bits(bits as u32));
    match (ty, op) {
        (Ty::F32, _) => float(op, widen(left), widen(right))
            .map_or(0x7fc0_0000, |it| (it as f32).to_bits().into()),
        (Ty::F64, _) => float(op, f64::from_bits(left), f64::from_bits(right))
            .map_or(0x7ff8 << 48, f64::to_bits),
        (_, Binary::Add) => left.wrapping_add(right),
        (_, Binary::Sub) => left.wrapping_sub(right),
        (_, Binary::Mul) => left.wrapping_mul(right),
        (_, Binary::And) => left & right,
        (_, Binary::Xor) => left ^ right,
    }
}

/// None for a NaN. Machines differ on its bits, and this interpreter gives RISC-V's.
fn float(op: Binary, left: f64, right: f64) -> Option<f64> {
    let result = match op {
        Binary::Add => left + right,
        Binary::Sub => left - right,
        Binary::Mul => left * right,
        Binary::And | Binary::Xor => panic!("floats have no {op:?}"),
    };
    (!result.is_nan()).then_some(result)
}
