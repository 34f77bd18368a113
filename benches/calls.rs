//! Times the placing of signatures. See `docs/performance.md`.

mod timing;

use regdef::RegisterFile;
use regdef::calls::{Convention, Place, Signature, Type};
use regdef_targets::{aarch64, amdgpu, arm, riscv, riscv32, x86_64};
use std::hint::black_box;
use timing::{CALLS, Random, Spread, settled};

const SCALARS: [Type<'_>; 6] = [Type::I8, Type::I32, Type::I64, Type::PTR, Type::F32, Type::F64];
const MIXED: [Type<'_>; 6] = [
    Type::I32,
    Type::F64,
    Type::Vector(regdef::calls::Scalar::F32, 4),
    Type::Struct(&[Type::F32, Type::F32]),
    Type::Struct(&[Type::I8, Type::F64]),
    Type::Struct(&[Type::PTR, Type::Array(&Type::I32, 6)]),
];

fn time<F: RegisterFile>(convention: &Convention<F>, cases: &[[Type<'_>; 8]]) -> Spread {
    // Nothing is folded away on the strength of the convention being a constant.
    let convention = black_box(convention);
    settled(cases, |types| {
        let mut places = [Place::Stack(0); 64];
        let mut count = 0;
        let call = convention.place(&Signature::new(types), |piece| {
            places[count % 64] = piece.place;
            count += 1;
        });
        black_box(&places);
        call.map_or(0, |call| call.stack_bytes.into())
    })
}

fn measure<F: RegisterFile>(convention: &Convention<F>) {
    let mut random = Random::default();
    let mut cases = |types: &[Type<'static>]| {
        Vec::from_iter((0..CALLS / 4).map(|_| [(); 8].map(|()| random.pick(types))))
    };
    let scalars = cases(&SCALARS);
    let repeated = vec![scalars[0]; scalars.len()];
    let [one, many, mixed] = [repeated, scalars, cases(&MIXED)].map(|it| time(convention, &it));
    println!("{:<24}{one:>20.0}{many:>20.0}{mixed:>20.0}", convention.name);
}

fn main() {
    println!(
        "{:<24}{:>20}{:>20}{:>20}",
        "ns for eight arguments", "same scalars", "random scalars", "with structs"
    );
    measure(&arm::abi::AAPCS);
    measure(&arm::abi::AAPCS_VFP);
    measure(&aarch64::abi::AAPCS64);
    measure(&aarch64::abi::APPLE);
    measure(&x86_64::abi::SYSV);
    measure(&x86_64::abi::WIN64);
    measure(&riscv::abi::LP64D);
    measure(&riscv32::abi::ILP32);
    measure(&amdgpu::abi::FUNCTION);
}
